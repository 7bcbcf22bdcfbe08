import { badValue, type Column, quoted, type Row } from '@rowline/core';
import { CELL_FORM, CELL_SPAN } from '@rowline/core/internal';
import { APOSTROPHE, isSpace } from '../ascii';
import { badInput, undecodable } from '../input/errors';
import type { RecordParser, RecordText } from '../input/records';
import type { ReadSettings } from '../options';
import { type Cell, CellSplitter, isFilled } from './cells';
import { byteOf, type Dialect, DUMP_NULL, isDump, mayNeverQuote } from './dialect';
import { unescapeFormula } from './escape';
import type { Header } from './header';
import type { Layout } from './layout';
import { RepeatedHeader } from './repeated-header';

/** Turns the records below a header into rows. */
export class CsvParser implements RecordParser {
  readonly columns: readonly Column[];
  readonly #header: Header;
  /** The cells up to the last that has a name. */
  readonly #width: number;
  readonly #dialect: Dialect;
  readonly #splitter: CellSplitter;
  readonly #repeatedHeader: RepeatedHeader | undefined;
  readonly #unescapes: boolean;
  /** Quotes are taken for quoting only because nothing has said otherwise. */
  readonly #questionsQuotes: boolean;

  constructor(header: Header, layout: Layout, settings: ReadSettings) {
    const { dialect, isSpaced } = layout;
    const { nullText: nullTexts = isDump(dialect) ? [DUMP_NULL] : ['', DUMP_NULL], repeatedHeader } =
      settings;
    this.columns = header.columns.filter((column) => column !== undefined);
    this.#header = header;
    this.#width = header.columns.findLastIndex(Boolean) + 1;
    this.#dialect = dialect;
    this.#splitter = new CellSplitter(dialect, { isSpaced, nullTexts });
    const skipsHeaders = settings.header !== false && repeatedHeader !== 'KEEP';
    this.#repeatedHeader = skipsHeaders ? new RepeatedHeader(layout, repeatedHeader === 'SKIP') : undefined;
    this.#unescapes = settings.escapeFormulas;
    this.#questionsQuotes =
      settings.quote === undefined && dialect.quote !== '' && mayNeverQuote(dialect.delimiter);
  }

  parse(text: RecordText, start: number, end: number, line: number): Row | undefined {
    if (this.#isBlank(text.bytes, start, end)) return undefined;
    if (this.#questionsQuotes) this.#refuseJoinedRows(text.ascii(start, end), line);
    const cells = this.#splitter.split(text, start, end);
    if (this.#repeatedHeader?.matches(cells[0], text, start, end, line)) return undefined;
    const row =
      cells.length === this.#width && cells.length === this.columns.length ? cells : this.#named(cells);
    if (this.#unescapes) {
      for (let index = 0; index < row.length; index++) {
        const cell = row[index];
        if (cell) row[index] = unescapeFormula(cell);
      }
    }
    return row;
  }

  locate(
    text: RecordText,
    start: number,
    end: number,
    line: number,
    spans: Int32Array,
    index: number,
  ): boolean {
    const { bytes } = text;
    const { length } = this.columns;
    if (length !== this.#width || this.#isBlank(bytes, start, end)) return false;
    if (this.#questionsQuotes) this.#refuseJoinedRows(text.ascii(start, end), line);
    if (this.#splitter.locate(bytes, start, end, spans, index, length) !== length) return false;
    if (this.#repeatedHeader?.mayStartWith(bytes[spans[index + 1] as number] as number)) {
      const [form, from, to] = [
        spans[index] as number,
        spans[index + 1] as number,
        spans[index + 2] as number,
      ];
      const first = form === CELL_FORM.null ? null : this.#splitter.textOf(text, form, from, to);
      if (this.#repeatedHeader.matches(first, text, start, end, line)) return false;
    }
    for (let at = index; this.#unescapes && at < index + length * CELL_SPAN; at += CELL_SPAN) {
      const mayBeFormula = spans[at] === CELL_FORM.bare && bytes[spans[at + 1] as number] === APOSTROPHE;
      if (mayBeFormula) spans[at] = CELL_FORM.other;
    }
    return true;
  }

  valueAt(text: RecordText, form: number, start: number, end: number): string {
    const cell = this.#splitter.textOf(text, form, start, end);
    return this.#unescapes ? unescapeFormula(cell) : cell;
  }

  /** One such line means that the whole file has another encoding, which may make other lines misread. */
  undecodable(line: number): Error {
    return undecodable(`line ${line}`, 'utf-8');
  }

  /** In a dump, a record of delimiters alone is a row of empty strings. */
  #isBlank(bytes: Buffer, start: number, end: number): boolean {
    const delimiter = byteOf(this.#dialect.delimiter);
    for (let at = start; at < end; at++) {
      if (bytes[at] !== delimiter && !isSpace(bytes[at] as number)) return false;
    }
    return !isDump(this.#dialect);
  }

  /** A record whose every line would be a row by itself may come from a program that never quotes. */
  #refuseJoinedRows(record: string, line: number): void {
    if (!/[\r\n]/.test(record)) return;
    let lines = 0;
    for (const [text] of record.matchAll(/[^\r\n]+/g)) {
      if (
        text.split(this.#dialect.delimiter, this.#header.columns.length + 1).length !==
        this.#header.columns.length
      )
        return;
      lines++;
    }
    const fault = `the ${lines} lines from line ${line} could be one row with a quoted cell, or ${lines} rows with quotes in their text`;
    throw badInput(`${fault}; set quote to "" if the file never quotes, or else to '"'`, 'quote');
  }

  /** Spreadsheets save empty columns too. Only those, and row numbers, may go without a name. */
  #named(cells: readonly Cell[]): Cell[] {
    const { columns, hasRowNumbers } = this.#header;
    const isRowNumber = (cell: string, index: number): boolean =>
      index === 0 && hasRowNumbers === true && /^\d+$/.test(cell);
    const stray = cells.findIndex(
      (cell, index) => !columns[index] && isFilled(cell) && !isRowNumber(cell, index),
    );
    if (cells.length < this.#width || stray >= columns.length) {
      const split = `split at the delimiter ${quoted(this.#dialect.delimiter)}`;
      throw badValue(`${split}, it has ${cells.length} cells and the header has ${this.#width}`);
    }
    if (stray >= 0)
      throw badValue(`cell ${stray + 1} has a value, and no name in the header; columns can name it`);
    return cells.filter((_, index) => columns[index]);
  }
}
