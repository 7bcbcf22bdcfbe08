import { createHash, type Hash } from 'node:crypto';
import { BATCH_BYTES } from '@rowline/core';
import { ByteWriter } from '@rowline/core/internal';
import type { Progress } from '../format';
import { shortDigest } from './digest';
import { badInput } from './errors';
import { Records, SPAN_SIZE } from './records';

/** Finds where records start and end in bytes that arrive piece by piece, and looks at each byte once. */
export abstract class Framer {
  /** What has arrived and has not been taken. */
  protected bytes: Buffer = Buffer.alloc(0);
  /** The next byte to look at, and its line. */
  protected cursor = 0;
  protected line = 1;
  /** The first byte of the unfinished record, and its line. */
  protected start = 0;
  protected startLine = 1;
  readonly #held = new ByteWriter();
  readonly #maxRecordBytes: number;
  #spans = new Float64Array(1024 * SPAN_SIZE);
  #count = 0;
  #taken = 0;
  /** Of every byte that has been dropped, and of those before `#hashed`. */
  #hash: Hash | undefined;
  #hashed = 0;
  #progress: Progress | undefined;

  constructor(maxRecordBytes: number) {
    this.#maxRecordBytes = maxRecordBytes;
  }

  /** Moves the cursor until it has passed a record or the bytes run out. */
  protected abstract advance(): void;

  /** The input has ended: the rest is a record, nothing, or an error. */
  abstract finish(): void;

  get count(): number {
    return this.#count;
  }

  /** Up to the end of the last record that was taken, however the input was cut into pieces and batches. */
  get progress(): Progress | undefined {
    return this.#progress;
  }

  trackProgress(): void {
    this.#hash = createHash('sha256');
    this.#progress = { records: 0, digest: '' };
  }

  push(piece: Buffer): void {
    if (this.#count === 0) this.#dropFinished();
    this.#held.copy(piece);
    this.bytes = this.#held.bytes.subarray(0, this.#held.length);
  }

  /** Says whether it found a full batch. If not, it needs another piece. */
  fill(batchRows: number): boolean {
    while (this.cursor < this.bytes.length) {
      this.advance();
      if (this.#count >= batchRows || (this.#count > 0 && this.start >= BATCH_BYTES)) return true;
    }
    this.#checkSize(this.cursor);
    return false;
  }

  take(): Records {
    const bytes = Buffer.allocUnsafe(this.start + 1);
    this.bytes.copy(bytes, 0, 0, this.start);
    bytes[this.start] = 0;
    const records = new Records(bytes, this.#spans.slice(0, this.#count * SPAN_SIZE));
    this.#taken += this.#count;
    if (this.#hash && this.#count > 0) {
      this.#hashed = records.end(this.#count - 1);
      this.#hash.update(bytes.subarray(0, this.#hashed));
      this.#progress = { records: this.#taken, digest: shortDigest(this.#hash.copy()) };
    }
    this.#count = 0;
    this.#dropFinished();
    return records;
  }

  /** The unfinished record ends at `end`, and the next may start at the cursor. */
  protected found(end: number): void {
    this.#checkSize(end);
    const at = this.#count++ * SPAN_SIZE;
    if (at === this.#spans.length) {
      const larger = new Float64Array(at * 2);
      larger.set(this.#spans);
      this.#spans = larger;
    }
    this.#spans[at] = this.start;
    this.#spans[at + 1] = end;
    this.#spans[at + 2] = this.startLine;
    this.skip();
  }

  /** What lies before the cursor is no part of the next record. */
  protected skip(): void {
    this.start = this.cursor;
    this.startLine = this.line;
  }

  #checkSize(end: number): void {
    if (end - this.start <= this.#maxRecordBytes) return;
    const limit = `maxRecordBytes (${this.#maxRecordBytes})`;
    throw badInput(
      `the record that starts on line ${this.startLine} is larger than ${limit}`,
      'maxRecordBytes',
    );
  }

  #dropFinished(): void {
    if (this.start === 0) return;
    this.#hash?.update(this.bytes.subarray(this.#hashed, this.start));
    this.#hashed = 0;
    this.bytes.copyWithin(0, this.start);
    this.#held.length -= this.start;
    this.bytes = this.bytes.subarray(0, this.#held.length);
    this.cursor -= this.start;
    this.start = 0;
  }
}
