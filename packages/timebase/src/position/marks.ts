/** Earlier than every message. */
export const NEVER: number = Number.NEGATIVE_INFINITY;
const LAST_NANO = 999_999;
/** Pages are merged if they have at most this many marks, or once there are this many pages. */
const MERGE = { marks: 256, pages: 16 };

export interface Instant {
  /** Whole milliseconds since 1970. */
  readonly millis: number;
  readonly nanos: number;
}

/**
 * How far a symbol has been read in one space: all its messages before an instant, and `count` of those at it.
 * Within a space, a symbol's messages keep their order from read to read, so this is exact.
 */
export interface Mark extends Instant {
  readonly count: number;
}

export type SavedMark = readonly [symbol: string, millis: number, nanos: number, count: number];

/** A mark that follows the messages of a symbol. */
export class MovingMark implements Mark {
  millis: number = NEVER;
  nanos = 0;
  count = 0;

  moveTo({ millis, nanos }: Instant): void {
    this.count = millis === this.millis && nanos === this.nanos ? this.count + 1 : 1;
    this.millis = millis;
    this.nanos = nanos;
  }
}

export function compareInstants(left: Instant, right: Instant): number {
  return left.millis - right.millis || left.nanos - right.nanos;
}

export function compareMarks(left: Mark, right: Mark): number {
  return compareInstants(left, right) || left.count - right.count;
}

/** The mark of a symbol that has been read to the end of a millisecond. */
export function markAfter(symbol: string, millis: number): SavedMark {
  return [symbol, millis, LAST_NANO + 1, 0];
}

/** The mark, unless it is past the end of that millisecond. */
export function markUpTo(mark: SavedMark, millis: number): SavedMark {
  return mark[1] <= millis ? mark : markAfter(mark[0], millis);
}

export function finite(millis: number): number | undefined {
  return Number.isFinite(millis) ? millis : undefined;
}

/**
 * The marks of a space. Each save adds a page of the marks that moved, which overrides the pages before it.
 * Pages of a like size are merged, so a save costs little however many symbols are quiet.
 */
export class Marks {
  readonly #marks = new Map<string, MovingMark>();
  readonly #moved = new Set<string>();
  readonly #pages: (readonly SavedMark[])[] = [];

  /** Of several marks of one symbol, the last counts. */
  constructor(saved: Iterable<SavedMark> = []) {
    for (const [symbol, millis, nanos, count] of saved) {
      Object.assign(this.edit(symbol), { millis, nanos, count });
    }
  }

  get(symbol: string): Mark | undefined {
    return this.#marks.get(symbol);
  }

  /** The mark of a symbol, for the caller to move at once. */
  edit(symbol: string): MovingMark {
    this.#moved.add(symbol);
    const known = this.#marks.get(symbol);
    if (known) return known;
    const mark = new MovingMark();
    this.#marks.set(symbol, mark);
    return mark;
  }

  all(): SavedMark[] {
    return this.#saved(this.#marks.keys());
  }

  pages(): (readonly SavedMark[])[] {
    const moved = this.#moved;
    const largest = this.#pages.length >= MERGE.pages ? Number.MAX_SAFE_INTEGER : MERGE.marks;
    while ((this.#pages.at(-1)?.length ?? Number.POSITIVE_INFINITY) <= Math.min(largest, 2 * moved.size)) {
      for (const [symbol] of this.#pages.pop() ?? []) moved.add(symbol);
    }
    if (moved.size > 0) this.#pages.push(this.#saved(moved));
    moved.clear();
    return [...this.#pages];
  }

  #saved(symbols: Iterable<string>): SavedMark[] {
    return Array.from(symbols, (symbol) => {
      const { millis, nanos, count } = this.#marks.get(symbol) as Mark;
      return [symbol, millis, nanos, count];
    });
  }
}
