import type { NodeContext } from '../contracts/context';
import { isRowlineError, RowlineError } from '../errors';
import { sleep } from '../sleep';

/** When to give up, and how long to pause. All times are in milliseconds. */
export interface RetryLimits {
  /** For a server that has not answered yet, which is more likely a wrong address than an outage. */
  readonly connectMs: number;
  /** For an outage to end, once the server has answered. */
  readonly outageMs: number;
  /** Retries in a row with no progress between them. */
  readonly maxRetries: number;
  /** The longest pause before the first retry. It doubles with each further one. */
  readonly firstRetryMs: number;
  readonly longestRetryMs: number;
}

export const DEFAULT_RETRY_LIMITS: RetryLimits = {
  connectMs: 3000,
  outageMs: Number.POSITIVE_INFINITY,
  maxRetries: Number.POSITIVE_INFINITY,
  firstRetryMs: 100,
  longestRetryMs: 10_000,
};

export interface RetryOptions extends Partial<RetryLimits> {
  /** The server has answered already. */
  readonly connected?: boolean;
  /** Called with `true` before each pause, and with `false` when progress ends a run of failures. */
  readonly onChange?: (retrying: boolean) => void;
}

/** Retries the transient failures of one server, with capped and jittered back-off. */
export class RetryPolicy {
  readonly #context: NodeContext;
  readonly #options: RetryOptions & RetryLimits;
  #connected: boolean;
  #failures = 0;
  #failingSince = 0;

  constructor(context: NodeContext, options: RetryOptions = {}) {
    this.#context = context;
    this.#options = { ...DEFAULT_RETRY_LIMITS, ...options };
    this.#connected = options.connected ?? false;
  }

  get retrying(): boolean {
    return this.#failures > 0;
  }

  /** The server has done some work, so the next failure starts afresh. */
  progressed(): void {
    this.#connected = true;
    if (!this.retrying) return;
    this.#failures = 0;
    this.#options.onChange?.(false);
  }

  /** Pauses before the next try. Throws if the error is not transient, or a limit has been reached. */
  async waitAfter(error: unknown): Promise<void> {
    const { log, signal } = this.#context;
    const { connectMs, outageMs, maxRetries, firstRetryMs, longestRetryMs, onChange } = this.#options;
    if (!isRowlineError(error, 'transient') || signal.aborted) throw error;
    if (this.#failures >= maxRetries) {
      const message = `${error.message} (gave up after ${maxRetries} retries)`;
      throw new RowlineError('fatal', error.code, message, error.details);
    }
    if (!this.retrying) this.#failingSince = Date.now();
    const remainingMs = this.#failingSince + (this.#connected ? outageMs : connectMs) - Date.now();
    if (remainingMs <= 0) throw error;

    const ceilingMs = Math.min(longestRetryMs, firstRetryMs * 2 ** this.#failures++);
    const delayMs = Math.round(Math.min(remainingMs, ceilingMs * (0.5 + Math.random() / 2)));
    // Failing to connect at all soon ends in one error, which needs no warnings before it.
    const endsSoon = !this.#connected && Number.isFinite(connectMs);
    log[endsSoon ? 'debug' : 'warn']({ code: error.code, delayMs }, `${error.message}; trying again`);
    onChange?.(true);
    await sleep(delayMs, signal);
  }

  async run<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        const result = await attempt();
        this.progressed();
        return result;
      } catch (error) {
        await this.waitAfter(error);
      }
    }
  }
}
