import { selectEntries } from '../../../design/catalogue-entries';
import type { Catalogue } from '../../../dialect';
import { qualifiedName, type Table, type TableName } from '../../../table';
import type { SqlServerConnection } from '../connection/connection';
import { syntax } from '../syntax';
import { COLUMN_FIELDS, COLUMN_TABLES, columnOf, type SqlServerColumn, unicode } from './columns';
import { listTables } from './list-tables';
import { references } from './references';

export type { SqlServerColumn };

export interface SqlServerTable extends Table {
  readonly objectId: string;
  readonly columns: readonly SqlServerColumn[];
}

type TextRow = readonly (string | null)[];

const RIGHTS = ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'CREATE'] as const;
const LAYOUT = `CONCAT(o.object_id, ' ', CONVERT(varchar(23), o.modify_date, 121))`;

const OBJECT = `SELECT o.object_id, ${unicode('SCHEMA_NAME(o.schema_id)')}, ${unicode('o.name')}, o.type, ${LAYOUT},
  CONCAT(o.object_id, ' ', CONVERT(varchar(23), o.create_date, 121)),
  (SELECT COUNT(*) FROM sys.triggers AS g WHERE g.parent_id = o.object_id AND g.is_disabled = 0)
    + (SELECT COUNT(*) FROM sys.foreign_keys AS f WHERE f.parent_object_id = o.object_id AND f.referenced_object_id = o.object_id),
  CASE WHEN N'a' = N'A' THEN 1 ELSE 0 END
FROM sys.objects AS o WHERE o.object_id = OBJECT_ID(@p0) AND o.type IN ('U', 'V')`;

const COLUMNS = `FROM ${COLUMN_TABLES} WHERE c.object_id = CAST(@p0 AS int) ORDER BY c.column_id`;

const INDEXES = `SELECT i.index_id, CASE WHEN i.is_unique = 1 AND i.has_filter = 0 THEN 1 ELSE 0 END, ${unicode('c.name')}
FROM sys.indexes AS i
JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE i.object_id = CAST(@p0 AS int) AND i.is_disabled = 0 AND i.is_hypothetical = 0 AND k.key_ordinal > 0
ORDER BY i.is_primary_key DESC, i.index_id, k.key_ordinal`;

// A right on only some of the columns is not a right on the table, and yet may be enough.
const GRANTS = `SELECT ${RIGHTS.map((right) => {
  if (right === 'CREATE') return `HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'CREATE TABLE')`;
  const onTable = `HAS_PERMS_BY_NAME(@p0, 'OBJECT', '${right}')`;
  if (right === 'INSERT' || right === 'DELETE') return onTable;
  return `CASE WHEN ${onTable} = 1 OR EXISTS (SELECT 1 FROM sys.columns AS c WHERE c.object_id = OBJECT_ID(@p0)
  AND HAS_PERMS_BY_NAME(@p0, 'OBJECT', '${right}', c.name, 'COLUMN') = 1) THEN 1 ELSE ${onTable} END`;
}).join(',\n')}`;

/** Gives one row with the table's `layout`, which any ALTER TABLE changes. */
export function layoutQuery(table: SqlServerTable): string {
  return `SELECT COALESCE((SELECT ${LAYOUT} FROM sys.objects AS o WHERE o.object_id = ${table.objectId}), '')`;
}

async function table(
  connection: SqlServerConnection,
  wanted: TableName,
): Promise<SqlServerTable | undefined> {
  const select = async (sql: string, parameter: string): Promise<readonly TextRow[]> =>
    (await connection.query(sql, [parameter])).rows;
  const qualified = qualifiedName(syntax, wanted);
  const [found] = await select(OBJECT, qualified);
  if (!found) return undefined;
  const [objectId = '', schema, name = '', kind, layout, generation, effects, ignoresCase] =
    found as string[];
  const columns = (await selectEntries(connection, COLUMN_FIELDS, COLUMNS, [objectId])).map(columnOf);
  const indexes = new Map<unknown, { readonly isUnique: boolean; readonly names: string[] }>();
  for (const [id, isUnique, columnName] of await select(INDEXES, objectId)) {
    const index = indexes.get(id) ?? { isUnique: isUnique === '1', names: [] };
    index.names.push(columnName as string);
    indexes.set(id, index);
  }
  const [grants = []] = await select(GRANTS, qualified);
  return {
    objectId,
    schema,
    name,
    columns,
    uniqueKeys: [...indexes.values()].filter(({ isUnique }) => isUnique).map(({ names }) => names),
    indexedColumns: [...indexes.values()].map(({ names }) => names[0] as string),
    isView: kind?.trim() === 'V',
    hasSideEffects: effects !== '0',
    foldsCase: ignoresCase === '1',
    deniedRights: RIGHTS.filter((_, index) => grants[index] === '0'),
    layout,
    generation,
  };
}

/** An IDENTITY column follows the values written into it by itself. A sequence does not. */
async function advanceIdentity(connection: SqlServerConnection, table: Table): Promise<void> {
  for (const { name, sequence } of (table as SqlServerTable).columns) {
    if (!sequence) continue;
    const whole = (value: string): string => `CAST(${value} AS decimal(38,0))`;
    const { rows } = await connection.query(
      `SELECT CAST(t.highest + ${whole('s.increment')} AS varchar(41))
FROM sys.sequences AS s, (SELECT ${whole(`MAX(${syntax.quote(name)})`)} AS highest FROM ${qualifiedName(syntax, table)}) AS t
WHERE s.object_id = OBJECT_ID(@p0) AND ${whole('s.increment')} > 0 AND t.highest >= ${whole('s.current_value')}`,
      [sequence],
    );
    if (rows[0]) await connection.query(`ALTER SEQUENCE ${sequence} RESTART WITH ${rows[0][0]}`);
  }
}

export const catalogue: Catalogue<SqlServerConnection> = {
  table,
  advanceIdentity,
  listTables,
  comparison: async () => (await import('./comparison')).comparison,
  references,
};
