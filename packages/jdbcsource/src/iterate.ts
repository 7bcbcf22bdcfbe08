import {
  type DataRecord,
  type NodeContext,
  type Position,
  type RowSet,
  type Source,
  type SourcePart,
  toRecords,
} from '@rowline/core';
import { Backoff, DEFAULT_BATCH_ROWS, FIRST_CONNECT_DEADLINE_MS } from '@rowline/core/internal';

/** Reads a source without a runner. A streaming read carries on after an outage; a batch read cannot. */
export async function* rowSetsOf(source: Source, context: NodeContext): AsyncGenerator<RowSet> {
  const { log, signal } = context;
  const part = (await source.plan(context, { ordered: true })).parts[0] as SourcePart;
  const onRetry = (error: Error): void => log.info({}, `trying again: ${error.message}`);
  const firstConnect = new Backoff({ signal, onRetry, deadlineMs: FIRST_CONNECT_DEADLINE_MS });
  const outage = new Backoff({ signal, onRetry });
  let position: Position | undefined;
  let hasRead = false;
  try {
    for (;;) {
      try {
        const onStatus = (status: string): void => (status === 'caught-up' ? outage.reset() : undefined);
        for await (const batch of part.read(context, { batchRows: DEFAULT_BATCH_ROWS, position, onStatus })) {
          hasRead = true;
          position = batch.position;
          outage.reset();
          yield batch.data;
        }
        return;
      } catch (error) {
        if (hasRead && !source.streaming) throw error;
        await (hasRead ? outage : firstConnect).waitAfter(error);
      }
    }
  } catch (error) {
    // Abort is the ordinary end of a stream, but a batch read that was cut short must not look complete.
    if (!source.streaming || !signal.aborted) throw error;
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
