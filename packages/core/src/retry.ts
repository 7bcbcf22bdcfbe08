import { setTimeout as delay } from 'node:timers/promises';
import { isRowlineError, type RowlineError } from './errors';

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 10_000;
/** A server that has never answered is more likely a wrong address than an outage. */
export const FIRST_CONNECT_DEADLINE_MS = 3000;
/** Node's timers overflow beyond this. */
export const LONGEST_WAIT_MS: number = 2 ** 31 - 1;

export interface RetryOptions {
  /** Give up once failures have lasted this long with no progress. Never, unless given. */
  readonly deadlineMs?: number;
  readonly signal?: AbortSignal;
  readonly onRetry?: (error: RowlineError, delayMs: number) => void;
}

/** Capped, jittered back-off over a run of transient failures. */
export class Backoff {
  readonly #options: RetryOptions;
  #failures = 0;
  #failingSince = 0;

  constructor(options: RetryOptions = {}) {
    this.#options = options;
  }

  /** Progress was made, so the next failure starts afresh. */
  reset(): void {
    this.#failures = 0;
  }

  /** Waits before the next try, or throws `error` if it is not transient or time has run out. */
  async waitAfter(error: unknown): Promise<void> {
    const { deadlineMs = Number.POSITIVE_INFINITY, signal, onRetry } = this.#options;
    if (this.#failures === 0) this.#failingSince = Date.now();
    const remainingMs = this.#failingSince + deadlineMs - Date.now();
    if (!isRowlineError(error, 'transient') || remainingMs <= 0 || signal?.aborted) throw error;
    const ceiling = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** this.#failures++);
    const delayMs = Math.round(Math.min(remainingMs, ceiling * (0.5 + Math.random() / 2)));
    onRetry?.(error, delayMs);
    await sleep(delayMs, signal);
  }
}

export async function retry<Result>(attempt: () => Promise<Result>, options?: RetryOptions): Promise<Result> {
  const backoff = new Backoff(options);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      await backoff.waitAfter(error);
    }
  }
}

/** Throws the signal's own reason if it aborts first. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
