import { badValue, type Column, quoted, type Row } from '@rowline/core';
import { QUOTE } from '../ascii';
import { undecodable } from '../input/errors';
import type { RecordParser, RecordText } from '../input/records';
import { type Cell, type CellSyntax, isFilled, splitCells } from './cells';
import { NULL_ROW, unescapeFormula } from './escape';
import type { Layout } from './layout';

/** Turns the records below a header into rows. */
export class CsvParser implements RecordParser {
  readonly columns: readonly Column[];
  readonly #header: readonly (Column | undefined)[];
  /** The cells up to the last that has a name. */
  readonly #width: number;
  readonly #syntax: CellSyntax;
  readonly #unescapes: boolean;

  /** `header` has a gap for each cell with no name. */
  constructor(header: readonly (Column | undefined)[], { delimiter, isSpaced }: Layout, unescapes: boolean) {
    this.columns = header.filter((column) => column !== undefined);
    this.#header = header;
    this.#width = header.findLastIndex(Boolean) + 1;
    this.#syntax = { delimiter: delimiter.charCodeAt(0), isSpaced, width: this.#width };
    this.#unescapes = unescapes;
  }

  parse(text: RecordText, start: number, end: number): Row | undefined {
    const cells = splitCells(text, start, end, this.#syntax);
    if (!cells.some(isFilled) && !text.bytes.subarray(start, end).includes(QUOTE)) return undefined;
    const isNullRow = cells[0] === NULL_ROW && end - start === NULL_ROW.length + cells.length - 1;
    if (isNullRow) cells[0] = null;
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

  /** One such line means that the whole file has another encoding, which may make other lines misread. */
  undecodable(line: number): Error {
    return undecodable(`line ${line}`, 'utf-8');
  }

  /** Spreadsheets save empty columns too. Only those may go without a name. */
  #named(cells: readonly Cell[]): Cell[] {
    const stray = cells.findIndex((cell, index) => !this.#header[index] && isFilled(cell));
    if (cells.length < this.#width || stray >= this.#header.length) {
      const split = `split at the delimiter ${quoted(String.fromCharCode(this.#syntax.delimiter))}`;
      throw badValue(`${split}, it has ${cells.length} cells and the header has ${this.#width}`);
    }
    if (stray >= 0) throw badValue(`cell ${stray + 1} has a value, and no name in the header`);
    return cells.filter((_, index) => this.#header[index]);
  }
}
