import type { Frame } from '../client/frames';
import { compareInstants } from '../position/marks';
import { Wakeup } from '../wakeup';

export interface FrameSource {
  /** It has yielded what was stored, so the others need not wait for it. */
  readonly isCaughtUp: boolean;
  frames(): AsyncGenerator<Frame[], void>;
}

/** One source, with the messages that it has yielded and that have not been handed on. */
class Input {
  readonly source: FrameSource;
  frames: Frame[] = [];
  next = 0;
  hasEnded = false;
  readonly #iterator: AsyncGenerator<Frame[], void>;
  #pull: Promise<void> | undefined;
  #failure: { readonly error: unknown } | undefined;

  constructor(source: FrameSource) {
    this.source = source;
    this.#iterator = source.frames();
  }

  get head(): Frame | undefined {
    return this.frames[this.next];
  }

  /** Its next message may be older than those of the others. */
  get isAwaited(): boolean {
    return !this.head && !this.hasEnded && !this.source.isCaughtUp;
  }

  /** Asks for more messages once all are handed on. Throws what the last request failed with. */
  refill(onDone: () => void): void {
    if (this.#failure) throw this.#failure.error;
    if (this.head || this.hasEnded || this.#pull) return;
    this.#pull = this.#receive().then(() => {
      this.#pull = undefined;
      onDone();
    });
  }

  async close(): Promise<void> {
    await this.#iterator.return();
  }

  async #receive(): Promise<void> {
    try {
      const { done, value } = await this.#iterator.next();
      this.hasEnded = done === true;
      this.frames = value ?? [];
      this.next = 0;
    } catch (error) {
      this.#failure = { error };
    }
  }
}

/** Reads several sources side by side. Their stored messages come in time order, and live ones as they arrive. */
export class Merge {
  readonly #inputs: readonly Input[];
  readonly #wakeup = new Wakeup();

  constructor(sources: readonly FrameSource[]) {
    this.#inputs = sources.map((source) => new Input(source));
  }

  /** The messages that have arrived, none if `waitMs` passes first, or `undefined` after the last. */
  async read(waitMs: number): Promise<Frame[] | undefined> {
    const deadline = performance.now() + waitMs;
    for (;;) {
      for (const input of this.#inputs) input.refill(this.#wakeup.wake);
      const frames = this.#take();
      if (frames.length > 0) return frames;
      if (this.#inputs.every(({ hasEnded }) => hasEnded)) return undefined;
      if (performance.now() >= deadline) return [];
      await this.#wakeup.wait(deadline - performance.now());
    }
  }

  /** Waits for the sources to end, so their signal must have aborted. */
  async close(): Promise<void> {
    await Promise.all(this.#inputs.map((input) => input.close()));
  }

  #take(): Frame[] {
    if (this.#inputs.some((input) => input.isAwaited)) return [];
    const filled = this.#inputs.filter((input) => input.head);
    if (filled.length <= 1) return filled[0]?.frames.splice(filled[0].next) ?? [];
    const frames: Frame[] = [];
    for (;;) {
      const oldest = filled.reduce(withOlderHead);
      frames.push(oldest.frames[oldest.next++] as Frame);
      if (!oldest.head) return frames;
    }
  }
}

function withOlderHead(left: Input, right: Input): Input {
  return compareInstants(right.head as Frame, left.head as Frame) < 0 ? right : left;
}
