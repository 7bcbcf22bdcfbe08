import type { DecodedArray } from 'hyparquet';
import type { SchemaElement } from './storage';

const SLAB_BYTES = 64 * 1024;
/** Text is looked up in a dictionary if its first values show no more different ones than this. */
const FEW_VALUES = 1200;
const SAMPLE_VALUES = 2000;

/** One column of a row group, in the form that costs the writer and the collector least. */
export class ColumnValues {
  /** Set for text once its first values have been seen. Otherwise the writer chooses. */
  encoding: 'PLAIN' | 'RLE_DICTIONARY' | undefined;
  #values: unknown[] | Float64Array | BigInt64Array;
  #length = 0;
  #slab = Buffer.alloc(0);
  #slabUsed = 0;
  readonly #isText: boolean;

  constructor({ type, converted_type: annotation, num_children: children }: SchemaElement, rows: number) {
    if (type === 'DOUBLE') this.#values = new Float64Array(rows);
    else
      this.#values = type === 'INT64' && annotation !== 'UINT_64' ? new BigInt64Array(rows) : new Array(rows);
    this.#isText = type === 'BYTE_ARRAY' && !children;
  }

  get data(): DecodedArray {
    return this.#values;
  }

  push(value: unknown): void {
    if (value === null && !Array.isArray(this.#values))
      this.#values = Array.from(this.#values as ArrayLike<unknown>);
    if (this.#isText && this.#length === SAMPLE_VALUES) {
      const isVaried = new Set(this.data.slice(0, SAMPLE_VALUES)).size > FEW_VALUES;
      this.encoding = isVaried ? 'PLAIN' : 'RLE_DICTIONARY';
    }
    const isPlainText = this.encoding === 'PLAIN' && typeof value === 'string';
    (this.#values as unknown[])[this.#length++] = isPlainText ? this.#bytesOf(value) : value;
  }

  /** For rows that lack the column. */
  padTo(length: number): void {
    while (this.#length < length) this.push(null);
  }

  /** The writer would give each string a buffer of its own. */
  #bytesOf(text: string): Uint8Array {
    // A UTF-16 unit is at most three bytes.
    if (this.#slabUsed + text.length * 3 > this.#slab.length) {
      this.#slab = Buffer.allocUnsafeSlow(Math.max(SLAB_BYTES, Buffer.byteLength(text)));
      this.#slabUsed = 0;
    }
    const length = this.#slab.write(text, this.#slabUsed);
    this.#slabUsed += length;
    return new Uint8Array(this.#slab.buffer, this.#slabUsed - length, length);
  }
}
