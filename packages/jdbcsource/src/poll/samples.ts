import type { Row, RowSet } from '@rowline/core';
import type { Sample } from '../record/delivery-record';
import { rowHasher } from '../record/row-hash';
import type { Poll } from './poll';

const SAMPLE_ROWS = 8;

type Finding = 'same' | 'different' | 'gone';

/** Notes the first rows ever delivered, and the latest. */
export function sampleRows(poll: Poll, data: RowSet): void {
  const { record, shape, slicer } = poll;
  const width = shape.contentIdentity.content.length;
  const hash = sampleHasher(poll, width);
  const sampled = (start: number): Sample['rows'] =>
    data
      .slice(Math.max(start, 0), Math.min(start + SAMPLE_ROWS, data.length))
      .rows()
      .map((row) => [slicer.watermarkOf(row), hash(row)]);
  const { oldest = { width, rows: sampled(0) }, newest } = record.notes;
  const earlier = newest?.width === width ? newest.rows : [];
  const rows = [...earlier, ...sampled(data.length - SAMPLE_ROWS)].slice(-SAMPLE_ROWS);
  record.note({ oldest, newest: { width, rows } });
}

/**
 * Looks for the sampled rows in the source.
 *
 * - `same`: one of them is there as it was, or the source has no row that could be skipped.
 * - `different`: other rows are in their place.
 * - `gone`: no row is in their place, though the source has some below the position.
 */
export async function findSamples(poll: Poll): Promise<Finding> {
  const { record, queries } = poll;
  const samples = [record.notes.newest, record.notes.oldest].filter((sample) => sample !== undefined);
  if (samples.length === 0) return 'same';
  let isDifferent = false;
  for (const sample of samples) {
    const found = await findSample(poll, sample);
    if (found === 'same') return found;
    isDifferent ||= found === 'different';
  }
  if (isDifferent) return 'different';
  return (await queries.highest({ to: record.top })) === undefined ? 'same' : 'gone';
}

export async function findSample(poll: Poll, { width, rows }: Sample): Promise<Finding> {
  if (rows.length === 0) return 'gone';
  const hash = sampleHasher(poll, width);
  const known = new Set(rows.map(([, rowHash]) => rowHash));
  let found: Finding = 'gone';
  for await (const data of poll.queries.rows([{ from: rows[0]?.[0], to: rows.at(-1)?.[0] }])) {
    if (found !== 'same') found = data.rows().some((row) => known.has(hash(row))) ? 'same' : 'different';
  }
  return found;
}

function sampleHasher({ shape }: Poll, width: number): (row: Row) => number {
  const { watermark, content } = shape.contentIdentity;
  return rowHasher(
    shape.columns,
    [watermark, ...content.slice(0, width)].map(([, place]) => place),
  );
}
