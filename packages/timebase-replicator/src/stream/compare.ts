import type { NodeContext, Position } from '@rowline/core';
import { type Frame, framesReadBy, type StreamAccess, type Stretch } from '@rowline/timebase';
import type { DeadLetters } from '../table/dead-letters';
import type { Replica } from '../table/replica';

/** A stream, and the two tables that its messages go to. */
export interface Replication {
  readonly context: NodeContext;
  readonly access: StreamAccess;
  readonly replica: Replica;
  readonly deadLetters: DeadLetters;
}

/** What one symbol has in one millisecond. */
interface Group {
  readonly symbol: string;
  readonly millis: number;
  rows: number;
  deadLetters: number;
  messages: number;
}

export interface Comparison {
  /** The first millisecond in which the table has rows that the stream has no messages for. */
  readonly removedAt: number;
  /** The first in which the position has had messages that are neither rows nor dead letters. */
  readonly missedAt: number;
  /** The groups that have some of their rows, but not all. */
  readonly incomplete: readonly Group[];
  /** The missed messages. With `whole`, also the other messages of the incomplete groups. */
  missing(whole: boolean): AsyncGenerator<Frame[], void>;
}

/** Stands for a time that there is none of, so that the earlier of two is their minimum. */
export const NONE: number = Number.POSITIVE_INFINITY;

const keyOf = (symbol: string, millis: number): string => `${millis} ${symbol}`;
const held = ({ rows, deadLetters }: Group): number => rows + deadLetters;

/** Compares a stretch of the table with the messages that a position has had, by their count in each group. */
export async function compare(
  replication: Replication,
  position: Position,
  stretch: Stretch,
): Promise<Comparison> {
  const groups = await storedGroups(replication, stretch);
  const read = (): AsyncGenerator<Frame[], void> => framesReadBy(replication.access, position, stretch);
  let missedAt = NONE;
  for await (const frames of read()) {
    for (const { symbol, millis } of frames) {
      const group = groups.get(keyOf(symbol, millis));
      if (!group || ++group.messages > held(group)) missedAt = Math.min(missedAt, millis);
    }
  }
  const all = [...groups.values()];
  return {
    removedAt: all.reduce((first, it) => (it.rows > it.messages ? Math.min(first, it.millis) : first), NONE),
    missedAt,
    incomplete: all.filter((group) => group.rows > 0 && group.messages > held(group)),
    async *missing(whole) {
      const seen = new Map<Group, number>();
      const isMissing = ({ symbol, millis }: Frame): boolean => {
        const group = groups.get(keyOf(symbol, millis));
        if (!group) return true;
        const place = (seen.get(group) ?? 0) + 1;
        seen.set(group, place);
        return (whole ? group.messages : place) > held(group);
      };
      for await (const frames of read()) yield frames.filter(isMissing);
    },
  };
}

async function storedGroups(
  { context, replica, deadLetters }: Replication,
  stretch: Stretch,
): Promise<Map<string, Group>> {
  const groups = new Map<string, Group>();
  const groupOf = (symbol: string, millis: number): Group => {
    const key = keyOf(symbol, millis);
    const group = groups.get(key) ?? { symbol, millis, rows: 0, deadLetters: 0, messages: 0 };
    groups.set(key, group);
    return group;
  };
  for (const [symbol, millis, count] of await replica.counts(context, stretch)) {
    groupOf(symbol, millis).rows += count;
  }
  for (const [symbol, millis, count] of await deadLetters.counts(context, stretch)) {
    groupOf(symbol, millis).deadLetters += count;
  }
  return groups;
}
