import type { Logger } from '@rowline/core';
import { Backoff } from '@rowline/core/internal';
import type { Settings } from './settings';

export interface PatienceOptions {
  readonly settings: Settings;
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** Outlive any outage, once the server has answered. */
  readonly endless?: boolean;
  /** The server has answered already. */
  readonly connected?: boolean;
  readonly onChange?: (retrying: boolean) => void;
}

/** Retries towards one server: briefly until it has answered once, since its address may be wrong. */
export class Patience {
  readonly #backoff: Backoff;
  readonly #onChange: PatienceOptions['onChange'];
  #connected: boolean;
  #retrying = false;

  constructor({ settings, log, signal, endless, connected = false, onChange }: PatienceOptions) {
    const { connectMs, outageMs } = settings.timing;
    const deadlineMs = (): number | undefined => {
      if (!this.#connected) return connectMs;
      return endless ? undefined : outageMs;
    };
    this.#connected = connected;
    this.#onChange = onChange;
    this.#backoff = new Backoff({
      signal,
      get deadlineMs() {
        return deadlineMs();
      },
      onRetry: ({ code, message }, delayMs) => {
        // Failing to connect at all ends in one error, which needs no warnings before it.
        log[this.#connected ? 'warn' : 'debug']({ code, delayMs }, `${message}; trying again`);
        this.#retrying = true;
        onChange?.(true);
      },
    });
  }

  get retrying(): boolean {
    return this.#retrying;
  }

  progressed(): void {
    this.#connected = true;
    this.#backoff.reset();
    if (!this.#retrying) return;
    this.#retrying = false;
    this.#onChange?.(false);
  }

  /** Throws `error` if it is not transient, or time has run out. */
  waitAfter(error: unknown): Promise<void> {
    return this.#backoff.waitAfter(error);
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
