import type { Row, RowSet, WireRows } from '@rowline/core';

/** A place in the rows of one side. A batch is decoded only if one of its rows is asked for. */
export class Cursor {
  /** All the rows that have arrived. */
  rowsRead = 0;
  readonly #batches: AsyncIterator<RowSet>;
  readonly #onRows: ((count: number) => void) | undefined;
  #batch: RowSet | undefined;
  #rows: readonly Row[] | undefined;
  #at = 0;
  #hasEnded = false;

  constructor(batches: AsyncIterable<RowSet>, onRows?: (count: number) => void) {
    this.#onRows = onRows;
    this.#batches = batches[Symbol.asyncIterator]();
  }

  /** The rows left in the batch. After `fill`, none means that the side has ended. */
  get left(): number {
    return (this.#batch?.length ?? 0) - this.#at;
  }

  get batchBytes(): number {
    return this.#batch?.bytes ?? 0;
  }

  get row(): Row {
    this.#rows ??= (this.#batch as RowSet).rows();
    return this.#rows[this.#at] as Row;
  }

  /** The next rows as the database sent them. */
  wire(count: number): WireRows | undefined {
    return this.#batch?.wire && this.#batch.slice(this.#at, this.#at + count).wire;
  }

  advance(count = 1): void {
    this.#at += count;
  }

  async fill(): Promise<void> {
    while (this.left === 0 && !this.#hasEnded) {
      const next = await this.#batches.next();
      this.#hasEnded = next.done === true;
      this.#batch = next.done ? undefined : next.value;
      this.#rows = undefined;
      this.#at = 0;
      this.rowsRead += this.left;
      this.#onRows?.(this.left);
    }
  }

  async close(): Promise<void> {
    await this.#batches.return?.().catch(() => {});
  }
}
