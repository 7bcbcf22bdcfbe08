import type { LosslessNumber } from 'lossless-json';

const JSON_TEXT: unique symbol = Symbol.for('rowline.JsonText');

/**
 * A JSON value kept as its text, so that nothing in it is parsed or rounded on the way.
 *
 * @example
 * ```ts
 * import { JsonText } from '@rowline/core';
 *
 * const record = { id: 1, document: new JsonText('{"price": 0.10}') };
 * ```
 */
export class JsonText {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  get [JSON_TEXT](): true {
    return true;
  }

  toJSON(): unknown {
    return JSON.parse(this.text);
  }

  // A program may load both the ESM and the CommonJS build, each with its own class.
  static [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && JSON_TEXT in value;
  }
}

/** A field of a record. `undefined` means that the field is absent. */
export type Value =
  | undefined
  | null
  | boolean
  | number
  | bigint
  | string
  | Date
  | Uint8Array
  | LosslessNumber
  | JsonText
  | readonly Value[]
  | { readonly [field: string]: Value };

export type DataRecord = Record<string, Value>;

/** One cell for each column of its batch, in the canonical form of that column's type. */
export type Row = readonly Value[];
