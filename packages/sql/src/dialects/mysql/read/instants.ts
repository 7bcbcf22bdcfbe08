import type { Row, RowSet, Value } from '@rowline/core';
import { formatTimestamp } from '@rowline/core/internal';
import { isWord, textOf, tokenize } from '../../../query/tokenize';
import type { MysqlConnection } from '../connection/connection';
import { type Field, WIRE } from '../schema/types';
import { hasInstantLiteral, quote, syntax } from '../syntax';
import { hasDerivedTable } from './columns';

// Pinning a session to one offset makes every TIMESTAMP exact, but DATE(at) is then an hour off for an instant of the
// other season. So where it can, a query keeps the server's zone, and also selects each TIMESTAMP as Unix time.

/** With ROLLUP, MariaDB 10.5 computes an expression from the next group's row. */
const NOT_EXTENDED = ['UNION', 'EXCEPT', 'INTERSECT', 'MINUS', 'ROLLUP'];
const CONDITIONS = ['WHERE', 'ON', 'USING', 'NATURAL', 'HAVING', 'GROUP'];

export const isInstant = (field: Field): boolean => field.columnType === WIRE.timestamp;

/** A view may compute its TIMESTAMP by way of a clock reading, which is ambiguous unless the session is pinned. */
async function isStored(connection: MysqlConnection, { schema, orgTable, orgName }: Field): Promise<boolean> {
  if (!schema || !orgTable || !orgName) return false;
  const { rows } = await connection.query(
    `SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TABLE_TYPE = 'BASE TABLE'`,
    [schema, orgTable],
  );
  return rows.length > 0;
}

/** Two tables of one name, in different databases, need no aliases. */
function columnReference({ schema, table, orgTable, orgName }: Field): string {
  const qualifiers = table === orgTable ? [schema as string, table] : [table];
  return [...qualifiers, orgName].map(quote).join('.');
}

/**
 * The query with one more column for each TIMESTAMP among `fields`. Gives nothing if the zone can make no difference
 * to it, or if it is not a single SELECT of stored TIMESTAMP columns.
 */
export async function withUnixTimes(
  connection: MysqlConnection,
  sql: string,
  fields: readonly Field[],
): Promise<string | undefined> {
  const instants = fields.filter(isInstant);
  if (!connection.zone.mayShift || instants.length === 0) return undefined;
  if (hasInstantLiteral(sql) || hasDerivedTable(sql)) return undefined;
  const tokens = tokenize(sql, syntax.lexicon);
  const isBareSelect =
    fields.every(({ orgTable }) => orgTable) && !tokens.some((token) => isWord(token, ...CONDITIONS));
  const from = tokens.findIndex((token) => token.depth === 0 && isWord(token, 'FROM'));
  if (
    isBareSelect ||
    from < 0 ||
    tokens.some((token) => token.depth === 0 && isWord(token, ...NOT_EXTENDED))
  ) {
    return undefined;
  }
  const selected: string[] = [];
  for (const field of instants) {
    if (!(await isStored(connection, field))) return undefined;
    selected.push(`, UNIX_TIMESTAMP(${columnReference(field)})`);
  }
  return `${textOf(tokens.slice(0, from))}\n${selected.join('')}\n${textOf(tokens.slice(from))}`;
}

function instantOf(unixTime: Value): string {
  const [seconds, fraction = ''] = `${unixTime}`.split('.');
  return formatTimestamp(Number(seconds), Number(fraction.padEnd(9, '0')), true);
}

/** Turns the rows of a query from `withUnixTimes` into those of the user's, whose own columns are `fields`. */
export function fromUnixTimes(fields: readonly Field[]): (data: RowSet) => RowSet {
  const places = fields.flatMap((field, at) => (isInstant(field) ? [at] : []));
  const restore = (row: Row): Row => {
    const cells = row.slice(0, fields.length);
    for (const [index, at] of places.entries()) {
      // NULL and the zero date have no Unix time, and stay as they were read.
      const unixTime = row[fields.length + index];
      if (Number(unixTime) > 0) cells[at] = instantOf(unixTime);
    }
    return cells;
  };
  let columns: RowSet['columns'] | undefined;
  const wrap = (data: RowSet): RowSet => {
    columns ??= data.columns.slice(0, fields.length);
    return {
      columns,
      length: data.length,
      bytes: data.bytes,
      rows: () => data.rows().map(restore),
      slice: (start, end) => wrap(data.slice(start, end)),
    };
  };
  return wrap;
}
