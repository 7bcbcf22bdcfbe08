import { type Column, type Row, RowlineError, type RowSet } from '@rowline/core';
import { ByteWriter } from '@rowline/core/internal';
import { LF, QUOTE } from '../ascii';
import type { Encoder } from '../format';
import type { WriteSettings } from '../options';
import { blame, notInColumns, perSchema } from '../output/plans';
import { CellWriter, type WriteCell } from './cell-writer';
import { byteOf, DUMP_NULL } from './dialect';

interface Field {
  /** Where its cell is in a row, or -1 if the rows lack it. */
  readonly index: number;
  readonly write: WriteCell;
}

interface Plan {
  /** One for each name in the header. */
  readonly fields: readonly Field[];
  /** The columns that the header lacks. */
  readonly unplaced: readonly number[];
  /** Every cell can be made from its JSON form, which some sources give without decoding their rows. */
  readonly goesByJson: boolean;
}

const out = new ByteWriter();

export class CsvEncoder implements Encoder<Buffer> {
  readonly fixesColumns = true;
  readonly #settings: WriteSettings;
  readonly #delimiter: number;
  readonly #cells: CellWriter;
  readonly #planOf = perSchema((columns) => this.#plan(columns));
  #names: readonly string[] | undefined;
  #headerLine: Buffer = Buffer.alloc(0);
  #isHeaderWritten = false;

  constructor(settings: WriteSettings) {
    this.#settings = settings;
    this.#delimiter = byteOf(settings.delimiter ?? ',');
    this.#cells = new CellWriter(settings);
    if (settings.columns) this.#setHeader(settings.columns);
  }

  encode(data: RowSet): Buffer {
    if (!this.#names && data.columns.length > 0) this.#setHeader(data.columns.map(({ name }) => name));
    if (data.length === 0) return Buffer.alloc(0);
    const { fields, unplaced, goesByJson } = this.#planOf(data);
    const writeNextJson = goesByJson ? data.jsonCells?.() : undefined;
    const rows = writeNextJson ? [] : data.rows();
    out.length = 0;
    let row = 0;
    let index = 0;
    try {
      for (; row < data.length; row++) {
        const values = writeNextJson ? undefined : (rows[row] as Row);
        for (index of unplaced)
          if (values?.[index] != null) throw notInColumns(data, row, index, 'the CSV header');
        const lineStart = out.length;
        let firstCellEnd = lineStart;
        for (let position = 0; position < fields.length; position++) {
          if (position > 0) out.byte(this.#delimiter);
          const field = fields[position] as Field;
          const start = out.length;
          index = field.index;
          if (writeNextJson) {
            writeNextJson(out);
            this.#cells.rewriteJson(out, start, field.write);
          } else if (index >= 0 && values?.[index] != null) field.write(values[index], out);
          else out.utf8(this.#settings.nullText);
          if (position === 0) firstCellEnd = out.length;
        }
        out.byte(LF);
        this.#setLineApart(lineStart, firstCellEnd, fields.length);
      }
    } catch (error) {
      throw blame(error, data, row, index);
    }
    return out.take();
  }

  place(rows: Buffer): Buffer {
    return this.#isHeaderWritten ? rows : Buffer.concat([this.#takeHeader(), rows]);
  }

  ending(): Buffer {
    return this.#takeHeader();
  }

  /** The header, if it is known and still to be written. */
  #takeHeader(): Buffer {
    if (this.#isHeaderWritten || !this.#names) return Buffer.alloc(0);
    this.#isHeaderWritten = true;
    return this.#headerLine;
  }

  #setHeader(names: readonly string[]): void {
    out.length = 0;
    for (const [position, name] of names.entries()) {
      if (position > 0) out.byte(this.#delimiter);
      this.#cells.writeText(name, out);
    }
    out.byte(LF);
    this.#names = names;
    if (this.#settings.header) this.#headerLine = out.take();
  }

  /** Readers skip a blank line and a repeated header, so a row that looks like either is marked as a row. */
  #setLineApart(start: number, firstCellEnd: number, cells: number): void {
    const length = out.length - start;
    if (length !== cells && length !== this.#headerLine.length) return;
    const isHeader =
      out.bytes[start] !== QUOTE && this.#headerLine.compare(out.bytes, start, out.length) === 0;
    if (length !== cells && !isHeader) return;
    const firstCell = out.bytes.toString(undefined, start, firstCellEnd);
    const rest = out.bytes.toString(undefined, firstCellEnd, out.length);
    out.length = start;
    out.utf8(`${isHeader ? `"${firstCell}"` : DUMP_NULL}${rest}`);
  }

  #plan(columns: readonly Column[]): Plan {
    if (!this.#names) {
      const message = 'the first records have no fields for a CSV header; set columns';
      throw new RowlineError('fatal', 'NO_COLUMNS', message);
    }
    const indexes = new Map(columns.map(({ name }, index) => [name, index]));
    const fields = this.#names.map((name): Field => {
      const index = indexes.get(name) ?? -1;
      indexes.delete(name);
      return { index, write: this.#cells.writerFor(columns[index]?.type ?? { kind: 'text' }) };
    });
    const isInOrder = indexes.size === 0 && fields.every(({ index }, position) => index === position);
    const goesByJson = isInOrder && columns.every(({ type }) => this.#cells.canRewriteJson(type));
    return { fields, unplaced: [...indexes.values()], goesByJson };
  }
}
