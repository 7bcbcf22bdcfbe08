import type { Frame } from '../client/frames';
import { fitsXml } from '../client/xml';
import {
  compareInstants,
  compareMarks,
  finite,
  type Instant,
  type Marks,
  MovingMark,
  NEVER,
} from '../position/marks';
import type { SpaceProgress } from '../position/space-progress';
import { type StreamAccess, storedFrames } from './stream-access';

const GROUP_SYMBOLS = 1000;
/** A group is split once its cursor has sent this many messages that are not wanted, or as many for each symbol. */
const WASTE = { least: 10_000, perSymbol: 200 };
/** Marks share a cursor if their ages are within this factor of each other, or below this many milliseconds. */
const AGE_CLASS = { factor: 8, youngestMs: 64 };

/** For each symbol, the instant before which its messages are wanted. */
export type Ends = ReadonlyMap<string, Instant>;

export interface Unread {
  readonly count: number;
  /** Just after the last of them. */
  readonly end: Instant;
}

/** Tells, for the messages of one stored cursor in turn, whether they lie past the marks. */
export function unreadTest(marks: Marks): (frame: Frame) => boolean {
  const sent = new Map<string, MovingMark>();
  return (frame) => {
    const mark = marks.get(frame.symbol);
    if (!mark) return true;
    const place = sent.get(frame.symbol) ?? new MovingMark();
    sent.set(frame.symbol, place);
    place.moveTo(frame);
    return compareMarks(place, mark) > 0;
  };
}

/**
 * Finds and reads the stored messages of a space that lie past their symbols' marks.
 *
 * A cursor never returns to a storage file that it has left, so it can skip what is written while it runs.
 * But once a message has been seen, all earlier ones of its symbol are stored, and a later cursor sends them
 * all. Messages are therefore found by one cursor and read by the next.
 */
export class UnreadFinder {
  readonly #access: StreamAccess;
  readonly #space: SpaceProgress;
  readonly #floor: number;

  constructor(access: StreamAccess, space: SpaceProgress, floor: number) {
    this.#access = access;
    this.#space = space;
    this.#floor = floor;
  }

  /** Yields after each cursor, with the symbols that it found unread messages of. */
  async *find(ends: Ends): AsyncGenerator<Map<string, Unread>, void> {
    const groups = this.#groups(ends);
    for (let group = groups.pop(); group; group = groups.pop()) {
      const found = await this.#search(group);
      if (!found) groups.push(...slices([...group], Math.ceil(group.size / 2)));
      yield found ?? new Map();
    }
  }

  /** The unread messages before ends that an earlier cursor has seen. */
  async *read(ends: Ends): AsyncGenerator<Frame[], void> {
    for (const group of this.#groups(ends)) {
      const isUnread = unreadTest(this.#space.marks);
      for await (const frames of this.#select(group)) {
        yield frames.filter((frame) => isBeforeEnd(frame, group) && isUnread(frame));
      }
    }
  }

  /** `undefined` if the marks of the group are too far apart to share a cursor. */
  async #search(group: Ends): Promise<Map<string, Unread> | undefined> {
    const isUnread = unreadTest(this.#space.marks);
    const found = new Map<string, Unread>();
    let wasteLeft = Math.max(WASTE.least, WASTE.perSymbol * group.size);
    for await (const frames of this.#select(group)) {
      for (const frame of frames) {
        const { symbol, millis, nanos } = frame;
        if (isBeforeEnd(frame, group) && isUnread(frame)) {
          found.set(symbol, {
            count: (found.get(symbol)?.count ?? 0) + 1,
            end: { millis, nanos: nanos + 1 },
          });
        } else wasteLeft--;
      }
      if (wasteLeft < 0 && group.size > 1) return undefined;
    }
    return found;
  }

  #select(group: Ends): AsyncGenerator<Frame[], void> {
    const symbols = [...group.keys()];
    return storedFrames(this.#access, {
      space: this.#space.name,
      symbols: symbols.every(fitsXml) ? symbols : undefined,
      from: finite(Math.min(...symbols.map((symbol) => this.#startOf(symbol)))),
      to: Math.max(...Array.from(group.values(), ({ millis }) => millis)),
    });
  }

  /** A cursor starts at the oldest mark of its group, so marks of a like age go together. */
  #groups(ends: Ends): Ends[] {
    const classes = new Map<number, [string, Instant][]>();
    const entries = [...ends].sort(([left], [right]) => this.#startOf(left) - this.#startOf(right) || 0);
    for (const [symbol, end] of entries) {
      const ageMs = end.millis - this.#startOf(symbol);
      if (ageMs < 0) continue;
      const ageClass = Math.ceil(
        Math.log(Math.max(1, ageMs / AGE_CLASS.youngestMs)) / Math.log(AGE_CLASS.factor),
      );
      const members = classes.get(ageClass) ?? [];
      members.push([symbol, end]);
      classes.set(ageClass, members);
    }
    return [...classes.values()].flatMap((members) => slices(members, GROUP_SYMBOLS));
  }

  #startOf(symbol: string): number {
    return Math.max(this.#floor, this.#space.marks.get(symbol)?.millis ?? NEVER);
  }
}

function isBeforeEnd(frame: Frame, ends: Ends): boolean {
  const end = ends.get(frame.symbol);
  return end !== undefined && compareInstants(frame, end) < 0;
}

function slices(entries: readonly [string, Instant][], size: number): Ends[] {
  const count = Math.ceil(entries.length / size);
  return Array.from(
    { length: count },
    (_, index) => new Map(entries.slice(index * size, (index + 1) * size)),
  );
}
