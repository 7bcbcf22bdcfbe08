import { type Column, isRowlineError, type Row, type RowSet, type TextCells } from '@rowline/core';
import { CELL_FORM, CELL_SPAN } from '@rowline/core/internal';
import { type RecordParser, type Records, RecordText } from './records';

/** What the batches of one input share. */
export interface Reading {
  /** What comes before a line's number in a place. */
  readonly lines: string;
  /** The sink took the last batch as text, so the next is not made into rows until it asks for them. */
  wantsSpans: boolean;
}

/** What came of checking the records. The first caller gets it, so that a long queue holds only text. */
interface FirstPass {
  readonly rows?: readonly Row[];
  readonly spans?: Int32Array;
}

/** Rows that are kept as the text that they were read from. */
export class TextRows implements RowSet {
  readonly columns: readonly Column[];
  readonly length: number;
  readonly bytes: number;
  readonly #records: Records;
  readonly #parser: RecordParser;
  readonly #reading: Reading;
  #first: FirstPass;

  constructor(
    records: Records,
    parser: RecordParser,
    columns: readonly Column[],
    reading: Reading,
    first: FirstPass = {},
  ) {
    this.columns = columns;
    this.length = records.length;
    this.bytes = records.size;
    this.#records = records;
    this.#parser = parser;
    this.#reading = reading;
    this.#first = first;
  }

  rows(): readonly Row[] {
    const { rows = this.#parse(), spans } = this.#takeFirst();
    if (spans) this.#reading.wantsSpans = false;
    // The parser makes a row as wide as the columns that it knows at the time.
    const width = this.columns.length;
    for (const row of rows) if (row.length !== width) (row as unknown[]).length = width;
    return rows;
  }

  textCells(): TextCells | undefined {
    const parser = this.#parser;
    this.#reading.wantsSpans = true;
    if (this.#first.rows || parser.columns !== this.columns) return undefined;
    const { spans = locateCells(this.#records, parser) } = this.#takeFirst();
    if (!spans) return undefined;
    const text = new RecordText(this.#records);
    return {
      bytes: text.bytes,
      spans,
      valueAt(index) {
        const form = spans[index] as number;
        if (form === CELL_FORM.absent) return undefined;
        if (form === CELL_FORM.null) return null;
        return parser.valueAt(text, form, spans[index + 1] as number, spans[index + 2] as number);
      },
    };
  }

  slice(start: number, end: number): RowSet {
    return new TextRows(this.#records.slice(start, end), this.#parser, this.columns, this.#reading);
  }

  locate(row: number): string {
    return `${this.#reading.lines} ${this.#records.line(row)}`;
  }

  #takeFirst(): FirstPass {
    const first = this.#first;
    this.#first = {};
    return first;
  }

  #parse(): Row[] {
    const records = this.#records;
    const text = new RecordText(records);
    const rows: Row[] = [];
    for (let row = 0; row < records.length; row++) {
      rows.push(this.#parser.parse(text, records.start(row), records.end(row), records.line(row)) as Row);
    }
    return rows;
  }
}

/** Where the cells of the records are, if each is an ordinary row of the parser's columns. */
export function locateCells(records: Records, parser: RecordParser): Int32Array | undefined {
  const text = new RecordText(records);
  const rowSpan = parser.columns.length * CELL_SPAN;
  const spans = new Int32Array(records.length * rowSpan);
  try {
    for (let row = 0; row < records.length; row++) {
      if (!parser.locate(text, records.start(row), records.end(row), records.line(row), spans, row * rowSpan))
        return undefined;
    }
    return spans;
  } catch (error) {
    // Parsing the records meets the same fault, and knows what to do about it.
    if (!isRowlineError(error)) throw error;
    return undefined;
  }
}
