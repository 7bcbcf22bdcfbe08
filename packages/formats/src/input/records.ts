import type { Column, Row } from '@rowline/core';

/** The most fields in a record, which is also the most columns in a MySQL table. */
export const MAX_FIELDS = 4096;

/** Where a record lies among the bytes, and the line of the input on which it starts. */
export const SPAN_SIZE = 3;

/** Whole records as they were read. Their bytes are outside the heap, so they cost the collector nothing. */
export class Records {
  /** Ends with a NUL, at which every scan stops. */
  readonly bytes: Buffer;
  readonly #spans: Float64Array;

  constructor(bytes: Buffer, spans: Float64Array) {
    this.bytes = bytes;
    this.#spans = spans;
  }

  get length(): number {
    return this.#spans.length / SPAN_SIZE;
  }

  get size(): number {
    return this.length === 0 ? 0 : this.end(this.length - 1) - this.start(0) + this.#spans.byteLength;
  }

  start(record: number): number {
    return (this.#spans[record * SPAN_SIZE] as number) | 0;
  }

  end(record: number): number {
    return (this.#spans[record * SPAN_SIZE + 1] as number) | 0;
  }

  line(record: number): number {
    return this.#spans[record * SPAN_SIZE + 2] as number;
  }

  bytesOf(record: number): Buffer {
    return this.bytes.subarray(this.start(record), this.end(record));
  }

  slice(start: number, end: number): Records {
    return new Records(this.bytes, this.#spans.subarray(start * SPAN_SIZE, end * SPAN_SIZE));
  }

  without(records: ReadonlySet<number>): Records {
    if (records.size === 0) return this;
    return new Records(
      this.bytes,
      this.#spans.filter((_, index) => !records.has(Math.floor(index / SPAN_SIZE))),
    );
  }
}

/** Cuts strings out of records. ASCII comes from one decoding of them all, which saves a call for each. */
export class RecordText {
  readonly bytes: Buffer;
  readonly #latin1: string;
  readonly #offset: number;

  constructor(records: Records) {
    const isEmpty = records.length === 0;
    this.bytes = records.bytes;
    this.#offset = isEmpty ? 0 : records.start(0);
    this.#latin1 = isEmpty
      ? ''
      : this.bytes.toString('latin1', this.#offset, records.end(records.length - 1));
  }

  ascii(start: number, end: number): string {
    return this.#latin1.slice(start - this.#offset, end - this.#offset);
  }

  /** `bits` is every byte of the range, joined by a bitwise or. */
  string(start: number, end: number, bits: number): string {
    return bits < 0x80 ? this.ascii(start, end) : this.bytes.toString(undefined, start, end);
  }
}

export interface RecordParser {
  /** The columns of every row so far. Later rows only add to them. */
  readonly columns: readonly Column[];
  /** Gives `undefined` for a blank record, and throws an error of kind `row` for a broken one. */
  parse(text: RecordText, start: number, end: number, line: number): Row | undefined;
  /** What to throw for a record that is not UTF-8. */
  undecodable(line: number): Error;
  /** A parser with no columns, once this one has gathered too many to go on. */
  successor?(): RecordParser | undefined;
}
