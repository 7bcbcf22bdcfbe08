import { badValue } from '@rowline/core';
import { CELL_FORM, CELL_SPAN } from '@rowline/core/internal';
import { CR, LF, SPACE } from '../ascii';
import { MAX_FIELDS, type RecordText } from '../input/records';
import { byteOf, type Dialect, isDump } from './dialect';

export type Cell = string | null;

export interface CellOptions {
  /** A space after the delimiter is part of it. */
  readonly isSpaced?: boolean;
  /** The cells that are NULL unless they are quoted. Only the empty cell, unless given. */
  readonly nullTexts?: readonly string[];
}

const DUMP_ESCAPES = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', 0: '\0' };

const ownSpans = new Int32Array(MAX_FIELDS * CELL_SPAN);

/** Splits records into cells. */
export class CellSplitter {
  readonly #delimiter: number;
  readonly #quote: number;
  readonly #escape: number;
  readonly #isSpaced: boolean;
  readonly #nullTexts: readonly Buffer[];
  readonly #longestNull: number;
  /** For each byte after the escape mark, the byte that the two stand for, or -1 if they stand for themselves. */
  readonly #escaped = new Int16Array(256).fill(-1);

  constructor(dialect: Dialect, { isSpaced = false, nullTexts = [''] }: CellOptions = {}) {
    this.#delimiter = byteOf(dialect.delimiter);
    this.#quote = byteOf(dialect.quote);
    this.#escape = byteOf(dialect.escapeMark);
    this.#isSpaced = isSpaced;
    this.#nullTexts = nullTexts.map((text) => Buffer.from(text));
    this.#longestNull = Math.max(...this.#nullTexts.map(({ length }) => length));
    for (const byte of [this.#delimiter, this.#quote, this.#escape, LF, CR]) {
      if (byte >= 0) this.#escaped[byte] = byte;
    }
    for (const [letter, meaning] of isDump(dialect) ? Object.entries(DUMP_ESCAPES) : []) {
      this.#escaped[byteOf(letter)] = byteOf(meaning);
    }
  }

  split(text: RecordText, start: number, end: number): Cell[] {
    const count = this.locate(text.bytes, start, end, ownSpans, 0, MAX_FIELDS);
    if (count > MAX_FIELDS) throw badValue(`it has more than ${MAX_FIELDS} cells`);
    const cells = new Array<Cell>(count);
    for (let cell = 0, at = 0; cell < count; cell++, at += CELL_SPAN) {
      const form = ownSpans[at] as number;
      cells[cell] =
        form === CELL_FORM.null
          ? null
          : this.textOf(text, form, ownSpans[at + 1] as number, ownSpans[at + 2] as number);
    }
    return cells;
  }

  /** Puts where the cells are into `spans`, from `index` on. Gives their count, or one more than `most`. */
  locate(bytes: Buffer, start: number, end: number, spans: Int32Array, index: number, most: number): number {
    const delimiter = this.#delimiter;
    const quote = this.#quote;
    const escapeMark = this.#escape;
    let count = 0;
    for (let at = start, to = index; at <= end; at++, to += CELL_SPAN) {
      if (count++ === most) break;
      if (this.#isSpaced && count > 1 && bytes[at] === SPACE) at++;
      const first = at;
      let form: number = CELL_FORM.bare;
      while (bytes[at] === SPACE) at++;
      if (bytes[at] !== quote) {
        for (; at < end; at++) {
          const byte = bytes[at];
          if (byte === delimiter) break;
          if (byte === escapeMark && at + 1 < end) {
            form = CELL_FORM.other;
            at++;
          }
        }
        spans[to] = at - first <= this.#longestNull && this.#isNull(bytes, first, at) ? CELL_FORM.null : form;
        spans[to + 1] = first;
        spans[to + 2] = at;
        continue;
      }
      spans[to + 1] = ++at;
      for (; at < end; at++) {
        const byte = bytes[at];
        if (byte !== quote && byte !== escapeMark) continue;
        if (byte === quote && bytes[at + 1] !== quote) break;
        form = CELL_FORM.other;
        at++;
      }
      spans[to] = form;
      spans[to + 2] = at++;
      while (bytes[at] === SPACE) at++;
      if (at < end && bytes[at] !== delimiter) throw textAfterQuote(count);
    }
    return count;
  }

  /** The text of a cell that `locate` found, and that is not null. */
  textOf(text: RecordText, form: number, start: number, end: number): string {
    if (form === CELL_FORM.bare) return text.string(start, end);
    const isQuoted = text.bytes[start - 1] === this.#quote;
    return this.#unescape(text.bytes, start, end, isQuoted ? this.#quote : -1);
  }

  #isNull(bytes: Buffer, start: number, end: number): boolean {
    for (const mark of this.#nullTexts) {
      let same = 0;
      while (same < mark.length && mark[same] === bytes[start + same]) same++;
      if (same === mark.length && same === end - start) return true;
    }
    return false;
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
