import { badValue, JsonText, quoted, type Value } from '@rowline/core';
import { CELL_FORM, MAX_VALUE_DEPTH, readDouble } from '@rowline/core/internal';
import { LosslessNumber } from 'lossless-json';
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isDigit,
  isSpace,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  PLUS,
  POINT,
  QUOTE,
  SPACE,
  ZERO,
} from '../ascii';
import type { RecordText } from '../input/records';

const LOWER_CASE = 0x20;
const [LETTER_E, LETTER_F, LETTER_T, LETTER_U] = Buffer.from('eftu');
const SHORT_ESCAPES = Buffer.from('"\\/bfnrt');

/**
 * Reads the values of one record. `JSON.parse` cannot do it: it rounds numbers, forgets the text of
 * nested values, and builds objects that would only be taken apart again.
 */
export class JsonScanner {
  at: number;
  readonly #text: RecordText;
  readonly #bytes: Buffer;
  readonly #end: number;

  constructor(text: RecordText, start: number, end: number) {
    this.#text = text;
    this.#bytes = text.bytes;
    this.at = start;
    this.#end = end;
  }

  /** Skips white space and gives the next byte, or -1 at the end of the record. */
  peek(): number {
    for (; this.at < this.#end; this.at++) {
      const byte = this.#bytes[this.at] as number;
      if (!isSpace(byte)) return byte;
    }
    return -1;
  }

  accept(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  expect(byte: number, what: string): void {
    if (!this.accept(byte)) this.fail(what);
  }

  fail(expected: string): never {
    const rest = this.#bytes.toString(undefined, this.at, Math.min(this.#end, this.at + 100)).trimEnd();
    throw badValue(
      `it is not JSON: expected ${expected} ${rest ? `at ${quoted(rest, 20)}` : 'before its end'}`,
    );
  }

  value(): Value {
    const byte = this.peek();
    if (byte === QUOTE) return this.string();
    if (isDigit(byte) || byte === MINUS) return this.#number();
    if (byte !== OPEN_BRACE && byte !== OPEN_BRACKET) return this.#literal(byte);
    const start = this.at;
    this.#passValue(1);
    return new JsonText(this.#text.string(start, this.at));
  }

  /** Passes the next value, and puts its form, start and end into `spans`. */
  locate(spans: Int32Array, index: number): void {
    const byte = this.peek();
    const start = this.at;
    let form: number = CELL_FORM.bare;
    if (byte === QUOTE) form = this.#passString() ? CELL_FORM.other : CELL_FORM.string;
    else if (isDigit(byte) || byte === MINUS) this.#passNumber();
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      this.#passValue(1);
      form = CELL_FORM.other;
    } else if (this.#literal(byte) === null) form = CELL_FORM.null;
    const quotes = form === CELL_FORM.string ? 1 : 0;
    spans[index] = form;
    spans[index + 1] = start + quotes;
    spans[index + 2] = this.at - quotes;
  }

  /** Reads the string whose opening quote is next. */
  string(): string {
    const start = this.at;
    if (this.#passString()) return JSON.parse(this.#text.string(start, this.at));
    return this.#text.string(start + 1, this.at - 1);
  }

  /** Says whether the string has escapes. */
  #passString(): boolean {
    const bytes = this.#bytes;
    const end = this.#end;
    let hasEscapes = false;
    let at = this.at + 1;
    for (; at < end; at++) {
      const byte = bytes[at] as number;
      if (byte === QUOTE) {
        this.at = at + 1;
        return hasEscapes;
      }
      if (byte < SPACE) break;
      if (byte === BACKSLASH) {
        hasEscapes = true;
        this.#checkEscape(at++);
      }
    }
    this.at = at;
    return this.fail('a closing quote');
  }

  #checkEscape(at: number): void {
    const letter = this.#bytes[at + 1] as number;
    for (let index = 0; index < SHORT_ESCAPES.length; index++) if (SHORT_ESCAPES[index] === letter) return;
    let digits = 0;
    while (letter === LETTER_U && digits < 4 && isHexDigit(this.#bytes[at + 2 + digits] as number)) digits++;
    if (digits === 4) return;
    this.at = at;
    this.fail('an escape');
  }

  #literal(first: number): boolean | null {
    const word = first === LETTER_T ? 'true' : first === LETTER_F ? 'false' : 'null';
    for (let index = 0; index < word.length; index++) {
      if (this.#bytes[this.at + index] !== word.charCodeAt(index)) this.fail('a value');
    }
    this.at += word.length;
    return word === 'null' ? null : word === 'true';
  }

  #passValue(depth: number): void {
    const byte = this.peek();
    if (byte === QUOTE) this.#passString();
    else if (isDigit(byte) || byte === MINUS) this.#passNumber();
    else if (byte === OPEN_BRACE) this.#passMembers(CLOSE_BRACE, depth);
    else if (byte === OPEN_BRACKET) this.#passMembers(CLOSE_BRACKET, depth);
    else this.#literal(byte);
  }

  #passMembers(close: number, depth: number): void {
    if (depth > MAX_VALUE_DEPTH) throw badValue(`it is nested more than ${MAX_VALUE_DEPTH} deep`);
    this.at++;
    if (this.accept(close)) return;
    do {
      if (close === CLOSE_BRACE) {
        if (this.peek() !== QUOTE) this.fail('a name in quotes');
        this.#passString();
        this.expect(COLON, 'a colon');
      }
      this.#passValue(depth + 1);
    } while (this.accept(COMMA));
    this.expect(close, 'a comma or a closing bracket');
  }

  /** Says whether it has a fraction. */
  #passNumber(): boolean {
    const bytes = this.#bytes;
    if (bytes[this.at] === MINUS) this.at++;
    if (bytes[this.at] === ZERO) this.at++;
    else this.#passDigits();
    const hasFraction = bytes[this.at] === POINT;
    if (hasFraction) {
      this.at++;
      this.#passDigits();
    }
    if (((bytes[this.at] as number) | LOWER_CASE) !== LETTER_E) return hasFraction;
    this.at++;
    if (bytes[this.at] === PLUS || bytes[this.at] === MINUS) this.at++;
    this.#passDigits();
    return hasFraction;
  }

  #passDigits(): void {
    let at = this.at;
    while (isDigit(this.#bytes[at] as number)) at++;
    if (at === this.at) this.fail('a digit');
    this.at = at;
  }

  /** A JavaScript number if that prints as the same text, so that no digit changes on the way. */
  #number(): number | LosslessNumber {
    const start = this.at;
    const hasFraction = this.#passNumber();
    const plain =
      hasFraction && this.#bytes[this.at - 1] === ZERO ? Number.NaN : readDouble(this.#bytes, start, this.at);
    if (!Number.isNaN(plain)) return plain;
    const text = this.#text.ascii(start, this.at);
    const number = Number(text);
    return `${number}` === text ? number : new LosslessNumber(text);
  }
}

function isHexDigit(byte: number): boolean {
  return isDigit(byte) || ((byte | LOWER_CASE) >= 0x61 && (byte | LOWER_CASE) <= 0x66);
}
