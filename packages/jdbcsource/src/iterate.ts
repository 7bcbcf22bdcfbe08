import { type DataRecord, type NodeContext, type RowSet, type Source, toRecords } from '@rowline/core';
import { readRowSets } from '@rowline/core/internal';

/** Reads a source without a runner. A streaming read carries on after an outage; a batch read cannot. */
export async function* rowSetsOf(source: Source, context: NodeContext): AsyncGenerator<RowSet> {
  try {
    yield* readRowSets(source, context);
  } catch (error) {
    // Abort is the ordinary end of a stream, but a batch read that was cut short must not look complete.
    if (source.bounded || !context.signal.aborted) throw error;
  }
}

/** Written by hand, because an async generator costs several promises for each record. */
export function recordsOf(sets: AsyncGenerator<RowSet>): AsyncIterableIterator<DataRecord> {
  let records: readonly DataRecord[] = [];
  let index = 0;
  let refilling: Promise<boolean> | undefined;
  const refill = async (): Promise<boolean> => {
    try {
      const next = await sets.next();
      records = next.done ? [] : toRecords(next.value);
      index = 0;
      return !next.done;
    } finally {
      refilling = undefined;
    }
  };
  const iterator: AsyncIterableIterator<DataRecord> = {
    [Symbol.asyncIterator]: () => iterator,
    next() {
      if (index < records.length)
        return Promise.resolve({ done: false, value: records[index++] as DataRecord });
      refilling ??= refill();
      return refilling.then((hasMore) => (hasMore ? iterator.next() : { done: true, value: undefined }));
    },
    async return() {
      records = [];
      await sets.return(undefined);
      return { done: true, value: undefined };
    },
  };
  return iterator;
}
