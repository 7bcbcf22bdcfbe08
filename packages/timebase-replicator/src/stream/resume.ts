import type { DeleteWhere, Position } from '@rowline/core';
import {
  confirmedRange,
  extentOf,
  type Frame,
  instantText,
  isExact,
  positionAfterRows,
  positionAt,
  rewound,
  type Stretch,
  type TimeRange,
} from '@rowline/timebase';
import type { Tally } from '../table/replica';
import type { Checkpoint } from './checkpoint';
import { type Comparison, compare, NONE, type Replication } from './compare';
import { ALL_ROWS, rowsAt, rowsBefore, rowsFrom } from './removals';

/** How much of the table's end is compared with the stream at a time. */
const WINDOW_ROWS = 10_000;

/** Where to go on from, and what must first be done for the table to match that position. */
export interface Start extends Checkpoint {
  readonly removals?: readonly DeleteWhere[];
  /** Messages that the position has had, and that the table lacks. */
  readonly missing?: AsyncIterable<Frame[]>;
  /** The position was worked out from the table, which takes long enough to be worth saving. */
  readonly isNew?: boolean;
}

export interface Mirror {
  /** A time from which the table is known to differ from the stream. */
  readonly suspect: number;
}

const FROM_THE_START: Start = { source: positionAt(undefined) };
const ALL_AGAIN: Start = { ...FROM_THE_START, removals: [ALL_ROWS] };

/** Compares the end of the table with the stream. Only a mirror loses rows whose messages are gone. */
export async function resume(
  replication: Replication,
  saved: Checkpoint | undefined,
  mirror: Mirror | undefined,
): Promise<Start> {
  const { context, access, replica } = replication;
  const tail = await replica.tail(context, WINDOW_ROWS);
  const [first] = tail;
  const last = tail.at(-1);
  if (!first || !last) return resumeEmpty(replication, saved, mirror);

  const range = await confirmedRange(access, last[0]);
  if (mirror && (!range || mirror.suspect <= range.from || last[0] < range.from)) return ALL_AGAIN;
  const isKnown = saved !== undefined && !isPast(last, saved.last);
  // The stream was cut back behind the table's end, so the table cannot tell how far it was read since.
  if (!mirror && isKnown && !isExact(saved.source) && extentOf(saved.source).end <= last[0]) return saved;
  if (!range && !isKnown) {
    context.log.warn({ change: 'cleared' }, 'the stream was cleared: it holds no messages');
  }

  // A purge accounts for the rows from before the start of the stream.
  const from = Math.max(first[0], range?.from ?? NONE);
  const isNew = !isKnown || !isExact(saved.source);
  const { source, to } = isNew
    ? await adopt(replication, first[0], saved)
    : { source: saved.source, to: saved.last?.[0] ?? last[0] };
  const start = { source, last, isNew };
  if (!range || from > to) return start;
  const comparison = await compare(replication, source, { from, to });
  if (mirror) return mirrored(replication, start, comparison, range, mirror);
  if (comparison.removedAt !== NONE) {
    const message = `the table has rows from ${instantText(comparison.removedAt)} on whose messages were deleted`;
    context.log.warn({ change: 'erased' }, message);
  }
  return completed(replication, start, comparison);
}

/** A table that a user emptied is filled again. One whose chunks have all expired is not. */
async function resumeEmpty(
  { context, replica }: Replication,
  saved: Checkpoint | undefined,
  mirror: Mirror | undefined,
): Promise<Start> {
  if (!saved) return FROM_THE_START;
  const { id, isOriginal, hasChunks } = await replica.storage(context);
  const isSameStorage = saved.storage === undefined ? isOriginal || !saved.last : saved.storage === id;
  if (!isSameStorage || (saved.last && hasChunks)) return FROM_THE_START;
  const suspect = mirror?.suspect ?? NONE;
  if (suspect === NONE) return { source: saved.source };
  return Number.isFinite(suspect) ? { source: rewound(saved.source, suspect) } : FROM_THE_START;
}

/** Whether the table has rows that the checkpoint does not know of. */
function isPast([millis, rows]: Tally, known: Tally | undefined): boolean {
  return !known || millis > known[0] || (millis === known[0] && rows > known[1]);
}

/** Works the position out from the rows and the dead letters. `to` is the last millisecond of either. */
async function adopt(
  { context, access, replica, deadLetters }: Replication,
  from: number,
  saved: Checkpoint | undefined,
): Promise<{ source: Position; to: number }> {
  const lastMillis = new Map(await replica.lastMillis(context));
  for (const [symbol, millis] of await deadLetters.lastMillis(context)) {
    lastMillis.set(symbol, Math.max(millis, lastMillis.get(symbol) ?? millis));
  }
  const compared: Stretch = { from, to: [...lastMillis.values()].reduce((a, b) => Math.max(a, b)) };
  const first = await replica.firstMillis(context);
  const streamStart = saved && extentOf(saved.source).first;
  const mayHaveExpired = streamStart === undefined || first > streamStart;
  return {
    source: await positionAfterRows(access, { lastMillis, compared, first, mayHaveExpired }),
    to: compared.to,
  };
}

/** Adds the missed messages. A count cannot tell which of a group's are missing, so the group is written anew. */
async function completed(
  { context, replica }: Replication,
  start: Start,
  { missedAt, incomplete, missing }: Comparison,
): Promise<Start> {
  if (missedAt === NONE) return start;
  context.log.info({ from: instantText(missedAt) }, 'copying messages that the table lacks');
  if (incomplete.length === 0 || (await replica.hasRetiredValues(context, missedAt))) {
    return { ...start, missing: missing(false) };
  }
  const [lastMillis, lastRows] = start.last as Tally;
  const lastRemoved = incomplete.reduce(
    (sum, { millis, rows }) => sum + (millis === lastMillis ? rows : 0),
    0,
  );
  return {
    ...start,
    last: [lastMillis, lastRows - lastRemoved],
    removals: [...(start.removals ?? []), ...incomplete.map(({ symbol, millis }) => rowsAt(symbol, millis))],
    missing: missing(true),
  };
}

/** Deletes the rows from the first difference on, so that they are read again. */
async function mirrored(
  replication: Replication,
  start: Start,
  newest: Comparison,
  range: TimeRange,
  { suspect }: Mirror,
): Promise<Start> {
  const { context, replica } = replication;
  const purges = (await replica.firstMillis(context)) < range.from ? [rowsBefore(range.from)] : undefined;
  if (suspect === NONE && newest.removedAt === NONE) {
    return completed(replication, { ...start, removals: purges }, newest);
  }
  let from = Math.min(suspect, newest.removedAt, newest.missedAt, range.to + 1);
  // Goes back until a whole window before the difference matches.
  for (;;) {
    const window = await replica.tail(context, WINDOW_ROWS, from);
    const [first] = window;
    const last = window.at(-1);
    if (!first || !last || last[0] < range.from) return ALL_AGAIN;
    const stretch = { from: Math.max(first[0], range.from), to: from - 1 };
    const { removedAt, missedAt } = await compare(replication, start.source, stretch);
    if (removedAt === NONE && missedAt === NONE) {
      context.log.info({ from: instantText(from) }, 'deleting the rows that are to be read again');
      return { source: rewound(start.source, from), last, removals: [...(purges ?? []), rowsFrom(from)] };
    }
    from = Math.min(removedAt, missedAt);
  }
}
