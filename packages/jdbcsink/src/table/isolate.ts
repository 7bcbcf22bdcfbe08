import type { RowSet } from '@rowline/core';
import type { Transaction } from '../session/transaction';
import type { TableEncoder } from './encoder';
import type { Refusal } from './mapping';

/** Fewer rows than this cost less to send again than another statement does. */
const LEAST_REACH = 64;

/**
 * Writes all of a batch that the table will take, in order, and reports each row that it will not. A row is
 * blamed only when it fails alone. The database's hint finds it in two statements, and halving in twenty.
 */
export async function writeIsolating(
  transaction: Transaction,
  encoder: TableEncoder,
  data: RowSet,
  refuse: (refusal: Refusal) => void,
): Promise<void> {
  const { statements, refusals } = encoder.encode(data);
  const failure = statements.length > 0 && (await transaction.attempt(() => encoder.send(statements)));
  for (const refusal of refusals) refuse(refusal);
  if (!failure) return;

  // Rows that passed through undecoded have not been looked at yet.
  const known = new Set(refusals.map((refusal) => refusal.row));
  const mapping = encoder.mappingOf(data.columns);
  const converted = mapping.convert(data.rows());
  for (const refusal of converted.refusals) if (!known.has(refusal.row)) refuse(refusal);
  const rows = converted.rows.filter((_, index) => !known.has(converted.origins[index] as number));
  const origins = converted.origins.filter((origin) => !known.has(origin));

  const pending: (readonly [number, number])[] = [[0, rows.length]];
  // Where bad rows are close together, sending all the rest after each would take quadratic time.
  let reach = rows.length;
  for (let range = pending.pop(); range; range = pending.pop()) {
    const [start, wanted] = range;
    if (start === wanted) continue;
    const end = Math.min(wanted, start + reach);
    const part = encoder.statementsFor(
      mapping.columns,
      rows.slice(start, end),
      converted.hasAbsentCells,
      true,
    );
    const error = await transaction.attempt(() => encoder.send(part, false));
    if (!error) {
      if (end < wanted) reach *= 4;
      pending.push([end, wanted]);
      continue;
    }
    const hint = part.length === 1 ? start + (error.details.row ?? Number.NaN) : Number.NaN;
    if (end - start === 1)
      refuse({ row: origins[start] as number, error: error.message, column: error.details.column });
    else if (hint >= start && hint < end) {
      reach = Math.max(LEAST_REACH, 2 * (hint - start));
      pending.push([hint + 1, wanted], [hint, hint + 1], [start, hint]);
    } else pending.push([end, wanted], [(start + end) >> 1, end], [start, (start + end) >> 1]);
  }
}
