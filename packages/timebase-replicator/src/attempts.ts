import { isRowlineError, RowlineError } from '@rowline/core';
import { sleep } from '@rowline/core/internal';

const LONGEST_DELAY_MS = 30_000;
/** Failures this far apart are not one outage, even on a stream with no new messages. */
const CALM_MS = 5 * 60_000;
/** A stream may be being made again, and another read may not meet the same damage. */
const WORTH_RETRYING = ['UNKNOWN_STREAM', 'CORRUPT_REPLY'];

/**
 * Counts the failures of one stream. The runner would retry a transient error for ever; this spaces its
 * tries out, and turns the error into a fatal one once the retries are used up.
 */
export class Attempts {
  readonly #retries: number;
  readonly #firstDelayMs: number;
  #failures = 0;
  #failedAt = 0;

  constructor(retries: number, firstDelayMs: number) {
    this.#retries = retries;
    this.#firstDelayMs = firstDelayMs;
  }

  progressed(): void {
    this.#failures = 0;
  }

  /** What is left of the pause after the last failure. */
  get waitMs(): number {
    if (this.#failures === 0) return 0;
    const delayMs = Math.min(LONGEST_DELAY_MS, this.#firstDelayMs * 2 ** (this.#failures - 1));
    return this.#failedAt + delayMs - Date.now();
  }

  async pause(signal: AbortSignal): Promise<void> {
    if (this.waitMs > 0) await sleep(this.waitMs, signal);
  }

  /** What to throw in place of `error`. */
  judge(error: unknown): unknown {
    if (!isRowlineError(error)) return error;
    const { kind, code, message } = error;
    if (kind !== 'transient' && kind !== 'unknown-outcome' && !WORTH_RETRYING.includes(code)) return error;
    if (Date.now() - this.#failedAt > CALM_MS) this.#failures = 0;
    this.#failedAt = Date.now();
    if (this.#failures++ < this.#retries) return new RowlineError('transient', code, message);
    return new RowlineError('fatal', code, `${message} (gave up after ${this.#retries} retries)`);
  }

  async run<Result>(signal: AbortSignal, attempt: () => Promise<Result>): Promise<Result> {
    await this.pause(signal);
    try {
      return await attempt();
    } catch (error) {
      throw this.judge(error);
    }
  }
}
