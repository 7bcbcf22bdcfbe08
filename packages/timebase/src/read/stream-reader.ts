import { setMaxListeners } from 'node:events';
import { sleep } from '@rowline/core/internal';
import type { Frame } from '../client/frames';
import type { SpaceProgress } from '../position/space-progress';
import { type FrameSource, Merge } from './merge';
import { SpaceReader, type SpaceReadOptions } from './space-reader';
import type { StreamAccess } from './stream-access';

/** Each open cursor holds a thread of the server, so only so many spaces keep one. */
export const OPEN_SPACES = 16;
/** The other spaces are polled, with a rest of this many times what the last poll took. */
const POLL_REST = { factor: 10, longestMs: 60_000 };

/** The unread messages of all spaces of a stream. What it gives must be recorded before it is read again. */
export class StreamReader {
  readonly #stop = new AbortController();
  readonly #readers: readonly SpaceReader[];
  readonly #merge: Merge;
  readonly #unlink: () => void;

  constructor(outer: StreamAccess, spaces: Iterable<SpaceProgress>, options: SpaceReadOptions) {
    // On Node 20, a signal from AbortSignal.any is never freed while its parent lives.
    const abort = (): void => this.#stop.abort(outer.signal.reason);
    outer.signal.throwIfAborted();
    outer.signal.addEventListener('abort', abort);
    this.#unlink = () => outer.signal.removeEventListener('abort', abort);
    const access = { ...outer, signal: this.#stop.signal };
    setMaxListeners(0, access.signal);

    // An empty space is about to be written to, so it counts as the newest.
    const endOf = ({ last }: SpaceProgress): number => last ?? Number.MAX_SAFE_INTEGER;
    const oldestFirst = [...spaces].sort((left, right) => endOf(left) - endOf(right));
    this.#readers = oldestFirst.slice(-OPEN_SPACES).map((space) => new SpaceReader(access, space, options));
    const others = oldestFirst.slice(0, -OPEN_SPACES);
    const polled = others.length > 0 ? [new PolledSpaces(access, others, options)] : [];
    this.#merge = new Merge([...polled, ...this.#readers]);
  }

  /** A space has newer messages than those that were read. */
  get isBehind(): boolean {
    return this.#readers.some(({ isBehind }) => isBehind);
  }

  /** The spaces whose cursors are silent although they have messages to send. */
  silentSpaces(): SpaceProgress[] {
    return this.#readers.filter(({ isBehind, isWaiting }) => isBehind && isWaiting).map(({ space }) => space);
  }

  /** The messages that have arrived, none if `waitMs` passes first, or `undefined` after the last. */
  read(waitMs: number): Promise<Frame[] | undefined> {
    return this.#merge.read(waitMs);
  }

  async close(): Promise<void> {
    this.#unlink();
    this.#stop.abort();
    await this.#merge.close();
  }
}

/** Reads spaces one after another, again and again if the read is live. */
class PolledSpaces implements FrameSource {
  isCaughtUp = false;
  readonly #access: StreamAccess;
  readonly #spaces: readonly SpaceProgress[];
  readonly #options: SpaceReadOptions;

  constructor(access: StreamAccess, spaces: readonly SpaceProgress[], options: SpaceReadOptions) {
    this.#access = access;
    this.#spaces = spaces;
    this.#options = options;
  }

  async *frames(): AsyncGenerator<Frame[], void> {
    const { live, pollIntervalMs } = this.#options;
    for (;;) {
      const startedAt = performance.now();
      for (const space of this.#spaces) {
        yield* new SpaceReader(this.#access, space, { ...this.#options, live: false }).frames();
      }
      if (!live) return;
      const restMs = Math.min(POLL_REST.longestMs, POLL_REST.factor * (performance.now() - startedAt));
      this.isCaughtUp = true;
      yield [];
      await sleep(Math.max(pollIntervalMs, restMs), this.#access.signal);
    }
  }
}
