import type { Config } from './config';

const IDLE_TIMEOUT_MS = 30_000;

/** Something that holds one connection to the database. */
interface Connected {
  /** `false` once its connection is gone for good. */
  readonly isOpen?: boolean;
  close(): Promise<void>;
}

/** A claim on the pool that connects when it is used. Between uses the pool may close its connection. */
export interface Seat<Held> {
  /** One call at a time, and none to another seat from within it. */
  use<Result>(task: (held: Held) => Promise<Result>): Promise<Result>;
  /** What it holds now, if anything. */
  peek(): Held | undefined;
  close(): Promise<void>;
}

/**
 * Bounds the connections of all streams together. A sink's connection is set up for one table, so streams
 * cannot share it: when the pool is full, the one that has been idle longest is closed to make room.
 */
export class Pool {
  readonly #limits: Config['pool'];
  /** How to close each idle connection, oldest first. */
  readonly #idle = new Set<() => Promise<void>>();
  readonly #waiting: (() => void)[] = [];
  #size = 0;

  constructor(limits: Config['pool']) {
    this.#limits = limits;
  }

  seat<Held extends Connected>(connect: () => Promise<Held>): Seat<Held> {
    let held: Held | undefined;
    let timer: NodeJS.Timeout | undefined;
    const wake = (): void => {
      clearTimeout(timer);
      this.#idle.delete(close);
    };
    const close = async (): Promise<void> => {
      const closing = held;
      if (!closing) return;
      held = undefined;
      wake();
      await closing.close().catch(() => {});
      this.#release();
    };
    const open = async (): Promise<Held> => {
      await this.#acquire();
      return connect().catch((error: unknown) => {
        this.#release();
        throw error;
      });
    };
    const use: Seat<Held>['use'] = async (task) => {
      wake();
      held ??= await open();
      try {
        return await task(held);
      } finally {
        if (held?.isOpen === false || this.#waiting.length > 0) await close();
        else if (held) {
          this.#idle.add(close);
          timer = setTimeout(
            () => this.#idle.size > this.#limits.minIdle && close(),
            IDLE_TIMEOUT_MS,
          ).unref();
        }
      }
    };
    return { use, peek: () => held, close };
  }

  /** Runs one task on a connection of its own. */
  async once<Held extends Connected, Result>(
    connect: () => Promise<Held>,
    task: (held: Held) => Promise<Result>,
  ): Promise<Result> {
    const seat = this.seat(connect);
    return seat.use(task).finally(seat.close);
  }

  async #acquire(): Promise<void> {
    if (this.#size < this.#limits.maxSize) {
      this.#size++;
      return;
    }
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      const [closeOldest] = this.#idle;
      void closeOldest?.();
    });
  }

  #release(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#size--;
  }
}
