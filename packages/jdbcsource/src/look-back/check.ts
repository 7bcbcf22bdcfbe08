import type { Delivery, Poll } from '../poll/poll';
import type { Totals } from '../poll/poll-queries';
import type { Bounds } from '../record/bounds';
import type { Slice } from '../record/slice';
import { fillGaps, gapsOf } from './gaps';
import { reread } from './reread';

/** The most ranges in one statement. */
const MOST_RANGES = 256;

/** Compares slices with the source, and delivers the rows that they lack. Only those that differ are read. */
export async function* checkSlices(poll: Poll, slices: readonly Slice[]): AsyncGenerator<Delivery> {
  const { record, queries, slicer } = poll;
  const chosen = new Set(slices);
  const gaps: Bounds[] = [];
  const hashed: Slice[] = [];
  const counted: Slice[] = [];
  for (const [index, slice] of record.slices.entries()) {
    if (!chosen.has(slice)) continue;
    slice.checkedAt = Date.now();
    const own = gapsOf(poll, index);
    if (own) gaps.push(...own);
    else (slice.hashes ? hashed : counted).push(slice);
  }
  for (const group of groupsOf(gaps)) yield* fillGaps(poll, group);
  for (const group of [...groupsOf(counted), ...groupsOf(hashed)]) {
    const hasIds = group.some((slice) => slice.ids);
    const summand = group[0]?.hashes ? slicer.hashes.columns : hasIds ? 'watermark' : undefined;
    const totals = await queries.totals(
      group.map((slice) => record.boundsOf(slice)),
      summand,
    );
    for (const [index, slice] of group.entries()) yield* compare(poll, slice, totals[index] as Totals);
  }
}

/** The same for the rows whose watermark is NULL. A few are quicker to read than to count first. */
export async function* checkNulls(poll: Poll, nulls: Slice, areFew: boolean): AsyncGenerator<Delivery> {
  nulls.checkedAt = Date.now();
  if (areFew) return yield* reread(poll, nulls);
  const [totals] = await poll.queries.totals('null', poll.slicer.hashes.columns);
  yield* compare(poll, nulls, totals as Totals);
}

async function* compare(poll: Poll, slice: Slice, totals: Totals): AsyncGenerator<Delivery> {
  const { count, sum } = totals;
  if (slice.hashes || slice.ids) {
    const expected = slice.hashes ? slice.checksum : slice.idSum;
    if (count !== slice.count || sum === undefined || sum !== expected)
      yield* reread(poll, slice, { totals });
  } else if (count > slice.count) yield* reread(poll, slice, { totals });
  // A row that has left a filter may come back, and must not then look like one that was missed.
  else if (count < slice.count && (poll.shape.isUnfiltered || poll.repeats !== 'never'))
    poll.record.replace(slice, [{ ...slice, count }]);
}

function groupsOf<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / MOST_RANGES) }, (_, index) =>
    items.slice(index * MOST_RANGES, (index + 1) * MOST_RANGES),
  );
}
