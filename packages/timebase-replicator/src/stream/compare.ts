import type { StreamBatch } from '@rowline/timebase';
import type { Tally } from '../table/replica';

export interface Comparison {
  /** The first millisecond in which the table has rows that the stream has no messages for. */
  readonly removedAt?: number;
  /** The first in which the stream has messages that the table lacks, dead letters aside. */
  readonly missedAt?: number;
  /** How many messages the stream has in the last of the table's milliseconds. */
  readonly lastCount: number;
}

/** Compares the counts of a stretch of the table with a read of the same stretch of the stream. */
export async function compare(
  tallies: readonly Tally[],
  batches: AsyncIterable<StreamBatch>,
): Promise<Comparison> {
  const counts = new Map(tallies.map(([millis, rows]) => [millis, { rows, accepted: 0, all: 0 }]));
  let missedAt: number | undefined;
  for await (const batch of batches) {
    for (const millis of batch.millis) {
      const count = counts.get(millis);
      if (count) count.all++;
      if (!count || ++count.accepted > count.rows) missedAt ??= millis;
    }
    // The Java replicator stored some values that are dead letters here, so these may have a row or not.
    for (const millis of batch.rejectedMillis) {
      const count = counts.get(millis);
      if (count) count.all++;
    }
  }
  const entries = [...counts];
  const removedAt = entries.find(([, { rows, all }]) => rows > all)?.[0];
  return { removedAt, missedAt, lastCount: entries.at(-1)?.[1].all ?? 0 };
}
