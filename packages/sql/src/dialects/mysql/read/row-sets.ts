import { BATCH_BYTES, RowlineError, type RowSet } from '@rowline/core';
import type { Packet } from '../connection/internals';
import type { PacketRows } from '../values/decode';

/** Gathers packets into row sets. Neighbours in one socket buffer are copied together. */
export class RowSetBuilder {
  readonly #batchRows: number;
  readonly #onRowSet: (rows: RowSet) => void;
  #wrap: PacketRows | undefined;
  #parts: Buffer[] = [];
  #starts = [0];
  #bytes = 0;
  #run: { buffer: Buffer; start: number; end: number } | undefined;

  constructor(batchRows: number, onRowSet: (rows: RowSet) => void) {
    this.#onRowSet = onRowSet;
    this.#batchRows = batchRows;
  }

  begin(wrap: PacketRows): void {
    if (this.#wrap) throw new RowlineError('config', 'BAD_QUERY', 'the query gives more than one result');
    this.#wrap = wrap;
  }

  add({ buffer, start, end }: Packet): void {
    if (this.#run?.buffer === buffer && this.#run.end === start) this.#run.end = end;
    else {
      this.#endRun();
      this.#run = { buffer, start, end };
    }
    this.#bytes += end - start;
    const isFull = this.#starts.push(this.#bytes) > this.#batchRows || this.#bytes >= BATCH_BYTES;
    if (isFull) this.flush();
  }

  flush(): void {
    this.#endRun();
    if (!this.#wrap || this.#bytes === 0) return;
    this.#onRowSet(this.#wrap(Buffer.concat(this.#parts, this.#bytes), this.#starts));
    this.#parts = [];
    this.#starts = [0];
    this.#bytes = 0;
  }

  #endRun(): void {
    if (this.#run) this.#parts.push(this.#run.buffer.subarray(this.#run.start, this.#run.end));
    this.#run = undefined;
  }
}
