import { badValue, type ColumnType, cellText, type Value } from '@rowline/core';
import { type ByteWriter, isExactNumber } from '@rowline/core/internal';
import { BACKSLASH, CR, isDigit, LF, QUOTE } from '../ascii';
import type { WriteSettings } from '../options';
import { byteOf, DUMP_NULL, USUAL_DELIMITERS } from './dialect';
import { escapeFormula } from './escape';

const NEGATIVE_NUMBER = /^-\d[\d.,]*(?:[eE][+-]?\d+)?$/;
const LETTER_N = 0x6e;
/** The kinds whose JSON form is a number, a truth value or a string, and so has the cell's text in it. */
const SCALAR_KINDS = [
  'boolean',
  'integer',
  'decimal',
  'float',
  'text',
  'date',
  'time',
  'timestamp',
  'timestamptz',
  'uuid',
];

export type WriteCell = (cell: Value, out: ByteWriter) => void;

/** Writes single cells: in quotes where they need them, and never as a formula. */
export class CellWriter {
  readonly #settings: WriteSettings;
  readonly #needsQuotes: RegExp;
  /** For each byte, whether JSON text that has it needs more than its quotes taken off. */
  readonly #isSpecial = new Uint8Array(256);

  constructor(settings: WriteSettings) {
    const { delimiter = ',' } = settings;
    this.#settings = settings;
    // Every usual delimiter is quoted: a spreadsheet that splits at another would find a formula after it.
    this.#needsQuotes = new RegExp(`["\\r\\n\\${delimiter}${USUAL_DELIMITERS.join('')}]|^\\s|\\s$|^$`);
    for (const byte of [BACKSLASH, CR, LF, ...[delimiter, ...USUAL_DELIMITERS].map(byteOf)]) {
      this.#isSpecial[byte] = 1;
    }
  }

  /** For the cells of a type that are not null. */
  writerFor(type: ColumnType): WriteCell {
    const asIs: WriteCell = (cell, out) => this.#writeQuoted(cellText(cell, type), out);
    const asText: WriteCell = (cell, out) => this.writeText(cellText(cell, type), out);
    switch (type.kind) {
      case 'boolean':
      case 'integer':
      case 'decimal':
      case 'float':
        return this.#writesNumbersPlainly() ? (cell, out) => out.utf8(cellText(cell, type)) : asIs;
      case 'json':
      case 'spelled':
        return (cell, out) => (NEGATIVE_NUMBER.test(cell as string) ? asIs : asText)(cell, out);
      case 'dynamic':
        return (cell, out) => {
          const isNumber = typeof cell === 'number' || typeof cell === 'bigint' || isExactNumber(cell);
          (isNumber ? asIs : asText)(cell, out);
        };
      default:
        return asText;
    }
  }

  writeText(text: string, out: ByteWriter): void {
    if (!text.isWellFormed()) throw badValue('it holds half of a UTF-16 surrogate pair');
    this.#writeQuoted(this.#settings.escapeFormulas ? escapeFormula(text) : text, out);
  }

  /** Whether `rewriteJson` serves for the cells of a type. */
  canRewriteJson({ kind }: ColumnType): boolean {
    return SCALAR_KINDS.includes(kind) && this.#writesNumbersPlainly();
  }

  /** Turns the JSON form of a cell, which `out` holds from `start` on, into its CSV form. */
  rewriteJson(out: ByteWriter, start: number, write: WriteCell): void {
    const { bytes } = out;
    if (bytes[start] !== QUOTE) {
      if (bytes[start] === LETTER_N) out.length = start;
      return;
    }
    const end = out.length - 1;
    if (this.#isPlain(bytes, start + 1, end)) {
      for (let at = start + 1; at < end; at++) bytes[at - 1] = bytes[at] as number;
      out.length = end - 1;
      return;
    }
    const text: string = JSON.parse(bytes.toString(undefined, start, out.length));
    out.length = start;
    write(text, out);
  }

  /** Text that starts and ends with an ASCII letter or digit is no formula, and has no white space to keep. */
  #isPlain(bytes: Buffer, start: number, end: number): boolean {
    if (
      start === end ||
      !isAlphanumeric(bytes[start] as number) ||
      !isAlphanumeric(bytes[end - 1] as number)
    ) {
      return false;
    }
    const isSpecial = this.#isSpecial;
    for (let at = start; at < end; at++) if (isSpecial[bytes[at] as number] === 1) return false;
    return true;
  }

  #writesNumbersPlainly(): boolean {
    const { delimiter = ',', nullText } = this.#settings;
    return USUAL_DELIMITERS.includes(delimiter) && nullText === '';
  }

  #writeQuoted(text: string, out: ByteWriter): void {
    if (text === DUMP_NULL || text === this.#settings.nullText || this.#needsQuotes.test(text))
      writeInQuotes(text, out);
    else out.utf8(text);
  }
}

/** Doubles the quotes among bytes, because `replaceAll` would hold an object for each of millions of them. */
function writeInQuotes(text: string, out: ByteWriter): void {
  out.byte(QUOTE);
  const start = out.length;
  out.utf8(text);
  const end = out.length;
  let quotes = 0;
  if (text.includes('"')) for (let at = start; at < end; at++) if (out.bytes[at] === QUOTE) quotes++;
  out.claim(quotes);
  const { bytes } = out;
  for (let at = end - 1; quotes > 0; at--) {
    const byte = bytes[at] as number;
    bytes[at + quotes] = byte;
    if (byte === QUOTE) bytes[at + --quotes] = QUOTE;
  }
  out.byte(QUOTE);
}

function isAlphanumeric(byte: number): boolean {
  const lowerCase = byte | 0x20;
  return isDigit(byte) || (lowerCase >= 0x61 && lowerCase <= 0x7a);
}
