import { fromRecords, type RowSet, sizeOf, type Value } from '@rowline/core';

/** A trickle is written after this long. */
const FLUSH_MS = 250;
const GATHER_BYTES = 4 * 1024 * 1024;

/** What a sink in a pipeline reads: records or arrays of them, or a source that offers whole row sets. */
export type PipelineInput = AsyncIterable<unknown> & { rowSets?(): AsyncIterable<RowSet> };

export function inBatches(records: readonly object[], batchRows: number): RowSet[] {
  const count = Math.ceil(records.length / batchRows);
  return Array.from({ length: count }, (_, index) =>
    fromRecords(records.slice(index * batchRows, (index + 1) * batchRows)),
  );
}

/** Writes all of an input in order, reading on while the write before is in progress. */
export async function consume(
  input: PipelineInput,
  batchRows: number,
  write: (sets: readonly RowSet[]) => Promise<void>,
): Promise<void> {
  let sets: RowSet[] = [];
  let records: object[] = [];
  let bytes = 0;
  let timer: NodeJS.Timeout | undefined;
  let writing = Promise.resolve();
  /** The write before the latest. Reading waits for it, so that no more than two pile up. */
  let previous: Promise<void> | undefined;
  const failure = new AbortController();

  const flush = (): void => {
    clearTimeout(timer);
    const [ready, rest] = [sets, records];
    [sets, records, bytes, timer, previous] = [[], [], 0, undefined, writing];
    writing = writing.then(() => write([...ready, ...inBatches(rest, batchRows)]));
    writing.catch((error) => failure.abort(error));
  };
  const read = async (): Promise<void> => {
    for await (const item of input.rowSets?.() ?? input) {
      failure.signal.throwIfAborted();
      if (input.rowSets) sets.push(item as RowSet);
      else for (const record of Array.isArray(item) ? item : [item]) records.push(record);
      bytes += input.rowSets ? (item as RowSet).bytes : sizeOf(item as Value);
      timer ??= setTimeout(flush, FLUSH_MS);
      if (bytes >= GATHER_BYTES) flush();
      if (!previous) continue;
      const awaited: Promise<void> = previous;
      previous = undefined;
      await awaited;
    }
  };

  // A failed write must end the pipeline even while its input is idle.
  const failed = new Promise<never>((_, reject) => {
    failure.signal.addEventListener('abort', () => reject(failure.signal.reason));
  });
  try {
    await Promise.race([read(), failed]);
  } finally {
    flush();
    await writing;
  }
}
