import { RowlineError } from '@rowline/core';

/** Little, so that what is made of it is collected young. The socket's own buffers hold more. */
const READ_AHEAD_BYTES = 64 * 1024;
/** Both servers are asked for a sign of life far more often than this. */
const SILENCE_MS = 90_000;

interface Pausable {
  pause(): void;
  resume(): void;
}

/** Holds what a server has sent until it is taken, and makes the server wait when that is much. */
export class Inbox<Item> {
  readonly #link: Pausable;
  #items: Item[] = [];
  #bytes = 0;
  #failure: { readonly error: unknown } | undefined;
  #wake: (() => void) | undefined;

  constructor(link: Pausable) {
    this.#link = link;
  }

  add(item: Item, bytes: number): void {
    this.#items.push(item);
    this.#bytes += bytes;
    if (this.#bytes >= READ_AHEAD_BYTES) this.#link.pause();
    this.#wake?.();
  }

  /** `take` throws the first such error, once the items before it are taken. */
  fail(error: unknown): void {
    this.#failure ??= { error };
    this.#wake?.();
  }

  /** Waits for one item or more. */
  async take(): Promise<Item[]> {
    if (this.#items.length === 0 && !this.#failure) {
      const timer = setTimeout(() => this.fail(silence()), SILENCE_MS);
      await new Promise<void>((resolve) => (this.#wake = resolve));
      this.#wake = undefined;
      clearTimeout(timer);
    }
    const items = this.#items;
    if (items.length === 0) throw this.#failure?.error;
    this.#items = [];
    this.#bytes = 0;
    this.#link.resume();
    return items;
  }
}

function silence(): RowlineError {
  return new RowlineError('transient', 'DATABASE_UNAVAILABLE', 'the source has stopped sending its log');
}
