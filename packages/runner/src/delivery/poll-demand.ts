import type { Pacer } from '@rowline/core';
import { sleep } from '@rowline/core/internal';

/** The wish that every part of a route poll now, and thoroughly. Times are those of `performance.now()`. */
export class PollDemand {
  #askedAt = 0;
  /** For each part, when the last thorough poll began whose rows are all committed. */
  readonly #coveredAt = new Map<object, number>();
  readonly #pauses = new Set<AbortController>();

  ask(): number {
    this.#askedAt = performance.now();
    for (const pause of this.#pauses) pause.abort();
    return this.#askedAt;
  }

  isMet(askedAt: number): boolean {
    return this.#coveredAt.size > 0 && [...this.#coveredAt.values()].every((time) => time > askedAt);
  }

  /** For one read of a part. `untilCommitted` waits for the rows that the read has yielded. */
  pacer(part: object, signal: AbortSignal, untilCommitted: () => Promise<void>): Pacer {
    const coveredAt = (): number => this.#coveredAt.get(part) ?? 0;
    this.#coveredAt.set(part, coveredAt());
    let thoroughFrom: number | undefined;
    return {
      beginPoll: () => {
        thoroughFrom = this.#askedAt > coveredAt() ? performance.now() : undefined;
        return thoroughFrom !== undefined;
      },
      pause: async (ms) => {
        if (thoroughFrom !== undefined) {
          await untilCommitted();
          this.#coveredAt.set(part, thoroughFrom);
        }
        if (this.#askedAt <= coveredAt()) await this.#sleep(ms, signal);
        signal.throwIfAborted();
      },
    };
  }

  async #sleep(ms: number, signal: AbortSignal): Promise<void> {
    const pause = new AbortController();
    const end = (): void => pause.abort();
    this.#pauses.add(pause);
    signal.addEventListener('abort', end);
    if (!signal.aborted) await sleep(ms, pause.signal).catch(() => {});
    signal.removeEventListener('abort', end);
    this.#pauses.delete(pause);
  }
}
