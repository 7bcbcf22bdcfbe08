import { quoted, RowlineError } from '@rowline/core';
import type { Delivery, Poll } from '../poll/poll';
import { type Slice, withoutHashes } from '../record/slice';
import { noNulls } from './null-watermarks';
import { reread } from './reread';

/**
 * Hashes the remembered rows anew, after a change to the columns or the sink has made their hashes useless. A
 * slice that has no more rows than before is taken to have the same ones. The position is saved only at the
 * end, with all hashes of one kind.
 */
export async function* rehash(poll: Poll): AsyncGenerator<Delivery> {
  const { record, slicer } = poll;
  for (const slice of record.slices.filter(({ hashes }) => hashes)) {
    const counted = withoutHashes(slice);
    record.replace(slice, [counted]);
    for await (const { rows } of reread(poll, counted, { remember: true })) yield { rows, continues: true };
  }
  if (record.nulls)
    for await (const { rows } of rehashNulls(poll, record.nulls)) yield { rows, continues: true };
  record.setFormerNulls(undefined);
  record.note({ identity: slicer.hashes.identity });
}

async function* rehashNulls(poll: Poll, nulls: Slice): AsyncGenerator<Delivery> {
  const { record, queries, slicer, shape, settings } = poll;
  let hashed = noNulls();
  for await (const data of queries.rows('null')) hashed = slicer.withRows(hashed, data.rows());
  if (hashed.count <= nulls.count) return record.replace(nulls, [hashed]);
  if (poll.repeats === 'never' && nulls.count > 0 && settings.onRewind === 'STOP') {
    const message = `the query's columns have changed, and new rows with NULL in ${quoted(shape.watermark.name)} cannot be told from those already delivered. Copy the ones that the target lacks, and run once with onRewind: WARN`;
    throw new RowlineError('fatal', 'ROWS_MISSED', message);
  }
  if (poll.repeats === 'never' && nulls.count > 0) return record.replace(nulls, [hashed]);
  const empty = noNulls();
  record.replace(nulls, [empty]);
  yield* reread(poll, empty);
}
