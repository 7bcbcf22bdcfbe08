import { cellText } from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import type { Fence, ServerClock } from '@rowline/sql';
import { checkSlices } from '../look-back/check';
import type { Bounds } from '../record/bounds';
import { unpackRanges } from '../record/id-ranges';
import { type Slice, sizeOf, withoutHashes } from '../record/slice';
import { isSparse } from '../record/slicer';
import type { Delivery, Poll } from './poll';
import { cellAt, ticksOf } from './scale';

/** This many of the newest rows are remembered however old they are. */
const KEPT_ROWS = 10_000;
/** The same for a first load beside a transaction of unknown age, and for an hour that may not repeat at all. */
const AFFORDABLE_ROWS = 1_000_000;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const NEAR_UTC_MS = 5 * 60_000;
/** The floor moves in steps of this share of the span. */
const STEPS_PER_SPAN = 40;
const MOST_NAMED = 5;

export function openFence({ session, shape, settings }: Poll): Promise<Fence | undefined> {
  const request = { watermark: shape.watermark, table: shape.table, query: settings.query };
  return session.run(async (connection) => session.dialect.fence?.(connection, request));
}

/** Decides which rows need no longer be remembered one by one. */
export class Floor {
  #triedAt = 0;
  #warnedAt = 0;

  /** The watermark up to which a backlog is so old that its rows need only be counted. */
  async settledBacklog(
    poll: Poll,
    highest: string,
    isLoading = poll.record.notes.isLoading,
  ): Promise<string | undefined> {
    const { record, queries, span, shape } = poll;
    const { type } = shape.watermark;
    if (!isLoading && span.ticksPerMs === undefined) return undefined;
    const after = record.top;
    const belowNewest = await queries.highest({ after }, KEPT_ROWS + 1);
    if (belowNewest === undefined) return undefined;
    const floor = floorTicks(poll, highest, await clockOf(poll), true);
    const lower = (watermark: string | undefined): string | undefined => {
      if (watermark === undefined || floor === undefined || isBelow(poll, watermark, floor)) return watermark;
      const cell = cellAt(floor - 1n, type);
      return cell === undefined ? undefined : cellText(cell, type);
    };
    const settled = lower(belowNewest);
    // A gap among ids is remembered whoever may fill it.
    if (settled === undefined || (shape.isUnique && poll.slicer.hasIds)) return settled;
    const barrier = await this.#raise(poll, await openFence(poll), lastDayUpTo(poll, settled));
    if (barrier.blockers.length === 0) return settled;
    return isLoading ? lower(await queries.highest({ after }, AFFORDABLE_ROWS + 1)) : undefined;
  }

  /** Forgets the rows that nobody can still be late for, after a last look at them. */
  async *advance(poll: Poll): AsyncGenerator<Delivery> {
    const { record, span, shape } = poll;
    if (span.isOff) {
      record.dropBelow(record.slices.length - (shape.isUnique ? 0 : 1));
      return;
    }
    const now = Date.now();
    if (now - this.#triedAt < span.ms / STEPS_PER_SPAN || agedSlices(poll, now).length === 0) return;
    this.#triedAt = now;
    const clock = await clockOf(poll);
    const candidates = settledSlices(poll, now, clock, now);
    if (candidates.length === 0) return;
    // The barrier must cover every slice that it may let go later, when newer rows have come.
    const aged = record.slices.filter((slice) => isAged(poll, slice, now));
    const after = record.below(record.slices.indexOf(aged[0] as Slice));
    const clearAt = await this.#passFence(poll, { after, to: aged.at(-1)?.to }, now);
    if (clearAt === undefined) return;
    const passed = new Set(candidates.map(({ to }) => to));
    const settled = (): Slice[] =>
      settledSlices(poll, clearAt, clock, now).filter(({ to }) => passed.has(to));
    yield* checkSlices(poll, settled());
    // A slice that has just gained a row is no longer among them.
    for (const slice of settled()) {
      const keepsIds = slice.ids && !isSparse(unpackRanges(slice.ids));
      const ids = keepsIds ? {} : { ids: undefined, idSum: undefined };
      record.replace(slice, [{ ...withoutHashes(slice), ...ids }]);
    }
  }

  /** The latest time of which it is known that every writer then in flight has ended. */
  async #passFence(poll: Poll, range: Bounds, now: number): Promise<number | undefined> {
    const { record, settings } = poll;
    const fence = await openFence(poll);
    const earlier = record.notes.barrier;
    if (earlier) {
      const { blockers, noted } = await this.#raise(poll, fence, range, earlier.noted);
      const givesUp = now - earlier.at >= (settings.maxWaitMs ?? Number.POSITIVE_INFINITY);
      if (blockers.length > 0) this.#report(poll, blockers, now - earlier.at, givesUp);
      if (blockers.length > 0 && !givesUp) {
        record.note({ barrier: { at: earlier.at, noted: noted ?? earlier.noted } });
        return undefined;
      }
    }
    const { blockers, noted } = await this.#raise(poll, fence, range);
    const isClear = blockers.length === 0 || settings.maxWaitMs === 0;
    record.note({ barrier: isClear || noted === undefined ? undefined : { noted, at: now } });
    return isClear ? now : earlier?.at;
  }

  #raise(
    { session, queries, slicer }: Poll,
    fence: Fence | undefined,
    range: Bounds,
    noted?: string,
  ): Promise<{ blockers: readonly string[]; noted?: string }> {
    return session.run(async () => {
      const barrier = await fence?.raise(queries.candidates(range, slicer.hashes.columns), noted);
      const blockers = (await barrier?.blockers()) ?? [];
      return { blockers, noted: barrier?.noted };
    });
  }

  #report({ log, span }: Poll, blockers: readonly string[], waitedMs: number, givesUp: boolean): void {
    const who =
      blockers.slice(0, MOST_NAMED).join(', ') + (blockers.length > MOST_NAMED ? ' and others' : '');
    const seconds = Math.round(waitedMs / 1000);
    if (givesUp) {
      const message = `gave up on ${who} after ${seconds} s, as maxWaitMs says; rows that it commits later may be missed`;
      log.warn({ blockers, waitedMs }, message);
    } else if (waitedMs >= span.ms && Date.now() - this.#warnedAt >= HOUR_MS) {
      this.#warnedAt = Date.now();
      const message = `${who} has had a transaction open for over ${seconds} s. No row waits for it, but the checkpoint grows until it ends`;
      log.warn({ blockers, waitedMs }, message);
    }
  }
}

function clockOf({ session, span }: Poll): Promise<ServerClock | undefined> {
  return session.run(async (connection) =>
    span.ticksPerMs === undefined ? undefined : session.dialect.polling?.clock?.(connection),
  );
}

/** The hashed slices, apart from the newest, that had gained no row for a whole span at this time. */
function agedSlices(poll: Poll, time: number): Slice[] {
  const { record } = poll;
  let newer = 0;
  const end = record.slices.findLastIndex((slice) => {
    newer += sizeOf(slice);
    return newer >= KEPT_ROWS;
  });
  return record.slices.slice(0, Math.max(end, 0)).filter((slice) => isAged(poll, slice, time));
}

function isAged({ span }: Poll, { hashes, changedAt }: Slice, time: number): boolean {
  return hashes !== undefined && changedAt + span.ms < time;
}

/** Those of them whose watermarks were below the floor at this time. */
function settledSlices(poll: Poll, time: number, clock: ServerClock | undefined, now: number): Slice[] {
  const { slices, top } = poll.record;
  const hashed = slices.reduce((rows, slice) => rows + (slice.hashes ? sizeOf(slice) : 0), 0);
  const floor = floorTicks(poll, top as string, clock, hashed <= AFFORDABLE_ROWS, now - time);
  return agedSlices(poll, time).filter(({ to }) => floor === undefined || isBelow(poll, to, floor));
}

function isBelow({ shape }: Poll, watermark: string, floor: bigint): boolean {
  const ticks = ticksOf(watermark, shape.watermark.type);
  // Zero dates and minus infinity sort first, and the other values with no place sort last.
  return ticks === undefined ? /^-|^0000/.test(watermark) : ticks < floor;
}

/**
 * The lowest watermark that a late row can have, as it stood `agoMs` before the clock was read. `undefined`
 * where the watermark's value says nothing of that.
 */
function floorTicks(
  { span, shape }: Poll,
  highest: string,
  clock: ServerClock | undefined,
  affordsHour: boolean,
  agoMs = 0,
): bigint | undefined {
  const { type } = shape.watermark;
  const top = ticksOf(highest, type);
  const byDistance = top === undefined || span.ticks === undefined ? undefined : top - span.ticks;
  if (span.ticksPerMs === undefined) return byDistance;
  let nowMs = clock?.now ?? Date.now();
  const topMs = top === undefined ? Number.POSITIVE_INFINITY : Number(top / span.ticksPerMs);
  // A value stands for all of its day or second.
  let trailMs = span.ms + (type.kind === 'date' ? DAY_MS : 1000);
  if (isTemporal(type) && type.kind !== 'timestamptz') {
    const [least, most] = clock?.offsets ?? [0, 3600];
    // The column may be in the server's zone, in UTC, or in an application's zone whose shifts nobody names.
    if (Math.abs(topMs - nowMs) > NEAR_UTC_MS) nowMs += least * 1000;
    trailMs += Math.max((most - least) * 1000, affordsHour ? HOUR_MS : 0);
  }
  const byTime = BigInt(Math.floor(Math.min(topMs, nowMs - agoMs) - trailMs)) * span.ticksPerMs;
  return byDistance !== undefined && byDistance < byTime ? byDistance : byTime;
}

/** Bounds what a fence has to scan before a first load. */
function lastDayUpTo({ span, shape, record }: Poll, to: string): Bounds {
  const { type } = shape.watermark;
  const ticks = ticksOf(to, type);
  if (ticks === undefined || span.ticksPerMs === undefined) return { after: record.top, to };
  const from = cellAt(ticks - BigInt(DAY_MS) * span.ticksPerMs, type);
  return { from: from === undefined ? undefined : cellText(from, type), to };
}
