import { CR, LF, SPACE } from '../ascii';
import { badInput } from '../input/errors';
import { Framer } from '../input/framer';
import { QUOTING_HINT } from './cells';
import { byteOf, type Dialect } from './dialect';

/** A record ends at LF, CR or CRLF outside quotes. A quote opens a cell only at its start. */
export class CsvFramer extends Framer {
  readonly #delimiter: number;
  readonly #quote: number;
  readonly #escape: number;
  /** No byte above this one has a meaning here. */
  readonly #highestMark: number;
  readonly #firstLine: number;
  #inQuotes = false;
  /** What the last byte was, where that changes the meaning of the next. */
  #previous: 'closing-quote' | 'escape' | 'cr' | 'other' = 'other';

  /** Lines before `firstLine` are passed over, whatever is in them. */
  constructor(maxRecordBytes: number, { delimiter, quote, escapeMark }: Dialect, firstLine: number) {
    super(maxRecordBytes);
    this.#delimiter = byteOf(delimiter);
    this.#quote = byteOf(quote);
    this.#escape = byteOf(escapeMark);
    this.#highestMark = Math.max(CR, this.#quote, this.#escape);
    this.#firstLine = firstLine;
  }

  get inQuotes(): boolean {
    return this.#inQuotes;
  }

  protected advance(): void {
    const { bytes } = this;
    const { length } = bytes;
    const highestMark = this.#highestMark;
    let at = this.cursor;
    for (; at < length; at++) {
      const byte = bytes[at] as number;
      if (byte > highestMark) continue;
      if (byte === LF || byte === this.#quote || byte === CR || byte === this.#escape) break;
    }
    if (at > this.cursor) this.#previous = 'other';
    this.cursor = Math.min(at + 1, length);
    if (at === length) return;
    const byte = bytes[at];
    if (byte === LF || byte === CR) this.#passLineBreak(at);
    else if (this.#previous === 'escape' || this.line < this.#firstLine) this.#previous = 'other';
    else if (byte === this.#quote) this.#passQuote(at);
    else this.#previous = 'escape';
  }

  finish(): void {
    if (this.#inQuotes) {
      const fault = `the input ends inside a quoted cell of the record that starts on line ${this.startLine}`;
      throw badInput(`${fault}; ${QUOTING_HINT}`, 'quote');
    }
    this.#endRecord(this.cursor);
  }

  #passQuote(at: number): void {
    const wasInQuotes = this.#inQuotes;
    this.#inQuotes = !wasInQuotes && (this.#previous === 'closing-quote' || this.#startsCell(at));
    this.#previous = wasInQuotes ? 'closing-quote' : 'other';
  }

  #startsCell(quote: number): boolean {
    let at = quote;
    while (at > this.start && this.bytes[at - 1] === SPACE) at--;
    return at === this.start || (this.bytes[at - 1] === this.#delimiter && !this.#isEscaped(at - 1));
  }

  #isEscaped(place: number): boolean {
    let at = place;
    while (at > this.start && this.bytes[at - 1] === this.#escape) at--;
    return (place - at) % 2 === 1;
  }

  #passLineBreak(at: number): void {
    const isCr = this.bytes[at] === CR;
    const isEscaped = this.#previous === 'escape';
    if (isCr || this.#previous !== 'cr') this.line++;
    this.#previous = isCr ? 'cr' : 'other';
    if (!this.#inQuotes && !isEscaped) this.#endRecord(at);
  }

  #endRecord(end: number): void {
    if (end > this.start && this.startLine >= this.#firstLine) this.found(end);
    else this.skip();
  }
}
