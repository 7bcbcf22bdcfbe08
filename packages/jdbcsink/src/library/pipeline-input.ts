import type { RowSet } from '@rowline/core';
import { pullFor } from '@rowline/core/internal';
import { RecordBatcher } from './record-batcher';

/** A trickle of records is written after this long. */
export const FLUSH_MS = 250;

/** What a sink in a pipeline reads: records or arrays of them, or a source that offers whole row sets. */
export type PipelineInput = (AsyncIterable<unknown> | Iterable<unknown>) & {
  rowSets?(): AsyncIterable<RowSet>;
};

/** Hands all of an input to `push`, one call at a time. When the signal aborts, it closes the input. */
export async function readInput(
  input: PipelineInput,
  signal: AbortSignal,
  push: (rows: RowSet) => Promise<void>,
): Promise<void> {
  const batcher = new RecordBatcher();
  const downstream = { signal, handedOut: batcher.handedOut.bind(batcher) };
  const sets = input.rowSets?.();
  const iterator = pullFor(downstream, () => iteratorOf(sets ?? input));
  let pushing = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  const flush = (): Promise<void> => {
    clearTimeout(timer);
    timer = undefined;
    if (batcher.isEmpty) return pushing;
    const rows = batcher.take();
    pushing = pushing.then(() => push(rows));
    return pushing;
  };
  // A generator ends only once it has stopped waiting, so nothing waits for that.
  const close = async (): Promise<unknown> => iterator.return?.();
  const abandon = (): void => {
    clearTimeout(timer);
    close().catch(() => {});
  };
  signal.addEventListener('abort', abandon);
  try {
    for (
      let next = await pullFor(downstream, () => iterator.next());
      !next.done;
      next = await iterator.next()
    ) {
      if (signal.aborted) return;
      if (sets) await push(next.value as RowSet);
      else {
        for (const record of Array.isArray(next.value) ? next.value : [next.value]) {
          if (batcher.add(record)) await flush();
        }
        if (!batcher.isEmpty) timer ??= setTimeout(flush, FLUSH_MS);
      }
      if (signal.aborted) return;
    }
  } catch (error) {
    abandon();
    throw error;
  } finally {
    signal.removeEventListener('abort', abandon);
    // What came before a failure of the input is still written.
    await flush();
  }
}

function iteratorOf(input: AsyncIterable<unknown> | Iterable<unknown>): AsyncIterator<unknown> {
  if (Symbol.asyncIterator in input) return input[Symbol.asyncIterator]();
  // The items of an array may be promises.
  return (async function* () {
    yield* input;
  })();
}
