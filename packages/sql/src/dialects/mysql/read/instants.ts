import type { Row, RowSet, Value } from '@rowline/core';
import { formatTimestamp } from '@rowline/core/internal';
import { isWord, type Token, textOf, tokenize } from '../../../query/tokenize';
import type { MysqlConnection } from '../connection/connection';
import { type Field, WIRE } from '../schema/types';
import { hasInstantLiteral, quote, syntax } from '../syntax';
import { hasDerivedTable } from './columns';

// Pinning a session to one offset makes every TIMESTAMP exact, but DATE(at) is then an hour off for an instant of the
// other season. So where it can, a query keeps the server's zone, and also selects each TIMESTAMP as Unix time.

/** With ROLLUP, MariaDB 10.5 computes an expression from the next group's row. */
const NOT_EXTENDED = ['UNION', 'EXCEPT', 'INTERSECT', 'MINUS', 'ROLLUP'];
const CONDITIONS = ['WHERE', 'ON', 'USING', 'NATURAL', 'HAVING', 'GROUP'];
const WRAPPER = 'SELECT q.* FROM (';

export const isInstant = (field: Field): boolean => field.columnType === WIRE.timestamp;

/** Whether all the columns come straight from tables, and not from a view or a derived table. */
async function areStored(connection: MysqlConnection, fields: readonly Field[]): Promise<boolean> {
  if (!fields.every(({ schema, orgTable, orgName }) => schema && orgTable && orgName)) return false;
  const tables = new Map(
    fields.map((field) => [`${quote(field.schema as string)}.${field.orgTable}`, field]),
  );
  for (const { schema, orgTable } of tables.values()) {
    const { rows } = await connection.query(
      `SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TABLE_TYPE = 'BASE TABLE'`,
      [schema as string, orgTable],
    );
    if (rows.length === 0) return false;
  }
  return true;
}

/** Two tables of one name, in different databases, need no aliases. A derived table is in no database. */
function columnReference({ schema, table, orgTable, orgName }: Field, mayBeDerived: boolean): string {
  const qualifiers = schema && table === orgTable && !mayBeDerived ? [schema, table] : [table];
  return [...qualifiers, orgName].map(quote).join('.');
}

/**
 * The query with one more column for each TIMESTAMP among `fields`. Gives nothing if the zone can make no difference
 * to it, or if the instants would not be exact.
 */
export async function withUnixTimes(
  connection: MysqlConnection,
  sql: string,
  fields: readonly Field[],
): Promise<string | undefined> {
  if (!connection.zone.mayShift || !fields.some(isInstant) || hasInstantLiteral(sql)) return undefined;
  const tokens = tokenize(sql, syntax.lexicon);
  const end = tokens.findIndex(({ text, depth }) => depth === 0 && text === ')');
  if (!sql.startsWith(WRAPPER) || tokens.some(combinesRows)) return extend(connection, sql, fields);
  // The wrapper of a partition or a poll hands on whatever the user's query selects.
  const body = textOf(tokens.slice(0, end)).slice(WRAPPER.length);
  const rest = textOf(tokens.slice(end));
  if (!/^\) q(?: WHERE | ORDER BY | LIMIT |$)/.test(rest)) return extend(connection, sql, fields);
  const statement = await connection.prepare(body);
  statement.close();
  const extended = await extend(connection, body, statement.columns);
  return extended && `${WRAPPER}${extended}${rest}`;
}

function combinesRows(token: Token): boolean {
  return token.depth === 0 && isWord(token, ...NOT_EXTENDED);
}

async function extend(
  connection: MysqlConnection,
  sql: string,
  fields: readonly Field[],
): Promise<string | undefined> {
  const tokens = tokenize(sql, syntax.lexicon);
  const from = tokens.findIndex((token) => token.depth === 0 && isWord(token, 'FROM'));
  if (from < 0 || tokens.some(combinesRows)) return undefined;
  const isDerived = hasDerivedTable(sql);
  const hasConditions = tokens.some((token) => isWord(token, ...CONDITIONS));
  if (!isDerived && !hasConditions && (await areStored(connection, fields))) return undefined;

  // MySQL hands a TIMESTAMP out of a view or a derived table as a clock reading, and MariaDB as an instant.
  const instants = fields.filter(isInstant);
  const areExact = connection.server.isMariadb
    ? instants.every(({ table, orgName }) => table && orgName)
    : !isDerived && (await areStored(connection, instants));
  if (!areExact) return undefined;
  const selected = instants.map(
    (field, index) => `, UNIX_TIMESTAMP(${columnReference(field, isDerived)}) AS rowline_unix_time_${index}`,
  );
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
