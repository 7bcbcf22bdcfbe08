import { CR, LF, QUOTE, SPACE } from '../ascii';
import { badInput } from '../input/errors';
import { Framer } from '../input/framer';

/** A record ends at LF, CR or CRLF outside quotes. A quote opens a cell only at its start. */
export class CsvFramer extends Framer {
  readonly #delimiter: number;
  readonly #firstLine: number;
  #inQuotes = false;
  /** The last quote closed a cell, unless the next byte is a quote too. */
  #justClosed = false;
  #afterCr = false;

  /** Lines before `firstLine` are passed over, whatever is in them. */
  constructor(maxRecordBytes: number, delimiter: string, firstLine: number) {
    super(maxRecordBytes);
    this.#delimiter = delimiter.charCodeAt(0);
    this.#firstLine = firstLine;
  }

  protected advance(): void {
    const { bytes } = this;
    let at = this.cursor;
    for (; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte <= QUOTE && (byte === QUOTE || byte === LF || byte === CR)) break;
    }
    if (at > this.cursor) this.#justClosed = this.#afterCr = false;
    this.cursor = Math.min(at + 1, bytes.length);
    if (at === bytes.length) return;
    if (bytes[at] === QUOTE) this.#quote(at);
    else this.#lineBreak(at);
  }

  finish(): void {
    if (this.#inQuotes) {
      throw badInput(
        `the input ends inside a quoted cell of the record that starts on line ${this.startLine}`,
      );
    }
    this.#endRecord(this.cursor);
  }

  #quote(at: number): void {
    const wasInQuotes = this.#inQuotes;
    this.#inQuotes = !wasInQuotes && (this.#justClosed || this.#startsCell(at));
    this.#justClosed = wasInQuotes;
    this.#afterCr = false;
  }

  #startsCell(quote: number): boolean {
    let at = quote;
    while (at > this.start && this.bytes[at - 1] === SPACE) at--;
    return this.line >= this.#firstLine && (at === this.start || this.bytes[at - 1] === this.#delimiter);
  }

  #lineBreak(at: number): void {
    const isCr = this.bytes[at] === CR;
    if (isCr || !this.#afterCr) this.line++;
    this.#afterCr = isCr;
    this.#justClosed = false;
    if (!this.#inQuotes) this.#endRecord(at);
  }

  #endRecord(end: number): void {
    if (end > this.start && this.startLine >= this.#firstLine) this.found(end);
    else this.skip();
  }
}
