import { type Position, RowlineError } from '@rowline/core';
import type { Progress } from '@rowline/formats';
import type { Stamp } from './read-file';

const VERSION = 1;
/** A page is written again with each entry that is added to it, until it is this large. */
const PAGE_BYTES = 8 * 1024;

/** How far a job has loaded one file. */
export interface LedgerEntry extends Progress {
  readonly path: string;
  /** Absent until all of it is loaded. */
  readonly finished?: Stamp;
}

/**
 * The files that a job has loaded. A position holds the entry of the file in hand, and pages of JSON lines for
 * those before it, in which a later entry replaces an earlier one of the same path.
 */
export class Ledger {
  readonly #entries = new Map<string, LedgerEntry>();
  #pages: readonly Uint8Array[];
  #latest: LedgerEntry | undefined;

  constructor(position: Position | undefined) {
    if (position && position.version !== VERSION) {
      throw new RowlineError(
        'config',
        'BAD_CHECKPOINT',
        'the checkpoint was saved by a later release of Rowline',
      );
    }
    this.#pages = position?.pages ?? [];
    this.#latest = position?.value as LedgerEntry | undefined;
    for (const line of Buffer.concat(this.#pages).toString().split('\n').filter(Boolean)) {
      const entry: LedgerEntry = JSON.parse(line);
      this.#entries.set(entry.path, entry);
    }
    if (this.#latest) this.#entries.set(this.#latest.path, this.#latest);
  }

  get entries(): Iterable<LedgerEntry> {
    return this.#entries.values();
  }

  entryOf(path: string): LedgerEntry | undefined {
    return this.#entries.get(path);
  }

  /** Notes an entry, and gives the position that has it. */
  record(entry: LedgerEntry, label: string): Position {
    if (this.#latest && this.#latest.path !== entry.path) this.#append(this.#latest);
    this.#latest = entry;
    this.#entries.set(entry.path, entry);
    return { version: VERSION, value: entry, pages: this.#pages, label };
  }

  #append(entry: LedgerEntry): void {
    const line = Buffer.from(`${JSON.stringify(entry)}\n`);
    const last = this.#pages.at(-1);
    this.#pages =
      last && last.length < PAGE_BYTES
        ? [...this.#pages.slice(0, -1), Buffer.concat([last, line])]
        : [...this.#pages, line];
  }
}
