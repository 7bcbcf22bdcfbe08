import type { RowChange } from '@rowline/core';
import type { SiftedRow } from '@rowline/sql';
import type { Transaction } from '../session/transaction';
import type { TableEncoder } from './encoder';
import type { Refusal } from './mapping';
import type { PlacedChange } from './placed-change';
import type { RejectList } from './reject-list';

/** Lets the dialect find the bad rows of some changes all at once. With `false`, nothing was written. */
export async function writeSifting(
  transaction: Transaction,
  encoder: TableEncoder,
  changes: readonly PlacedChange<RowChange>[],
  rejects: RejectList,
): Promise<boolean> {
  const { session } = transaction;
  const write = encoder.canSift && encoder.asOneWrite(changes.map(({ change }) => change.rows));
  if (!write) return false;
  let sifted: readonly SiftedRow[] | undefined;
  const failure = await transaction.attempt(async () => {
    sifted = await session.run(async () => write.writer.sift?.(write.columns, write.chunks), true);
  });
  if (failure || !sifted) return false;
  const errors = new Map(sifted.map(({ row, error }) => [row, error]));
  let sent = 0;
  for (const placed of changes) {
    const { rows } = placed.change;
    const early = new Map(encoder.encode(rows).refusals.map((refusal) => [refusal.row, refusal]));
    const refusalOf = (row: number): Refusal | undefined => {
      const error = errors.get(sent++);
      if (error === undefined) return undefined;
      const { message, details } = session.database.explain(error, '', true);
      // Rows that passed through undecoded have not been looked at yet.
      const [own] = encoder.mappingOf(rows.columns).convert(rows.slice(row, row + 1).rows()).refusals;
      return { ...(own ?? { error: message, column: details.column }), row };
    };
    for (let row = 0; row < rows.length; row++) {
      const refusal = early.get(row) ?? refusalOf(row);
      if (refusal) rejects.add(placed, refusal);
    }
  }
  return true;
}
