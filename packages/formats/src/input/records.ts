import { isAscii } from 'node:buffer';
import type { Column, Row, Value } from '@rowline/core';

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
  readonly #start: number;
  readonly #end: number;
  #latin1: string | undefined;
  #isAscii: boolean | undefined;

  constructor(records: Records) {
    const isEmpty = records.length === 0;
    this.bytes = records.bytes;
    this.#start = isEmpty ? 0 : records.start(0);
    this.#end = isEmpty ? 0 : records.end(records.length - 1);
  }

  ascii(start: number, end: number): string {
    this.#latin1 ??= this.bytes.toString('latin1', this.#start, this.#end);
    return this.#latin1.slice(start - this.#start, end - this.#start);
  }

  string(start: number, end: number): string {
    const { bytes } = this;
    this.#isAscii ??= isAscii(bytes.subarray(this.#start, this.#end));
    for (let at = this.#isAscii ? end : start; at < end; at++) {
      if ((bytes[at] as number) >= 0x80) return bytes.toString(undefined, start, end);
    }
    return this.ascii(start, end);
  }
}

export interface RecordParser {
  /** The columns of every row so far. Later rows only add to them. */
  readonly columns: readonly Column[];
  /** Gives `undefined` for a blank record, and throws an error of kind `row` for a broken one. */
  parse(text: RecordText, start: number, end: number, line: number): Row | undefined;
  /**
   * Puts where the record's cells are into `spans`, from `index` on, in place of making a row. Gives false, or
   * throws as `parse` would, unless it is an ordinary row of the known columns.
   */
  locate(
    text: RecordText,
    start: number,
    end: number,
    line: number,
    spans: Int32Array,
    index: number,
  ): boolean;
  /** The value of a cell that `locate` found, and that is neither null nor absent. */
  valueAt(text: RecordText, form: number, start: number, end: number): Value;
  /** What to throw for a record that is not UTF-8. */
  undecodable(line: number): Error;
  /** A parser with no columns, once this one has gathered too many to go on. */
  successor?(): RecordParser | undefined;
}
