import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import type { CheckSchema, ForeignKeySchema, IndexPart, IndexSchema } from '../../../../dialect';
import type { OracleConnection } from '../../connection/connect';

const KEY_FIELDS = {
  table: 'k.table_name',
  name: 'k.constraint_name',
  type: 'k.constraint_type',
  naming: 'k.generated',
  column: 'c.column_name',
  parentSchema: 'p.owner',
  parentName: 'p.table_name',
  parentColumn: 'p.column_name',
  onDelete: 'k.delete_rule',
  deferrable: 'k.deferrable',
  initially: 'k.deferred',
  validated: 'k.validated',
} as const;

const KEYS = `FROM all_constraints k
JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
LEFT JOIN all_cons_columns p ON p.owner = k.r_owner AND p.constraint_name = k.r_constraint_name AND p.position = c.position
WHERE k.owner = :p0 AND k.constraint_type IN ('P', 'U', 'R') AND k.status = 'ENABLED'
ORDER BY k.constraint_type, k.constraint_name, c.position`;

const INDEX_FIELDS = {
  table: 'i.table_name',
  name: 'i.index_name',
  type: 'i.index_type',
  uniqueness: 'i.uniqueness',
  column: 'c.column_name',
  direction: 'c.descend',
  expression: 'e.column_expression',
} as const;

// The index of a key comes with the key.
const INDEXES = `FROM all_indexes i
JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
LEFT JOIN all_ind_expressions e
  ON e.index_owner = i.owner AND e.index_name = i.index_name AND e.column_position = c.column_position
WHERE i.table_owner = :p0 AND i.index_type <> 'LOB' AND NOT EXISTS (SELECT 1 FROM all_constraints k
  WHERE k.owner = i.table_owner AND k.table_name = i.table_name AND k.index_name = i.index_name)
ORDER BY i.index_name, c.column_position`;

const CHECK_FIELDS = {
  table: 'k.table_name',
  name: 'k.constraint_name',
  validated: 'k.validated',
  condition: 'k.search_condition',
} as const;

const CHECKS = `FROM all_constraints k
WHERE k.owner = :p0 AND k.constraint_type = 'C' AND k.status = 'ENABLED' ORDER BY k.constraint_name`;

/** How the catalogue writes a column's NOT NULL. */
const NOT_NULL = /^"[^"]+" IS NOT NULL$/;

type KeyEntry = Entry<keyof typeof KEY_FIELDS>;
type IndexEntry = Entry<keyof typeof INDEX_FIELDS>;

export interface Constraints {
  readonly indexes: readonly IndexSchema[];
  readonly checks: readonly CheckSchema[];
  readonly foreignKeys: readonly ForeignKeySchema[];
}

/** Reads those of a whole schema, and gives a function that finds the ones of a table. */
export async function readConstraints(
  connection: OracleConnection,
  schema: string,
): Promise<(table: string) => Constraints> {
  const keys = groupEntries(await selectEntries(connection, KEY_FIELDS, KEYS, [schema]), 'table');
  const indexes = groupEntries(await selectEntries(connection, INDEX_FIELDS, INDEXES, [schema]), 'table');
  const checks = groupEntries(await selectEntries(connection, CHECK_FIELDS, CHECKS, [schema]), 'table');
  return (table) => {
    const ownKeys = [...groupEntries(keys.get(table) ?? [], 'name').values()];
    const ownIndexes = [...groupEntries(indexes.get(table) ?? [], 'name').values()];
    return {
      indexes: [...ownKeys.filter(([{ type }]) => type !== 'R').map(uniqueKeyOf), ...ownIndexes.map(indexOf)],
      checks: (checks.get(table) ?? []).flatMap(({ name = '', condition = '', validated }) =>
        NOT_NULL.test(condition)
          ? []
          : [{ name, condition: { sql: condition.trim() }, isUnchecked: validated !== 'VALIDATED' }],
      ),
      // The parent is unknown if the login has no right on it.
      foreignKeys: ownKeys.filter(([{ parentName }]) => parentName !== undefined).map(foreignKeyOf),
    };
  };
}

function uniqueKeyOf(parts: readonly [KeyEntry, ...KeyEntry[]]): IndexSchema {
  const [{ name, type, naming }] = parts;
  return {
    name: naming === 'GENERATED NAME' ? undefined : name,
    role: type === 'P' ? 'primary' : 'unique',
    parts: parts.map(({ column }) => ({ column })),
    isConstraint: true,
  };
}

function indexOf(parts: readonly [IndexEntry, ...IndexEntry[]]): IndexSchema {
  const [{ name, type = '', uniqueness }] = parts;
  return {
    name,
    role: uniqueness === 'UNIQUE' ? 'unique' : 'index',
    parts: parts.map(partOf),
    method: /NORMAL|BITMAP/.test(type) ? undefined : type.toLowerCase(),
  };
}

/** A descending column is kept as an expression that only names it. */
function partOf({ column, expression, direction }: IndexEntry): IndexPart {
  const isDescending = direction === 'DESC';
  const named = expression === undefined ? column : /^"([^"]+)"$/.exec(expression)?.[1];
  return named === undefined ? { expression, isDescending } : { column: named, isDescending };
}

function foreignKeyOf(parts: readonly [KeyEntry, ...KeyEntry[]]): ForeignKeySchema {
  const [key] = parts;
  return {
    name: key.name as string,
    columns: parts.map(({ column }) => column as string),
    parent: { schema: key.parentSchema as string, name: key.parentName as string },
    parentColumns: parts.map(({ parentColumn }) => parentColumn as string),
    onDelete: key.onDelete === 'NO ACTION' ? undefined : key.onDelete,
    deferrable: key.deferrable === 'DEFERRABLE' ? (key.initially as 'IMMEDIATE' | 'DEFERRED') : undefined,
    isUnchecked: key.validated !== 'VALIDATED',
  };
}
