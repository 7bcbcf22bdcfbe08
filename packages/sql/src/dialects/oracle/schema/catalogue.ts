import { selectEntries } from '../../../design/catalogue-entries';
import type { Catalogue } from '../../../dialect';
import { qualifiedName, type Table, type TableName } from '../../../table';
import type { OracleConnection } from '../connection/connect';
import { isDenied } from '../errors';
import { quote, syntax } from '../syntax';
import { COLUMN_FIELDS, COLUMN_TABLES, columnOf, type OracleColumn } from './columns';
import { listTables } from './list-tables';
import { references } from './references';
import { findRelation } from './relations';

export interface OracleTable extends Table {
  readonly schema: string;
  readonly columns: readonly OracleColumn[];
  /** The names that ORA-00001 gives for the table's own keys. */
  readonly uniqueNames: readonly string[];
  readonly isTemporary: boolean;
}

type TextRow = readonly (string | null)[];

const COLUMNS = `FROM ${COLUMN_TABLES}
WHERE c.owner = :p0 AND c.table_name = :p1 AND c.user_generated = 'YES'
ORDER BY c.column_id, c.internal_column_id`;

const CONSTRAINTS = `SELECT k.constraint_name, c.column_name
FROM all_constraints k
JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
WHERE k.owner = :p0 AND k.table_name = :p1 AND k.constraint_type IN ('P', 'U') AND k.status = 'ENABLED'
ORDER BY k.constraint_type, k.constraint_name, c.position`;

const INDEXES = `SELECT i.index_name, c.column_name, i.uniqueness
FROM all_indexes i
JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
WHERE i.table_owner = :p0 AND i.table_name = :p1 AND i.status <> 'UNUSABLE'
ORDER BY i.index_name, c.column_position`;

const SIDE_EFFECTS = `SELECT t.trigger_name FROM all_triggers t
WHERE t.table_owner = :p0 AND t.table_name = :p1 AND t.status = 'ENABLED'
UNION ALL
SELECT f.constraint_name FROM all_constraints f
JOIN all_constraints k ON k.owner = f.r_owner AND k.constraint_name = f.r_constraint_name
WHERE f.owner = :p0 AND f.table_name = :p1 AND k.owner = f.owner AND k.table_name = f.table_name`;

/** Gathers rows of a name and a column into the columns of each name. */
function columnsByName(rows: readonly TextRow[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const [name, column] of rows as string[][]) {
    groups.set(name as string, [...(groups.get(name as string) ?? []), column as string]);
  }
  return groups;
}

/** Rights come from too many places to add up (roles, columns, schemas), so it tries the one that it can. */
async function maySelect(connection: OracleConnection, name: TableName): Promise<boolean> {
  if (name.schema === connection.schema) return true;
  try {
    await connection.query(`SELECT 1 FROM ${qualifiedName(syntax, name)} WHERE 1 = 0`);
    return true;
  } catch (error) {
    if (isDenied(error)) return false;
    throw error;
  }
}

async function table(connection: OracleConnection, tableName: TableName): Promise<OracleTable | undefined> {
  const relation = await findRelation(connection, tableName);
  if (!relation) return undefined;
  const { schema, name, isView, isTemporary } = relation;
  const select = async (sql: string): Promise<readonly TextRow[]> =>
    (await connection.query(sql, [schema, name])).rows;
  const entries = await selectEntries(connection, COLUMN_FIELDS, COLUMNS, [schema, name]);
  const columns = entries.map((entry) => columnOf(entry, !connection.repertoire));
  const constraints = columnsByName(await select(CONSTRAINTS));
  const indexes = await select(INDEXES);
  const uniqueIndexes = columnsByName(indexes.filter((row) => row[2] === 'UNIQUE'));
  // An index on an expression is on a hidden column.
  const isColumn = (candidate: string | undefined): boolean =>
    columns.some((column) => column.name === candidate);
  const keys = [...constraints.values(), ...uniqueIndexes.values()].filter((key) => key.every(isColumn));
  const leading = [...columnsByName(indexes).values()].map(([first]) => first as string);
  return {
    schema,
    name,
    columns,
    uniqueKeys: [...new Map(keys.map((key) => [JSON.stringify(key), key])).values()],
    uniqueNames: [...constraints.keys(), ...uniqueIndexes.keys()],
    indexedColumns: [...new Set(leading.filter(isColumn))],
    isView,
    isTemporary,
    hasSideEffects: (await select(SIDE_EFFECTS)).length > 0,
    foldsCase: true,
    deniedRights: (await maySelect(connection, relation)) ? [] : ['SELECT'],
    generation: `${relation.id}/${relation.segmentId ?? ''}`,
  };
}

/** The only way that Oracle has is DDL, which commits and needs the ALTER right. */
async function advanceIdentity(connection: OracleConnection, target: Table): Promise<void> {
  const { schema, columns } = target as OracleTable;
  const column = columns.find(({ identity }) => identity === 'by-default');
  if (!column?.generator) return;
  if (connection.inTransaction) throw new Error('advancing an identity would commit the open transaction');
  const [name, id] = [qualifiedName(syntax, target), quote(column.name)];
  // LIMIT VALUE could also move the sequence back. Its next value is at most one cache behind LAST_NUMBER.
  const behind = await connection.query(
    `SELECT 1 FROM (SELECT MAX(${id}) AS highest FROM ${name}) t WHERE t.highest IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM all_sequences s WHERE s.sequence_owner = :p0 AND s.sequence_name = :p1
    AND s.increment_by > 0 AND s.last_number - s.cache_size * s.increment_by > t.highest)`,
    [schema, column.generator.sequence],
  );
  if (behind.rows.length === 0) return;
  const generation = column.generator.onNull ? 'BY DEFAULT ON NULL' : 'BY DEFAULT';
  await connection.query(
    `ALTER TABLE ${name} MODIFY (${id} GENERATED ${generation} AS IDENTITY (START WITH LIMIT VALUE))`,
  );
}

export const catalogue: Catalogue<OracleConnection> = {
  table,
  advanceIdentity,
  listTables,
  comparison: async () => (await import('./comparison')).comparison,
  references,
};
