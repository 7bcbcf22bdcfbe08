import { type Condition, type NodeContext, type Position, RowlineError } from '@rowline/core';
import {
  DEFAULT_LOOKBACK_MS,
  instantText,
  positionAt,
  type StreamBatch,
  TIME_COLUMN,
  type TimeRange,
} from '@rowline/timebase';
import type { Replica, Tally } from '../table/replica';
import { type Comparison, compare } from './compare';

const VERSION = 1;
/** How much of the table's end is compared with the stream at a time. */
export const WINDOW_ROWS = 10_000;

/** What the replicator's checkpoint holds. */
export interface Standing {
  readonly source: Position;
  /** The table's last millisecond, which shows whether the checkpoint still describes the table. */
  readonly last?: Tally;
}

/** The rows that meet every condition. */
type Removal = readonly Condition[];

export interface Start extends Standing {
  readonly removals?: readonly Removal[];
  /** So many messages must be written in the transaction that makes the removals. */
  readonly rewrites?: number;
}

export interface ResumeInput {
  readonly context: NodeContext;
  readonly replica: Replica;
  readonly saved: Standing | undefined;
  /** The last window of the table. */
  readonly tail: readonly Tally[];
  readonly range: TimeRange | undefined;
  /** Reads the stored messages between two milliseconds, both inclusive. */
  readonly read: (from: number, to: number) => AsyncIterable<StreamBatch>;
}

export function positionOf(standing: Standing): Position {
  return { version: VERSION, value: standing, label: standing.source.label };
}

export function standingOf(position: Position): Standing {
  if (position.version === VERSION) return position.value as Standing;
  throw new RowlineError(
    'config',
    'NEWER_POSITION',
    'the checkpoint was saved by a newer timebase-replicator',
  );
}

export function rowsAt(operator: '<' | '>=', millis: number): Removal {
  const column = { name: TIME_COLUMN, type: { kind: 'timestamp' } } as const;
  return [{ column, operator, value: instantText(millis).slice(0, -1) }];
}

/** Where to go on from, if no row may be lost from the table. It reports how the two have come to differ. */
export async function resumeKeeping(input: ResumeInput): Promise<Start> {
  const { context, replica, saved, tail, range } = input;
  const last = tail.at(-1);
  const isCurrent = describes(saved, last);
  if (!last) return isCurrent ? saved : { source: positionAt(undefined) };
  const [lastMillis, lastRows] = last;
  const { removedAt, missedAt, lastCount } = await compareStored(input, tail, lastMillis + 1);
  const warn = (change: string, message: string): void => context.log.warn({ change }, message);
  if (removedAt !== undefined) {
    warn('erased', `the table has rows from ${instantText(removedAt)} on whose messages were deleted`);
  }
  if (missedAt !== undefined && missedAt < lastMillis - (isCurrent ? DEFAULT_LOOKBACK_MS : 0)) {
    warn(
      'late',
      `a message was written behind the cursor, at ${instantText(missedAt)}, and is not in the table`,
    );
  }
  if (isCurrent) return saved;
  if (!range) warn('cleared', 'the stream was cleared: it holds no messages');
  const isWhole = lastCount === lastRows;
  if (lastCount < lastRows || (isWhole && (await replica.hasRetiredValues(context, lastMillis)))) {
    return { source: positionAt(range && Math.min(lastMillis, range.to) + 1), last };
  }
  return { source: positionAt(lastMillis), removals: [rowsAt('>=', lastMillis)], rewrites: lastCount };
}

/**
 * Where to go on from, and what to delete, so that the table comes to match the stream again. `suspect` is
 * a time from which the two are known to differ.
 */
export async function resumeMirroring(input: ResumeInput, suspect: number): Promise<Start> {
  const { context, replica, saved, tail, range } = input;
  const last = tail.at(-1);
  const isCurrent = describes(saved, last) && suspect === Number.POSITIVE_INFINITY;
  if (!last) return isCurrent ? saved : { source: positionAt(undefined) };
  const everything = { source: positionAt(undefined), removals: [[]] };
  if (!range || suspect <= range.from || last[0] < range.from) return everything;

  const removals = (await replica.hasRowsBefore(context, range.from)) ? [rowsAt('<', range.from)] : [];
  const newest = await compareStored(input, tail, last[0] + 1);
  // Messages that the table lacks in its very last millisecond are simply still to be read.
  let from = Math.min(suspect, differsAt({ ...newest, missedAt: before(newest.missedAt, last[0]) }));
  if (from === Number.POSITIVE_INFINITY && isCurrent) return { ...saved, removals };
  if (from > last[0]) from = last[0];
  else {
    // Goes back until a whole window before the difference matches.
    for (let earlier = from; earlier !== Number.POSITIVE_INFINITY; ) {
      from = earlier;
      const window = await replica.tail(context, WINDOW_ROWS, from);
      if ((window.at(-1)?.[0] ?? Number.NEGATIVE_INFINITY) < range.from) return everything;
      earlier = differsAt(await compareStored(input, window, from));
    }
  }
  const rewrites = from === last[0] ? newest.lastCount : 0;
  const [remaining] = await replica.tail(context, 1, from);
  return { source: positionAt(from), last: remaining, removals: [...removals, rowsAt('>=', from)], rewrites };
}

function describes(saved: Standing | undefined, last: Tally | undefined): saved is Standing {
  return saved !== undefined && saved.last?.[0] === last?.[0] && saved.last?.[1] === last?.[1];
}

/** Leaves out the rows from before the start of the stream, which a purge accounts for. */
async function compareStored(
  { range, read }: ResumeInput,
  tail: readonly Tally[],
  end: number,
): Promise<Comparison> {
  const stored = tail.filter(([millis]) => range && millis >= range.from);
  return stored[0] ? compare(stored, read(stored[0][0], end - 1)) : { lastCount: 0 };
}

function differsAt({ removedAt, missedAt }: Comparison): number {
  return Math.min(removedAt ?? Number.POSITIVE_INFINITY, missedAt ?? Number.POSITIVE_INFINITY);
}

function before(millis: number | undefined, end: number): number | undefined {
  return millis !== undefined && millis < end ? millis : undefined;
}
