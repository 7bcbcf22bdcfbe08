import type { Bounds } from '../record/bounds';
import { compact } from '../record/slice';
import type { Delivery, Poll } from './poll';
import { sampleRows } from './samples';

/** Delivers the rows above the record. Those up to `settled` are only counted. */
export async function* readNewRows(poll: Poll, settled: string | undefined): AsyncGenerator<Delivery> {
  if (settled !== undefined) yield* append(poll, { after: poll.record.top, to: settled }, false);
  yield* append(poll, { after: poll.record.top }, true);
}

async function* append(poll: Poll, bounds: Bounds, remember: boolean): AsyncGenerator<Delivery> {
  const { record, queries, slicer } = poll;
  let goesOn = false;
  for await (const rows of queries.rows([bounds])) {
    slicer.extend(record.slices, rows, { goesOn, remember });
    record.slices = compact(record.slices);
    if (remember || !goesOn) sampleRows(poll, rows);
    goesOn = true;
    yield { rows };
  }
}
