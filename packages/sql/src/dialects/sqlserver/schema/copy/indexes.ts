import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import { clauses } from '../../../../design/standard-ddl';
import type { IndexSchema } from '../../../../dialect';
import type { SqlServerConnection } from '../../connection/connection';
import { quote } from '../../syntax';
import { unicode } from '../columns';

const FIELDS = {
  tableId: 'i.object_id',
  id: 'i.index_id',
  name: unicode('i.name'),
  kind: 'i.type_desc',
  isPrimary: 'i.is_primary_key',
  isUnique: 'i.is_unique',
  isUniqueConstraint: 'i.is_unique_constraint',
  filter: 'i.filter_definition',
  column: unicode('c.name'),
  position: 'k.key_ordinal',
  isIncluded: 'k.is_included_column',
  isDescending: 'k.is_descending_key',
} as const;

const INDEXES = `FROM sys.indexes AS i
JOIN sys.tables AS t ON t.object_id = i.object_id
JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE i.type > 0 AND i.is_disabled = 0 AND i.is_hypothetical = 0
ORDER BY i.object_id, i.is_primary_key DESC, i.index_id, k.key_ordinal, k.index_column_id`;

type IndexEntry = Entry<keyof typeof FIELDS>;

/** The indexes of every table, by its id. */
export async function readIndexes(
  connection: SqlServerConnection,
): Promise<Map<string | undefined, IndexSchema[]>> {
  const byTable = groupEntries(await selectEntries(connection, FIELDS, INDEXES), 'tableId');
  return new Map(
    [...byTable].map(([id, entries]) => [id, [...groupEntries(entries, 'id').values()].map(indexOf)]),
  );
}

function indexOf(entries: readonly [IndexEntry, ...IndexEntry[]]): IndexSchema {
  const [{ name, kind = '', isPrimary, isUnique, isUniqueConstraint, filter }] = entries;
  const keys = entries.filter(({ position, isIncluded }) => position !== '0' && isIncluded !== '1');
  const included = entries.filter(({ isIncluded }) => isIncluded === '1');
  const list = (columns: readonly IndexEntry[]): string =>
    `(${columns.map(({ column = '', isDescending }) => clauses(quote(column), isDescending === '1' && 'DESC')).join(', ')})`;
  const where = filter && `WHERE ${filter}`;
  // The other kinds, such as XML and spatial indexes, have settings that are not read.
  const definitions: Readonly<Record<string, string>> = {
    CLUSTERED: list(keys),
    NONCLUSTERED: clauses(list(keys), included.length > 0 && `INCLUDE ${list(included)}`, where),
    'CLUSTERED COLUMNSTORE': '',
    'NONCLUSTERED COLUMNSTORE': clauses(list(included), where),
  };
  const sql = definitions[kind];
  // A hash index of a table in memory does the work of an ordinary one.
  const isOrdinary = /^(?:NON)?CLUSTERED(?: HASH)?$/.test(kind);
  const uniqueRole = isPrimary === '1' ? 'primary' : 'unique';
  return {
    name,
    role: isUnique === '1' ? uniqueRole : 'index',
    parts: keys.map(({ column, isDescending }) => ({ column, isDescending: isDescending === '1' })),
    where: filter,
    method: isOrdinary ? undefined : kind.toLowerCase(),
    isConstraint: isPrimary === '1' || isUniqueConstraint === '1',
    definition: sql === undefined ? undefined : { sql },
    attributes: sql === undefined ? undefined : kind,
  };
}
