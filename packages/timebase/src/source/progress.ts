import { type Position, RowlineError } from '@rowline/core';
import type { TimeRange } from '../client/client';
import type { Frame } from '../client/frames';
import { type Change, instantText } from './changes';

const VERSION = 1;
const NEVER = Number.NEGATIVE_INFINITY;
const LAST_NANO = 999_999;
const NOT_REPLAYING = -1;
/** A late message holds the position back for this long, or up to twice as long. */
const LAG_MEMORY_MS = 60_000;

/** What a position holds. Times are milliseconds since 1970. */
interface Saved {
  /** Where the next cursor starts. */
  readonly from?: number;
  /** The time of the newest message read. */
  readonly newest?: number;
  /** Where the stream began when last seen. */
  readonly first?: number;
  /** The symbols whose marks are at or after `from`. */
  readonly symbols?: readonly string[];
  /** For each of them in turn: its milliseconds past `from`, its nanoseconds and its count. */
  readonly marks?: readonly number[];
}

/** The time of a symbol's last message, and how many of its messages have that very time. */
interface Mark {
  millis: number;
  nanos: number;
  count: number;
  /** How many of those a new cursor has yet to send again, until it is past them. */
  owed: number;
}

/** The position of a read that has had all messages before a millisecond and no others; or none at all. */
export function positionAt(millis: number | undefined): Position {
  return {
    version: VERSION,
    value: { from: millis },
    label: millis === undefined ? 'start' : instantText(millis),
  };
}

/**
 * Knows which messages one cursor has delivered. Messages with equal times come in a different order from
 * read to read, but never within a symbol, so a mark for each symbol tells exactly which ones to skip.
 */
export class Progress {
  /** Where the cursor must start. */
  from: number;
  newest: number;
  readonly #floor: number;
  readonly #lookbackMs: number;
  readonly #marks = new Map<string, Mark>();
  /** The oldest of each kind since they were last taken. */
  readonly #changes = new Map<Change['kind'], Change>();
  #first: number | undefined;
  /** The time of the last message that this cursor sent, and of the newest. */
  #last = NEVER;
  #reached = NEVER;
  #replayEnd: number | undefined;
  /** The oldest late message in this stretch of `LAG_MEMORY_MS`, and in the one before. */
  #lag = { now: Number.POSITIVE_INFINITY, before: Number.POSITIVE_INFINITY, since: performance.now() };

  constructor(position: Position | undefined, floor: number | undefined, lookbackMs: number) {
    if (position && position.version !== VERSION) {
      throw new RowlineError('fatal', 'NEWER_POSITION', 'the checkpoint was saved by a newer timebasesource');
    }
    const saved = (position?.value ?? {}) as Saved;
    this.#floor = floor ?? NEVER;
    this.#lookbackMs = lookbackMs;
    this.from = saved.from ?? this.#floor;
    this.newest = saved.newest ?? NEVER;
    this.#first = saved.first;
    this.#replayEnd = saved.newest;
    for (const [index, symbol] of saved.symbols?.entries() ?? []) {
      const [offset = 0, nanos = 0, count = 0] = saved.marks?.slice(index * 3, index * 3 + 3) ?? [];
      this.#marks.set(symbol, { millis: this.from + offset, nanos, count, owed: count });
    }
  }

  /** How far the stream's time range is known to reach, if it has one. */
  get knownEnd(): number | undefined {
    return this.#first === undefined ? undefined : (finite(this.newest) ?? this.#first);
  }

  /** Whether an earlier cursor delivered this message. If not, pass it to `record` once it is taken. */
  isRepeat({ symbol, millis, nanos }: Frame): boolean {
    if (this.#replayEnd === undefined) return false;
    const mark = this.#marks.get(symbol);
    this.#reached = Math.max(this.#reached, millis);
    if (this.#reached > this.#replayEnd) {
      for (const [name, each] of this.#marks) this.#endReplay(name, each);
      this.#replayEnd = undefined;
    }
    if (!mark || mark.owed === NOT_REPLAYING) return false;
    const order = millis - mark.millis || nanos - mark.nanos;
    if (order > 0 || this.#reached > mark.millis || (order === 0 && mark.owed === 0)) {
      this.#endReplay(symbol, mark);
      return false;
    }
    if (order === 0 && --mark.owed === 0) mark.owed = NOT_REPLAYING;
    return true;
  }

  record({ symbol, millis, nanos }: Frame): void {
    const mark = this.#marks.get(symbol);
    const order = mark ? millis - mark.millis || nanos - mark.nanos : 1;
    // The server takes an older message of a symbol only by dropping that symbol's later ones.
    if (order < 0) this.#note({ kind: 'erased', millis, symbol });
    else if (millis < this.newest) this.#note({ kind: 'late', millis });
    if (mark) {
      mark.count = order === 0 ? mark.count + 1 : 1;
      mark.millis = millis;
      mark.nanos = nanos;
    } else this.#marks.set(symbol, { millis, nanos, count: 1, owed: NOT_REPLAYING });
    this.#last = millis;
    if (millis > this.newest) this.newest = millis;
    else if (millis < this.newest && millis < this.#lag.now) this.#lag.now = millis;
  }

  /**
   * Compares with a time range that was fetched after the last message arrived. `true` means that `from`
   * has moved back, so an open cursor would miss what is written next.
   */
  compare(range: TimeRange | undefined, hasCursor: boolean): boolean {
    const first = this.#first;
    this.#first = range?.from;
    if (!range) {
      if (first !== undefined) this.#note({ kind: 'cleared' });
      // A stream that never had a range may be transient, and its open cursor is all that there is.
      return (first !== undefined || !hasCursor) && this.#startOver();
    }
    if (first !== undefined && range.from !== first) {
      this.#note({ kind: range.from > first ? 'purged' : 'late', millis: range.from });
    }
    if (range.to >= this.newest) return false;
    this.#note({ kind: 'truncated', millis: range.to });
    const missesEnd = range.to < this.from;
    // It ends before it used to begin, so all that it holds is new.
    if (range.to < (first ?? NEVER) && (missesEnd || !hasCursor)) return this.#startOver();
    this.#cutBack(range.to);
    if (missesEnd) this.from = Math.max(this.#floor, range.to + 1);
    return missesEnd;
  }

  takeChanges(): Change[] {
    const changes = [...this.#changes.values()];
    this.#changes.clear();
    return changes;
  }

  get hasChanges(): boolean {
    return this.#changes.size > 0;
  }

  position(): Position {
    if (performance.now() - this.#lag.since > LAG_MEMORY_MS) {
      this.#lag = { now: Number.POSITIVE_INFINITY, before: this.#lag.now, since: performance.now() };
    }
    // The next cursor must start early enough for the symbols whose writers lag behind the others.
    const slowest = Math.min(this.newest, this.#lag.now, this.#lag.before);
    const from = Math.max(this.from, Math.min(this.#last, slowest - this.#lookbackMs));
    const symbols: string[] = [];
    const marks: number[] = [];
    for (const [symbol, { millis, nanos, count }] of this.#marks) {
      if (millis < from) continue;
      symbols.push(symbol);
      marks.push(millis - from, nanos, count);
    }
    const value: Saved = {
      from: finite(from),
      newest: finite(this.newest),
      first: this.#first,
      symbols,
      marks,
    };
    return { ...positionAt(value.newest), value };
  }

  #endReplay(symbol: string, mark: Mark): void {
    if (mark.owed > 0) {
      if (mark.millis >= (this.#first ?? NEVER)) this.#note({ kind: 'erased', millis: mark.millis, symbol });
      mark.count -= mark.owed;
    }
    mark.owed = NOT_REPLAYING;
  }

  /** Counts all up to the end of a millisecond as read, and nothing after it. */
  #cutBack(millis: number): void {
    for (const mark of this.#marks.values()) {
      if (mark.millis <= millis) continue;
      Object.assign(mark, { millis, nanos: LAST_NANO, count: 0, owed: Math.min(mark.owed, 0) });
    }
    this.newest = millis;
  }

  #startOver(): true {
    this.#marks.clear();
    this.from = this.#floor;
    this.newest = NEVER;
    this.#last = NEVER;
    return true;
  }

  #note(change: Change): void {
    const known = this.#changes.get(change.kind);
    if (known && 'millis' in known && 'millis' in change && known.millis <= change.millis) return;
    this.#changes.set(change.kind, change);
  }
}

export function finite(millis: number): number | undefined {
  return Number.isFinite(millis) ? millis : undefined;
}
