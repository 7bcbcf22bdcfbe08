import { RowlineError } from '@rowline/core';
import { hasRows, type PlacedChange } from '../table/placed-change';

/** The extra statements that a transaction may take, beyond one for each change. */
const MOST_REPEATS = 16;

/** After the error `REPEATED_KEY`. Says whether another try would go differently. */
export async function meetRepeatedKeys(changes: readonly PlacedChange[]): Promise<boolean> {
  let hasChanged = false;
  for (const encoder of new Set(
    changes.filter(hasRows).map(({ table, change }) => table.encoder(change.op)),
  )) {
    if (await encoder?.meetRepeatedKeys()) hasChanged = true;
  }
  return hasChanged;
}

/** Each version of a row in one transaction makes the next slower to write, so shorter ones are asked for. */
export function refuseManyRepeats(changes: readonly PlacedChange[]): void {
  let repeats = 0;
  for (const { table, change } of changes.filter(hasRows))
    repeats += table.encoder(change.op)?.repeatsIn(change.rows) ?? 0;
  if (repeats > changes.length + MOST_REPEATS)
    throw new RowlineError('row', 'MANY_REPEATS', 'keys repeat too often for one transaction');
}
