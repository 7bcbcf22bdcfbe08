import type { RowSet } from '@rowline/core';

const READ_AHEAD_BYTES = 512 * 1024;
/** How long the rows of a slow query wait for a full row set. */
const TRICKLE_MS = 500;

/** A result that a driver delivers through callbacks. */
export interface PushedResult {
  pause(): void;
  resume(): void;
  /** Pushes the rows that have come so far, though they do not fill a row set. */
  flush?(): void;
}

/**
 * Turns a driver's callbacks into the iterator that `Reader.read` gives, and holds the server back while it waits.
 *
 * @example
 * ```ts
 * import { once } from 'node:events';
 * import type { Readable } from 'node:stream';
 * import { RowSetQueue } from '@rowline/sql';
 *
 * async function* read(rowSets: Readable) {
 *   const queue = new RowSetQueue(rowSets);
 *   rowSets.on('data', (rows) => queue.push(rows));
 *   yield* queue.until(once(rowSets, 'end'));
 * }
 * ```
 */
export class RowSetQueue {
  readonly #result: PushedResult;
  readonly #ready: RowSet[] = [];
  #bytes = 0;
  #wake = (): void => {};

  constructor(result: PushedResult) {
    this.#result = result;
  }

  push(rows: RowSet): void {
    this.#ready.push(rows);
    this.#bytes += rows.bytes;
    if (this.#bytes >= READ_AHEAD_BYTES) this.#result.pause();
    this.#wake();
  }

  /** Yields all that is pushed before `done` settles, and then returns its value or throws its error. */
  async *until<Outcome>(done: Promise<Outcome>): AsyncGenerator<RowSet, Outcome> {
    let ended = false;
    const end = (): void => {
      ended = true;
      this.#wake();
    };
    done.then(end, end);
    while (this.#ready.length > 0 || !ended) {
      const next = this.#ready.shift();
      if (!next) {
        await this.#waitForRows();
        continue;
      }
      const wasPaused = this.#bytes >= READ_AHEAD_BYTES;
      this.#bytes -= next.bytes;
      if (wasPaused && this.#bytes < READ_AHEAD_BYTES) this.#result.resume();
      yield next;
    }
    return done;
  }

  async #waitForRows(): Promise<void> {
    const timer = this.#result.flush && setInterval(() => this.#result.flush?.(), TRICKLE_MS);
    await new Promise<void>((resolve) => (this.#wake = resolve));
    clearInterval(timer);
  }
}
