import type { Row, RowSet, WireRows } from '@rowline/core';

/** So few decoded rows are alive at a time that the collector has next to nothing to move. */
const DECODED_ROWS = 100;

/** A place in the rows of one side. Rows are decoded only when they are asked for. */
export class Cursor {
  /** All the rows that have arrived. */
  rowsRead = 0;
  readonly #batches: AsyncIterator<RowSet>;
  readonly #onRows: ((count: number) => void) | undefined;
  #batch: RowSet | undefined;
  #rows: readonly Row[] = [];
  /** The place of the first of `#rows` in the batch. */
  #rowsStart = 0;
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
    if (this.#at >= this.#rowsStart + this.#rows.length) this.#decode(this.#batch as RowSet);
    return this.#rows[this.#at - this.#rowsStart] as Row;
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
      this.#rows = [];
      this.#rowsStart = 0;
      this.#at = 0;
      this.rowsRead += this.left;
      this.#onRows?.(this.left);
    }
  }

  async close(): Promise<void> {
    await this.#batches.return?.().catch(() => {});
  }

  #decode(batch: RowSet): void {
    const end = Math.min(this.#at + DECODED_ROWS, batch.length);
    this.#rowsStart = batch.wire ? this.#at : 0;
    this.#rows = (batch.wire ? batch.slice(this.#at, end) : batch).rows();
  }
}
