import { badValue } from '@rowline/core';
import { CR, LF, SPACE } from '../ascii';
import { MAX_FIELDS, type RecordText } from '../input/records';
import { byteOf, type Dialect, isDump } from './dialect';

export type Cell = string | null;

export interface CellOptions {
  /** A space after the delimiter is part of it. */
  readonly isSpaced?: boolean;
  /** How many cells are likely. */
  readonly width?: number;
  /** The cells that are NULL unless they are quoted. Only the empty cell, unless given. */
  readonly nullTexts?: readonly string[];
}

const DUMP_ESCAPES = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', 0: '\0' };

/** Splits records into cells. */
export class CellSplitter {
  readonly #delimiter: number;
  readonly #quote: number;
  readonly #escape: number;
  readonly #isSpaced: boolean;
  readonly #width: number;
  readonly #nullTexts: readonly string[];
  readonly #longestNull: number;
  /** For each byte after the escape mark, the byte that the two stand for, or -1 if they stand for themselves. */
  readonly #escaped = new Int16Array(256).fill(-1);

  constructor(dialect: Dialect, { isSpaced = false, width = 0, nullTexts = [''] }: CellOptions = {}) {
    this.#delimiter = byteOf(dialect.delimiter);
    this.#quote = byteOf(dialect.quote);
    this.#escape = byteOf(dialect.escapeMark);
    this.#isSpaced = isSpaced;
    this.#width = width;
    this.#nullTexts = nullTexts;
    this.#longestNull = Math.max(...nullTexts.map((text) => Buffer.byteLength(text)));
    for (const byte of [this.#delimiter, this.#quote, this.#escape, LF, CR]) {
      if (byte >= 0) this.#escaped[byte] = byte;
    }
    for (const [letter, meaning] of isDump(dialect) ? Object.entries(DUMP_ESCAPES) : []) {
      this.#escaped[byteOf(letter)] = byteOf(meaning);
    }
  }

  split(text: RecordText, start: number, end: number): Cell[] {
    const { bytes } = text;
    const delimiter = this.#delimiter;
    const quote = this.#quote;
    const escapeMark = this.#escape;
    const cells = new Array<Cell>(this.#width);
    let count = 0;
    for (let at = start; at <= end; at++) {
      if (count === MAX_FIELDS) throw badValue(`it has more than ${MAX_FIELDS} cells`);
      if (this.#isSpaced && count > 0 && bytes[at] === SPACE) at++;
      const first = at;
      let bits = 0;
      let hasEscapes = false;
      while (bytes[at] === SPACE) at++;
      if (bytes[at] !== quote) {
        for (; at < end; at++) {
          const byte = bytes[at] as number;
          if (byte === delimiter) break;
          bits |= byte;
          if (byte === escapeMark && at + 1 < end) {
            hasEscapes = true;
            at++;
          }
        }
        const cell = text.string(first, at, bits);
        if (at - first <= this.#longestNull && this.#nullTexts.includes(cell)) cells[count++] = null;
        else cells[count++] = hasEscapes ? this.#unescape(bytes, first, at, -1) : cell;
        continue;
      }
      const opened = ++at;
      for (; at < end; at++) {
        const byte = bytes[at] as number;
        bits |= byte;
        if (byte !== quote && byte !== escapeMark) continue;
        if (byte === quote && bytes[at + 1] !== quote) break;
        hasEscapes = true;
        at++;
      }
      cells[count++] = hasEscapes ? this.#unescape(bytes, opened, at, quote) : text.string(opened, at, bits);
      at++;
      while (bytes[at] === SPACE) at++;
      if (at < end && bytes[at] !== delimiter) throw textAfterQuote(count);
    }
    if (count < this.#width) cells.length = count;
    return cells;
  }

  /** Works on bytes, because `replaceAll` would hold an object for each of millions of quotes. */
  #unescape(bytes: Buffer, start: number, end: number, quote: number): string {
    const plain = Buffer.allocUnsafe(end - start);
    let length = 0;
    for (let at = start; at < end; at++) {
      const byte = bytes[at] as number;
      const isMark = (byte === quote || byte === this.#escape) && at + 1 < end;
      const meaning = isMark ? (this.#escaped[bytes[at + 1] as number] as number) : -1;
      if (meaning >= 0) at++;
      plain[length++] = meaning >= 0 ? meaning : byte;
    }
    return plain.toString(undefined, 0, length);
  }
}

export const QUOTING_HINT = `if the file never quotes, set quote to "", and if it writes a quote as \\", set escape to \\`;

function textAfterQuote(cell: number): Error {
  return badValue(`cell ${cell} goes on after its closing quote; ${QUOTING_HINT}`);
}

export function isFilled(cell: Cell | undefined): cell is string {
  return Boolean(cell?.trim());
}
