import type { Delivery, Poll } from '../poll/poll';
import type { Bounds } from '../record/bounds';
import { isDeflated, unpackRanges } from '../record/id-ranges';
import type { Slice } from '../record/slice';
import { idOf } from '../record/slicer';

/** A slice with more gaps than this is cheaper to count. */
const MOST_GAPS = 64;
/** More than that many ranges take, when packed. */
const LARGEST_PAGE_BYTES = 1200;

/** The ranges of a slice where a row can still come, if they are known and few. */
export function gapsOf({ record, shape }: Poll, index: number): Bounds[] | undefined {
  const { ids, hashes, to } = record.slices[index] as Slice;
  if (!shape.isUnique || hashes || !ids || ids.length > LARGEST_PAGE_BYTES || isDeflated(ids))
    return undefined;
  const ranges = unpackRanges(ids);
  if (ranges.length > 2 * MOST_GAPS) return undefined;
  const gaps: Bounds[] = [];
  let after = record.below(index);
  for (let at = 0; at < ranges.length; at += 2) {
    const first = ranges[at] as number;
    if (after === undefined || Number(after) + 1 < first) gaps.push({ after, before: `${first}` });
    after = `${ranges[at + 1]}`;
  }
  if (after !== to) gaps.push({ after, to });
  return gaps;
}

/** Delivers whatever is in these gaps. */
export async function* fillGaps(poll: Poll, gaps: readonly Bounds[]): AsyncGenerator<Delivery> {
  const { record, queries, slicer } = poll;
  for await (const data of queries.rows(gaps)) {
    let rows = data.rows();
    while (rows.length > 0) {
      const ids = rows.map((row) => idOf(slicer.watermarkOf(row)));
      const slice = record.slices.find(({ to }) => !((ids[0] as number) > Number(to))) as Slice;
      const end = ids.findIndex((id) => id > Number(slice.to));
      const own = end < 0 ? rows : rows.slice(0, end);
      record.replace(slice, [slicer.withRows(slice, own)]);
      rows = rows.slice(own.length);
    }
    yield { rows: data };
  }
}
