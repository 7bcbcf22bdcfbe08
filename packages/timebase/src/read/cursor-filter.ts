import type { Frame } from '../client/frames';
import { compareInstants, compareMarks, type Instant, MovingMark, NEVER } from '../position/marks';
import type { SpaceProgress } from '../position/space-progress';

/** What the cursor has sent of one symbol. */
class Sent extends MovingMark {
  /** All that follows is unread. */
  isPastMark = false;
  /** The messages up to this one were stored before the cursor opened, so it skips none of them. */
  readonly storedUntil: Instant;

  constructor(storedUntil: Instant = { millis: NEVER, nanos: 0 }) {
    super();
    this.storedUntil = storedUntil;
  }
}

export interface CursorStart {
  /** Where the cursor starts, and where the whole read does, in milliseconds since 1970. */
  readonly from: number;
  readonly floor: number;
  /** The last message of each symbol, as found before the cursor opened. */
  readonly heads: ReadonlyMap<string, Instant>;
}

export interface Filtered {
  readonly unread: Frame[];
  /** The symbols of which the cursor may have skipped messages before those in `unread`. */
  readonly doubtful: Set<string>;
}

/** Picks the unread messages out of what the main cursor of a space sends, and says where it may have left gaps. */
export class CursorFilter {
  /** The newest millisecond that the cursor has sent. */
  reached: number = NEVER;
  readonly #space: SpaceProgress;
  readonly #sent = new Map<string, Sent>();
  readonly #start: CursorStart;
  /** The marks whose messages the cursor has yet to send again, and the time by which it must have. */
  readonly #expected = new Map<string, number>();
  readonly #expectedBy: number;

  constructor(space: SpaceProgress, start: CursorStart) {
    this.#space = space;
    this.#start = start;
    this.#expectedBy = space.newest;
    const resentFrom = Math.max(start.from, space.first ?? NEVER);
    for (const [symbol, millis, , count] of space.marks.all()) {
      if (millis >= resentFrom && count > 0) this.#expected.set(symbol, millis);
    }
  }

  filter(frames: readonly Frame[]): Filtered {
    const unread: Frame[] = [];
    const doubtful = new Set<string>();
    const rewritten = new Set<string>();
    for (const frame of frames) {
      const sent = this.#sentOf(frame.symbol);
      if (compareInstants(frame, sent) < 0) {
        // A writer has replaced the symbol's later messages, so its mark no longer counts.
        sent.isPastMark = true;
        rewritten.add(frame.symbol);
      }
      const mayFollowGap = this.#mayFollowGap(sent, frame);
      sent.moveTo(frame);
      if (frame.millis > this.reached) this.reached = frame.millis;
      if (!sent.isPastMark && !this.#passesMark(sent, frame.symbol)) continue;
      unread.push(frame);
      if (mayFollowGap) doubtful.add(frame.symbol);
    }
    for (const symbol of rewritten) doubtful.delete(symbol);
    if (this.reached > this.#expectedBy) this.#noteErased();
    return { unread, doubtful };
  }

  /** Another cursor has moved the symbol's mark, perhaps past messages that this one is still to send. */
  markMoved(symbol: string): void {
    this.#sentOf(symbol).isPastMark = false;
    this.#expected.delete(symbol);
  }

  /** Whether the cursor may have skipped a message of the symbol just before this one. */
  #mayFollowGap(sent: Sent, frame: Frame): boolean {
    if (compareInstants(frame, sent.storedUntil) > 0) return true;
    if (sent.count > 0) return false;
    const { floor, from } = this.#start;
    return Math.max(floor, this.#space.marks.get(frame.symbol)?.millis ?? NEVER) < from;
  }

  #passesMark(sent: Sent, symbol: string): boolean {
    const mark = this.#space.marks.get(symbol);
    const order = mark ? compareMarks(sent, mark) : 1;
    if (order === 0) this.#expected.delete(symbol);
    sent.isPastMark = order > 0;
    return sent.isPastMark;
  }

  #noteErased(): void {
    for (const [symbol, millis] of this.#expected) this.#space.noteErased(symbol, millis);
    this.#expected.clear();
  }

  #sentOf(symbol: string): Sent {
    const known = this.#sent.get(symbol);
    if (known) return known;
    const sent = new Sent(this.#start.heads.get(symbol));
    this.#sent.set(symbol, sent);
    return sent;
  }
}
