import { type DataRecord, type NodeContext, type RowSet, type Source, toRecords } from '@rowline/core';
import { currentDownstream, readRowSets } from '@rowline/core/internal';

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
  const downstream = currentDownstream();
  let data: RowSet;
  let records: readonly DataRecord[] = [];
  let index = 0;
  let refilling: Promise<boolean> | undefined;
  const refill = async (): Promise<boolean> => {
    try {
      const next = await sets.next();
      data = next.value;
      records = next.done ? [] : toRecords(data);
      index = 0;
      return !next.done;
    } finally {
      refilling = undefined;
    }
  };
  const iterator: AsyncIterableIterator<DataRecord> = {
    [Symbol.asyncIterator]: () => iterator,
    next() {
      const value = records[index];
      if (value) {
        downstream?.handedOut(value, data, index);
        index++;
        return Promise.resolve({ done: false, value });
      }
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
