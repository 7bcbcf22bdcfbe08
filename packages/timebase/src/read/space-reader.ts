import type { Cursor } from '../client/cursor';
import type { Frame } from '../client/frames';
import { compareInstants, finite, type Instant, NEVER } from '../position/marks';
import type { SpaceProgress } from '../position/space-progress';
import { CursorFilter, type Filtered } from './cursor-filter';
import { findHeads } from './heads';
import type { FrameSource } from './merge';
import type { StreamAccess } from './stream-access';
import { UnreadFinder } from './unread';

/** Sweeps are this many poll intervals apart, and further if they would take over a fiftieth of the time. */
const SWEEP = { intervals: 5, restFactor: 50 };
/** Checks for gaps are this far apart, or this many times what the last one took, unless so many messages wait. */
const CHECK = { restMs: 100, restFactor: 3, mostFrames: 20_000 };
/** After this many full checks in a row, a new cursor is cheaper, since what is stored by then needs none. */
const MOST_FULL_CHECKS = 5;

export interface SpaceReadOptions {
  /** Milliseconds since 1970, both inclusive. */
  readonly floor: number;
  readonly to?: number;
  readonly live: boolean;
  readonly pollIntervalMs: number;
  /** Read all spaces as one, and ignore what is written behind the cursor. */
  readonly snapshot?: boolean;
}

/**
 * Yields each unread message of one space once. What it yields must be recorded before it is asked for more.
 *
 * One main cursor brings nearly all messages. It misses those that are written before its start, or into a storage
 * file that it has left. Other cursors fetch these. A check looks for them before a later message of their symbol
 * moves the mark past them, and a periodic sweep covers the symbols that have had no later message.
 */
export class SpaceReader implements FrameSource {
  readonly space: SpaceProgress;
  isCaughtUp = false;
  /** It is waiting for the main cursor, and not searching with another. */
  isWaiting = false;
  readonly #access: StreamAccess;
  readonly #options: SpaceReadOptions;
  /** Where the main cursor starts. */
  #from: number;
  /** It is made as the main cursor opens. */
  #filter!: CursorFilter;
  readonly #finder: UnreadFinder;
  #checkDueAt = NEVER;
  #fullChecks = 0;

  constructor(access: StreamAccess, space: SpaceProgress, options: SpaceReadOptions) {
    this.space = space;
    this.#access = access;
    this.#options = options;
    this.#from = Math.max(options.floor, space.from);
    this.#finder = new UnreadFinder(access, space, options.floor);
  }

  /** The space has messages that the main cursor should have sent by now. */
  get isBehind(): boolean {
    const { last = NEVER, newest } = this.space;
    return last > newest && last >= this.#from;
  }

  async *frames(): AsyncGenerator<Frame[], void> {
    const { live, floor } = this.#options;
    for (let hasBacklog = this.isBehind; ; hasBacklog = true) {
      const cursor = await this.#open(hasBacklog);
      try {
        yield* live ? this.#follow(cursor) : this.#readToEnd(cursor);
      } finally {
        await cursor.close();
      }
      if (!live) return;
      this.#from = Math.max(floor, this.space.from);
    }
  }

  async #open(hasBacklog: boolean): Promise<Cursor> {
    const { client, stream, signal } = this.#access;
    const { floor, to, live, snapshot } = this.#options;
    const { name } = this.space;
    const from = this.#from;
    const heads = hasBacklog && !snapshot ? await findHeads(this.#access, name, from) : new Map();
    this.#filter = new CursorFilter(this.space, { from, floor, heads });
    this.#fullChecks = 0;
    return client.openCursor(stream, {
      space: snapshot ? undefined : name,
      from: finite(from),
      to,
      live,
      signal,
    });
  }

  async *#readToEnd(cursor: Cursor): AsyncGenerator<Frame[], void> {
    for (let frames = await cursor.read(); frames; frames = await cursor.read()) {
      yield* this.#accept(await this.#gather(cursor, frames));
    }
    if (!this.#options.snapshot && this.#from > this.#options.floor) yield* this.#sweep(this.#from - 1);
  }

  /** Ends once the checks cannot keep up with the writers. */
  async *#follow(cursor: Cursor): AsyncGenerator<Frame[], void> {
    const { last = NEVER } = this.space;
    while (last >= this.#from && this.#filter.reached < last) {
      yield* this.#accept(await this.#receive(cursor, this.#options.pollIntervalMs));
    }
    this.isCaughtUp = true;
    yield [];
    for (;;) {
      const sweepMs = yield* this.#sweepAlongside(cursor);
      const restMs = Math.max(SWEEP.intervals * this.#options.pollIntervalMs, SWEEP.restFactor * sweepMs);
      const dueAt = performance.now() + restMs;
      while (performance.now() < dueAt) {
        yield* this.#accept(await this.#receive(cursor, dueAt - performance.now()));
        // A space with no time range may be transient, and would lose messages between two cursors.
        if (this.#fullChecks >= MOST_FULL_CHECKS && this.space.first !== undefined) return;
      }
    }
  }

  /** Sweeps without holding up the main cursor. Gives how long the searches took that found nothing. */
  async *#sweepAlongside(cursor: Cursor): AsyncGenerator<Frame[], number> {
    let sweepMs = 0;
    let startedAt = performance.now();
    for await (const frames of this.#sweep(Math.max(this.space.newest, this.#from - 1))) {
      if (frames.length > 0) yield frames;
      else {
        sweepMs += performance.now() - startedAt;
        yield* this.#accept(await this.#receive(cursor, 0));
      }
      startedAt = performance.now();
    }
    return sweepMs;
  }

  /** The unread messages of all symbols up to a millisecond. It yields no messages only between two searches. */
  async *#sweep(millis: number): AsyncGenerator<Frame[], void> {
    if (millis < (this.space.first ?? Number.POSITIVE_INFINITY)) return;
    const { client, stream, signal } = this.#access;
    const end = { millis, nanos: Number.POSITIVE_INFINITY };
    const symbols = await client.listSymbols(stream, signal);
    for await (const found of this.#finder.find(new Map(symbols.map((symbol) => [symbol, end])))) {
      yield* this.#readUnread(new Map([...found].map(([symbol, unread]) => [symbol, unread.end])));
      for (const symbol of found.keys()) this.#filter.markMoved(symbol);
      yield [];
    }
  }

  async #receive(cursor: Cursor, waitMs: number): Promise<Frame[]> {
    this.isWaiting = true;
    const frames = (await cursor.read(waitMs)) ?? [];
    this.isWaiting = false;
    return frames.length > 0 ? this.#gather(cursor, frames) : frames;
  }

  /** Adds the messages that come until the next check is due, so that it covers them all. */
  async #gather(cursor: Cursor, first: Frame[]): Promise<Frame[]> {
    let frames = first;
    while (frames.length < CHECK.mostFrames && performance.now() < this.#checkDueAt) {
      const more = await cursor.read(this.#checkDueAt - performance.now());
      if (!more) break;
      frames = frames.concat(more);
    }
    return frames;
  }

  /** The unread ones of the main cursor's messages, after any that it skipped. */
  async *#accept(frames: readonly Frame[]): AsyncGenerator<Frame[], void> {
    const filtered = this.#filter.filter(frames);
    const gaps = await this.#findGaps(filtered);
    yield* this.#readUnread(gaps);
    const wasRead = (frame: Frame): boolean => compareInstants(frame, gaps.get(frame.symbol) ?? frame) < 0;
    yield gaps.size === 0 ? filtered.unread : filtered.unread.filter((frame) => !wasRead(frame));
  }

  /** The doubtful symbols that have more messages stored than the cursor sent, each with the last that it sent. */
  async #findGaps({ unread, doubtful }: Filtered): Promise<Map<string, Instant>> {
    const gaps = new Map<string, Instant>();
    if (doubtful.size === 0 || this.#options.snapshot) return gaps;
    const startedAt = performance.now();
    const frames = unread.filter(({ symbol }) => doubtful.has(symbol));
    const ends = new Map<string, Instant>(frames.map((frame) => [frame.symbol, frame]));
    const sent = new Map<string, number>();
    for (const frame of frames) {
      if (compareInstants(frame, ends.get(frame.symbol) as Instant) === 0) continue;
      sent.set(frame.symbol, (sent.get(frame.symbol) ?? 0) + 1);
    }
    for await (const found of this.#finder.find(ends)) {
      for (const [symbol, { count }] of found) {
        if (count > (sent.get(symbol) ?? 0)) gaps.set(symbol, ends.get(symbol) as Instant);
      }
    }
    const now = performance.now();
    this.#checkDueAt = now + Math.max(CHECK.restMs, CHECK.restFactor * (now - startedAt));
    this.#fullChecks = frames.length >= CHECK.mostFrames ? this.#fullChecks + 1 : 0;
    return gaps;
  }

  async *#readUnread(ends: ReadonlyMap<string, Instant>): AsyncGenerator<Frame[], void> {
    for await (const frames of this.#finder.read(ends)) {
      if (frames.length > 0) yield frames;
    }
  }
}
