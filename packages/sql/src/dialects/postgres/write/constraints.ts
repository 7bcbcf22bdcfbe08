import type { PostgresConnection } from '../connection/connection';
import type { PostgresTable } from '../schema/catalogue';

/** A CHECK, with its `condition`, or a foreign key. */
export interface Constraint {
  /** `null` stands for one that is not an ordinary column. */
  readonly columns: readonly (string | null)[];
  readonly condition: string | null;
  /** Its name in SQL, if the role may read it. */
  readonly parent: string | null;
  readonly parentColumns: readonly string[];
}

const names = (relation: string, numbers: string): string => `ARRAY(
  SELECT attname FROM unnest(${numbers}) WITH ORDINALITY u(number, position)
  LEFT JOIN pg_attribute ON attrelid = ${relation} AND attnum = number AND attnum > 0 ORDER BY position)`;

const CONSTRAINTS = `SELECT json_build_object('columns', ${names('conrelid', 'conkey')},
    'condition', pg_get_expr(conbin, conrelid), 'parentColumns', ${names('confrelid', 'confkey')},
    'parent', CASE WHEN contype = 'f' THEN CASE WHEN has_table_privilege(confrelid, 'SELECT') THEN confrelid::regclass END END)
  FROM pg_constraint k WHERE conrelid = $1 AND contype IN ('c', 'f')
    AND NOT EXISTS (SELECT FROM pg_constraint o WHERE o.oid = k.conparentid AND o.conrelid = k.conrelid)`;

// Those of the table's partitions count too. An index with a condition or an expression has no list to give.
const GUARDED = `WITH tables AS (SELECT $1::oid AS id UNION SELECT relid FROM pg_partition_tree($1::oid))
  SELECT unnest(${names('conrelid', 'conkey')}) FROM pg_constraint WHERE conrelid IN (TABLE tables) AND contype = 'f'
  UNION SELECT unnest(CASE WHEN indisunique AND NOT indisexclusion AND indpred IS NULL
      THEN ${names('indrelid', '(indkey::int2[])[0:indnkeyatts - 1]')} ELSE '{NULL}' END)
    FROM pg_index WHERE indrelid IN (TABLE tables) AND (indisunique OR indisexclusion)`;

export async function constraintsOf(
  connection: PostgresConnection,
  table: PostgresTable,
): Promise<Constraint[]> {
  const { rows } = await connection.query(CONSTRAINTS, [table.oid]);
  return rows.map(([json]) => JSON.parse(json as string));
}

/** The columns on which it depends whether a row gets on with other rows. Gives nothing if that cannot be told. */
export async function guardedColumns(
  connection: PostgresConnection,
  table: PostgresTable,
): Promise<string[] | undefined> {
  const guarded = (await connection.query(GUARDED, [table.oid])).rows.flat();
  const isGiven = (name: string | null): name is string =>
    table.columns.some((column) => column.name === name && !column.generated);
  return guarded.every(isGiven) ? guarded : undefined;
}
