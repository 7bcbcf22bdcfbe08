import { type Batch, type Reject, RowlineError, type RowReject } from '@rowline/core';
import { rowCount } from '@rowline/core/internal';

const MOST_REJECTED_BATCHES = 10;
/** A trickle of bad records comes as tiny batches, which say nothing about the input as a whole. */
const TELLING_REJECTS = 100;

export interface StreakRules {
  /** The batches make up one batch of the user's `batchSize`. */
  readonly asOne: boolean;
  /** A stream meets one bad row again each time that it is updated, so a few refused rows are a trickle too. */
  readonly isStream: boolean;
}

/** The run of wholly rejected batches after these. Throws once it is so long that the job is at fault. */
export function streakAfter(
  streak: number,
  batches: readonly Batch[],
  sinkRejects: readonly RowReject[],
  { asOne, isStream }: StreakRules,
): number {
  const counts = (asOne ? [undefined] : batches).map(() => ({ rows: 0, refused: 0, broken: 0 }));
  const countOf = (index: number) => counts[asOne ? 0 : index] as (typeof counts)[number];
  for (const [index, batch] of batches.entries()) {
    countOf(index).rows += rowCount(batch);
    countOf(index).broken += batch.rejects?.length ?? 0;
  }
  for (const { batch } of sinkRejects) countOf(batch).refused++;

  let length = streak;
  for (const { rows, refused, broken } of counts) {
    if (refused < rows) length = 0;
    else if (refused + broken >= TELLING_REJECTS || (rows > 0 && !isStream)) length++;
    if (length < MOST_REJECTED_BATCHES) continue;
    const { place, error } = (sinkRejects.at(-1) ??
      batches.flatMap(({ rejects = [] }) => rejects).at(-1)) as Reject;
    const message = `every record of ${MOST_REJECTED_BATCHES} batches in a row was rejected, so the job itself must be at fault. The last was ${place ?? 'refused'}: ${error}`;
    throw new RowlineError('row', 'ALL_REJECTED', message);
  }
  return length;
}
