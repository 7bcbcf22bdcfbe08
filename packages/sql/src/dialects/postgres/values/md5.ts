import type { Connection } from '../../../dialect';
import { classify } from '../errors';

// Rows are shared out between readers by the MD5 of a value, and checkpoints depend on that for ever. A server in
// FIPS mode refuses md5(), so there the same number is worked out in plain SQL, by the steps of RFC 1321.

const CALL_START = "('x' || left(md5(/* rowline hash */ ";
const CALL_END = ' /* rowline hash */), 7))::bit(28)::int';

/** SQL for the first 28 bits of the MD5 of some text, as an integer. */
export function md5Prefix(text: string): string {
  return CALL_START + text + CALL_END;
}

const MASK = 0xffff_ffff;
const SHIFTS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];
const FIRST_STATE = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476]
  .map((word) => `${word}::int8`)
  .join();

/** The entry for the current step, from a table with one for each of the 64. */
function forStep(entry: (step: number, round: number) => number): string {
  const entries = Array.from({ length: 64 }, (_, step) => entry(step, step >> 4));
  return `('{${entries.join()}}'::int8[])[n % 65 + 1]`;
}

/** What follows the text in the plain SQL. A block takes 65 steps, of which the last adds the state before it. */
function plainSqlEnd(): string {
  const sine = forStep((step) => Math.floor(Math.abs(Math.sin(step + 1)) * 2 ** 32));
  const shift = forStep((step, round) => SHIFTS[round * 4 + (step % 4)] as number);
  const word = forStep((step, round) => ([step, 5 * step + 1, 3 * step + 5, 7 * step][round] as number) % 16);
  const next = (name: string, mixed: string): string =>
    `CASE WHEN n % 65 < 64 THEN ${mixed} ELSE (${name} + ${name}0) & ${MASK} END`;
  const rotated = `(b + ((total << shift) | (total >> (32 - shift)))) & ${MASK}`;
  return `, getdatabaseencoding()) AS bytes),
    rowline_words AS MATERIALIZED (
      SELECT ARRAY(SELECT get_byte(padded, i) + get_byte(padded, i + 1) * 256 + get_byte(padded, i + 2) * 65536
          + get_byte(padded, i + 3)::int8 * 16777216 FROM generate_series(0, length(padded) - 1, 4) i)
        || ARRAY[(size * 8) & ${MASK}, size >> 29] AS words
      FROM (SELECT length(bytes)::int8 AS size,
          bytes || decode('80' || repeat('00', (55 - length(bytes)) & 63), 'hex') AS padded FROM rowline_text) p),
    rowline_steps (n, a, b, c, d, a0, b0, c0, d0) AS (
      SELECT 0, ${FIRST_STATE}, ${FIRST_STATE}
      UNION ALL
      SELECT n + 1, ${next('a', 'd')}, ${next('b', rotated)}, ${next('c', 'b')}, ${next('d', 'c')},
        ${['a', 'b', 'c', 'd'].map((name) => next(name, `${name}0`)).join()}
      FROM rowline_steps, rowline_words, LATERAL (SELECT ${shift}::int AS shift,
        (a + ${sine} + words[n / 65 * 16 + ${word} + 1] + CASE n % 65 / 16
          WHEN 0 THEN (b & c) | ((~b) & d) WHEN 1 THEN (d & b) | ((~d) & c) WHEN 2 THEN b # c # d
          ELSE c # (b | (~d)) END) & ${MASK} AS total) s
      WHERE n < cardinality(words) / 16 * 65)
    SELECT (((a & 255) << 20) | (((a >> 8) & 255) << 12) | (((a >> 16) & 255) << 4) | (a >> 28))::int
    FROM rowline_steps ORDER BY n DESC LIMIT 1)`;
}

const PLAIN_SQL_START = '(WITH RECURSIVE rowline_text AS (SELECT convert_to(';

/** The query as this server can run it. Call it outside a transaction, which a refused md5() would end. */
export async function withWorkingMd5(connection: Connection, sql: string): Promise<string> {
  if (!sql.includes(CALL_START)) return sql;
  try {
    await connection.query("SELECT md5('')");
    return sql;
  } catch (error) {
    if (classify(error).kind === 'transient') throw error;
    return sql.replaceAll(CALL_START, PLAIN_SQL_START).replaceAll(CALL_END, plainSqlEnd());
  }
}
