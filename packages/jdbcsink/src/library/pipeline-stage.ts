import {
  type Applied,
  BATCH_BYTES,
  type Batch,
  fromRecords,
  insertBatch,
  type RowChange,
  type RowSet,
  sizeOf,
  toRecords,
} from '@rowline/core';
import { BatchQueue, checkRecord, commitAll, DEFAULT_BATCH_ROWS, type Group } from '@rowline/core/internal';
import type { SinkSettings } from '../settings';
import type { DirectWriter } from './direct-writer';
import { type Outcome, reportRejects, type WriteCounts } from './outcome';

/** A trickle of records is written after this long. */
const FLUSH_MS = 250;

/** What a sink in a pipeline reads: records or arrays of them, or a source that offers whole row sets. */
export type PipelineInput = AsyncIterable<unknown> & { rowSets?(): AsyncIterable<RowSet> };

/** Writes all of an input in order, reading on while the write before is in progress. */
export async function writeInput(
  input: PipelineInput,
  writer: DirectWriter,
  settings: SinkSettings,
): Promise<Required<WriteCounts>> {
  const queue = new BatchQueue({
    batchSize: settings.batchSize,
    flushMs: FLUSH_MS,
    onQueued: (batch) => writer.session?.prepare?.(batch),
  });
  const total = { written: 0, rejected: 0, skipped: 0 };
  const commit = async (group: Group): Promise<void> => {
    let outcome: Outcome = { written: 0, skipped: 0, rejects: [] };
    const afterApply = (batches: readonly Batch[], applied: Applied): void => {
      outcome = outcomeOf(batches, applied);
    };
    await writer.commit(() => [group, { afterApply }]);
    total.written += outcome.written;
    total.skipped += outcome.skipped;
    total.rejected += outcome.rejects.length;
    await reportRejects({ ...outcome, written: total.written }, settings);
  };

  // What came before a failure of the input is still written.
  const reading = read(input, queue).finally(() => queue.end());
  // A failed write ends the pipeline even while its input is idle, and then nobody waits for the read.
  reading.catch(() => {});
  try {
    await commitAll(queue, commit, { isEndless: true });
    await reading;
    return total;
  } finally {
    queue.close();
  }
}

async function read(input: PipelineInput, queue: BatchQueue): Promise<void> {
  for await (const rows of input.rowSets?.() ?? rowSetsOf(input, queue)) {
    if (queue.closed) return;
    await queue.push(insertBatch(rows));
  }
}

/** Gathers records into full row sets. Those of a slow input go straight into the queue, after a wait. */
async function* rowSetsOf(input: AsyncIterable<unknown>, queue: BatchQueue): AsyncGenerator<RowSet> {
  const records: object[] = [];
  let count = 0;
  let bytes = 0;
  let timer: NodeJS.Timeout | undefined;
  const take = (): RowSet => {
    clearTimeout(timer);
    timer = undefined;
    bytes = 0;
    return fromRecords(records.splice(0));
  };
  try {
    for await (const item of input) {
      if (queue.closed) return;
      for (const record of Array.isArray(item) ? item : [item]) {
        // Checked here, where the error reaches the pipeline, as it would not from the timer.
        checkRecord(record, ++count);
        bytes += sizeOf(record);
        if (records.push(record) === DEFAULT_BATCH_ROWS || bytes >= BATCH_BYTES) yield take();
      }
      if (records.length > 0) timer ??= setTimeout(() => queue.add([insertBatch(take())]), FLUSH_MS);
    }
  } finally {
    if (records.length > 0) await queue.push(insertBatch(take()));
  }
}

function outcomeOf(batches: readonly Batch[], { written, skipped, rejects }: Applied): Outcome {
  const rejected = rejects.map(({ batch, row, error, column, place }) => {
    const { rows } = (batches[batch] as Batch).changes[0] as RowChange;
    return { record: toRecords(rows.slice(row, row + 1))[0] as object, error, column, place };
  });
  return { written, skipped, rejects: rejected };
}
