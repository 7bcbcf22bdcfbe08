import type { Bounds } from '../record/bounds';
import { compact } from '../record/slice';
import type { Delivery, Poll } from './poll';
import { sampleRows } from './samples';

const COMPACT_EVERY_BATCHES = 8;

/** Delivers the rows above the record. Those up to `settled` are only counted. */
export async function* readNewRows(poll: Poll, settled: string | undefined): AsyncGenerator<Delivery> {
  if (settled !== undefined) yield* append(poll, { after: poll.record.top, to: settled }, false);
  yield* append(poll, { after: poll.record.top }, true);
}

async function* append(poll: Poll, bounds: Bounds, remember: boolean): AsyncGenerator<Delivery> {
  const { record, queries, slicer } = poll;
  let batches = 0;
  for await (const rows of queries.rows([bounds])) {
    const goesOn = batches > 0;
    slicer.extend(record.slices, rows, { goesOn, remember });
    if (++batches % COMPACT_EVERY_BATCHES === 0) record.slices = compact(record.slices);
    if (remember || !goesOn) sampleRows(poll, rows);
    yield { rows };
  }
}
