import type { Delivery, Poll } from '../poll/poll';
import type { Slice } from '../record/slice';
import { checkNulls, checkSlices } from './check';
import { gapsOf } from './gaps';

// Costs are in rows that the server hashes. It counts about ten rows in the time of one.
const COUNTED_ROW_COST = 0.1;
const GAP_COST = 4;
/** The newest slices are checked at every poll, up to this cost. */
const EVERY_POLL_COST = 256;
const BUSY_STEP_COST = 20_000;
const IDLE_STEP_COST = 1000;

/** While the table is being written, looking back may take this share of the time. */
const BUSY_SHARE = 0.04;
const MOST_BUSY_MS = 2000;
/** Otherwise it may add this much to what the polls take anyway. */
const IDLE_SHARE = 0.25;
const MOST_IDLE_MS = 50;

/** Reading this many known rows for each new one is a fair price. */
const ROWS_READ_PER_FIND = 20;

/**
 * What is spent on slices that need not be checked: by a single run, if the table has been written and if not, and
 * by a thorough poll of a stream. At least two such slices are taken.
 */
const AUDIT_COST = { changed: 2_000_000, unchanged: 10_000, thorough: 0 };

/** A server may count a write some seconds late, so its word that there was none is taken only above this cost. */
const TRUSTS_SERVER_COST = 300_000;

/** Chooses the slices that a poll checks: those that changed lately often, and the others in turn. */
export class CheckSchedule {
  #busyMs = MOST_BUSY_MS;
  #idleMs = 0;
  #earnedAt = performance.now();
  /** The last sign of a write to the table. Every slice is due to be checked after it. */
  #writtenAt = Date.now();

  noteWrite(): void {
    this.#writtenAt = Date.now();
  }

  /** Takes the time that a poll spent on all but looking back. */
  notePoll(ms: number): void {
    this.#idleMs = Math.min(this.#idleMs + ms * IDLE_SHARE, MOST_IDLE_MS);
  }

  /** For a stream. Without `seesWrites`, the slices that changed within the span are always due. */
  async *checkSome(poll: Poll, seesWrites: boolean, share: number): AsyncGenerator<Delivery> {
    const startedAt = Date.now();
    const earnedMs = (performance.now() - this.#earnedAt) * BUSY_SHARE * share;
    this.#busyMs = Math.min(this.#busyMs + earnedMs, MOST_BUSY_MS * share);
    this.#earnedAt = performance.now();
    const costs = costsOf(poll);
    const newest = takeUpTo(costs.reverse(), EVERY_POLL_COST, 0);
    const { nulls } = poll.record;
    // Without a whole key, a row must be seen to leave the NULLs before it comes with a value.
    if (nulls && (hasFewNulls(poll) || poll.slicer.hashes.identity.by === 'both')) newest.push(nulls);
    else if (nulls) costs.push([nulls, nulls.count]);
    yield* check(poll, newest, nulls);

    const urgency = ({ checkedAt = 0, changedAt }: Slice): number =>
      (startedAt - checkedAt + 1) / (Math.max(startedAt - changedAt, 0) + 1000);
    const isDue = ({ checkedAt = 0, changedAt }: Slice): boolean =>
      checkedAt <= this.#writtenAt || (!seesWrites && startedAt - changedAt < poll.span.ms);
    costs.sort(([first], [second]) => urgency(second) - urgency(first));
    const due = costs.filter(([slice]) => isDue(slice));
    const others = costs.filter(([slice]) => !isDue(slice));
    while (due.length > 0 && this.#busyMs > 0) this.#busyMs -= yield* step(poll, due, BUSY_STEP_COST, nulls);
    while (others.length > 0 && this.#idleMs > 0)
      this.#idleMs -= yield* step(poll, others, IDLE_STEP_COST, nulls);
  }
}

/**
 * Checks the first slices of a list, and gives the time that this has wasted. Finding rows is no waste, or those
 * that land below one dated far ahead would fall ever further behind.
 */
async function* step(
  poll: Poll,
  costs: Cost[],
  most: number,
  nulls: Slice | undefined,
): AsyncGenerator<Delivery, number> {
  const slices = takeUpTo(costs, most, 1);
  let ms = 0;
  let found = 0;
  let start = performance.now();
  for await (const delivery of check(poll, slices, nulls)) {
    ms += performance.now() - start;
    found += delivery.rows.length;
    yield delivery;
    start = performance.now();
  }
  const known = slices.reduce((rows, { count }) => rows + count, 1);
  return (ms + performance.now() - start) * Math.max(0, 1 - (found * ROWS_READ_PER_FIND) / known);
}

/**
 * For a poll that cannot leave a slice to the next. It checks every slice that knows its rows or ids, unless they
 * are very many and the table seems unwritten. Of the rest, it takes the newest part and another one by chance.
 */
export function checkAll(poll: Poll, occasion: keyof typeof AUDIT_COST): AsyncGenerator<Delivery> {
  const { nulls } = poll.record;
  const half = AUDIT_COST[occasion] / 2;
  const costs = costsOf(poll);
  const isKnown = ([{ hashes, ids }]: Cost): boolean => (hashes ?? ids) !== undefined;
  const knownCost = costs.filter(isKnown).reduce((total, [, cost]) => total + cost, 0);
  const isOwed = (cost: Cost): boolean =>
    isKnown(cost) && (occasion !== 'unchanged' || knownCost <= TRUSTS_SERVER_COST);
  const owed = costs.filter(isOwed).map(([slice]) => slice);
  const rest = costs.filter((cost) => !isOwed(cost)).reverse();
  const newest = takeUpTo(rest, half, 1);
  const turn = Math.floor(Math.random() * rest.length);
  const byChance = takeUpTo([...rest.slice(turn), ...rest.slice(0, turn)], half, 1);
  return check(poll, [...owed, ...newest, ...byChance, ...(nulls ? [nulls] : [])], nulls);
}

type Cost = [slice: Slice, cost: number];

/** The slices where a row can come, each with the cost of finding out. */
function costsOf(poll: Poll): Cost[] {
  return poll.record.slices.flatMap((slice, index): Cost[] => {
    const gaps = gapsOf(poll, index);
    if (gaps) return gaps.length > 0 ? [[slice, gaps.length * GAP_COST]] : [];
    return [[slice, slice.count * (slice.hashes ? 1 : COUNTED_ROW_COST)]];
  });
}

/** Takes the first slices off a list: `least` of them, and more while they stay within the cost. */
function takeUpTo(costs: Cost[], most: number, least: number): Slice[] {
  let total = 0;
  const end = costs.findIndex(([, cost], index) => {
    total += cost;
    return index >= least && total > most;
  });
  return costs.splice(0, end < 0 ? costs.length : end).map(([slice]) => slice);
}

function hasFewNulls({ record }: Poll): boolean {
  return (record.nulls?.count ?? 0) <= EVERY_POLL_COST;
}

/** `nulls` is the record's slice of NULLs as it was when `slices` were chosen. */
async function* check(
  poll: Poll,
  slices: readonly Slice[],
  nulls: Slice | undefined,
): AsyncGenerator<Delivery> {
  const { record, settings, shape } = poll;
  const wantsNulls = slices.some((slice) => slice === nulls) && settings.nullWatermarks === 'READ';
  if (record.nulls && wantsNulls && shape.mayBeNull) yield* checkNulls(poll, record.nulls, hasFewNulls(poll));
  yield* checkSlices(poll, slices);
}
