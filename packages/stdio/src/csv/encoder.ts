import {
  badValue,
  type Column,
  type ColumnType,
  cellText,
  quoted,
  type Row,
  RowlineError,
  type RowSet,
  type Value,
} from '@rowline/core';
import { isExactNumber } from '@rowline/core/internal';
import type { StdoutSettings } from '../options';
import { blame, type Encoder, perSchema } from '../output/encoder';
import { escapeFormula, NULL_ROW } from './escape';
import { USUAL_DELIMITERS } from './layout';

const NEGATIVE_NUMBER = /^-\d[\d.,]*(?:[eE][+-]?\d+)?$/;

interface Plan {
  /** For each name in the header, where its cell is in a row, if anywhere. */
  readonly cells: readonly (
    | { readonly index: number; readonly encode: (cell: Value) => string }
    | undefined
  )[];
  /** The columns that the header lacks. */
  readonly unplaced: readonly number[];
}

export class CsvEncoder implements Encoder {
  readonly #delimiter: string;
  readonly #escapes: boolean;
  readonly #needsQuotes: RegExp;
  readonly #planOf = perSchema((columns) => this.#plan(columns));
  #header: readonly string[] | undefined;
  #isHeaderWritten = false;

  constructor({ delimiter = ',', columns, escapeFormulas }: StdoutSettings) {
    this.#delimiter = delimiter;
    this.#escapes = escapeFormulas;
    this.#header = columns;
    // Every usual delimiter is quoted: a spreadsheet that splits at another would find a formula after it.
    this.#needsQuotes = new RegExp(`["\\r\\n\\${delimiter}${USUAL_DELIMITERS.join('')}]|^\\s|\\s$|^$`);
  }

  encode(data: RowSet): Buffer {
    if (data.columns.length > 0) this.#header ??= data.columns.map(({ name }) => name);
    if (data.length === 0) return Buffer.alloc(0);
    const { cells, unplaced } = this.#planOf(data);
    const rows = data.rows();
    let text = '';
    let row = 0;
    let index = 0;
    try {
      for (; row < rows.length; row++) {
        const values = rows[row] as Row;
        for (index of unplaced) if (values[index] != null) throw notInHeader(data, row, index);
        let line = '';
        for (let position = 0; position < cells.length; position++) {
          if (position > 0) line += this.#delimiter;
          const cell = cells[position];
          if (!cell) continue;
          index = cell.index;
          if (values[index] != null) line += cell.encode(values[index]);
        }
        text += line.length < cells.length ? `${NULL_ROW}${line}\n` : `${line}\n`;
      }
    } catch (error) {
      throw blame(error, data, row, index);
    }
    return Buffer.from(text);
  }

  place(rows: Buffer): Buffer {
    return this.#isHeaderWritten ? rows : Buffer.concat([Buffer.from(this.ending()), rows]);
  }

  /** The header, if it is known and still to be written. */
  ending(): string {
    if (this.#isHeaderWritten || !this.#header) return '';
    this.#isHeaderWritten = true;
    return `${this.#header.map((name) => this.#text(name)).join(this.#delimiter)}\n`;
  }

  #plan(columns: readonly Column[]): Plan {
    if (!this.#header) {
      throw new RowlineError(
        'fatal',
        'NO_COLUMNS',
        'the first records have no fields for a CSV header; set columns',
      );
    }
    const indexes = new Map(columns.map(({ name }, index) => [name, index]));
    const cells = this.#header.map((name) => {
      const index = indexes.get(name);
      indexes.delete(name);
      return index === undefined
        ? undefined
        : { index, encode: this.#encoder((columns[index] as Column).type) };
    });
    return { cells, unplaced: [...indexes.values()] };
  }

  #encoder(type: ColumnType): (cell: Value) => string {
    const asIs = (cell: Value): string => this.#quoted(cellText(cell, type));
    const asText = (cell: Value): string => this.#text(cellText(cell, type));
    switch (type.kind) {
      case 'boolean':
      case 'integer':
      case 'decimal':
      case 'float':
        return USUAL_DELIMITERS.includes(this.#delimiter) ? (cell) => cellText(cell, type) : asIs;
      case 'json':
      case 'spelled':
        return (cell) => (NEGATIVE_NUMBER.test(cell as string) ? asIs(cell) : asText(cell));
      case 'dynamic':
        return (cell) =>
          typeof cell === 'number' || typeof cell === 'bigint' || isExactNumber(cell)
            ? asIs(cell)
            : asText(cell);
      default:
        return asText;
    }
  }

  #text(text: string): string {
    if (!text.isWellFormed()) throw badValue('it holds half of a UTF-16 surrogate pair');
    return this.#quoted(this.#escapes ? escapeFormula(text) : text);
  }

  #quoted(text: string): string {
    return text === NULL_ROW || this.#needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }
}

function notInHeader(data: RowSet, row: number, index: number): RowlineError {
  const { name } = data.columns[index] as Column;
  const fault = `${data.locate?.(row) ?? 'a row'} has a value for ${quoted(name)}, which is not in the CSV header`;
  const message = `${fault}; list every column in the option columns, or write JSON`;
  return new RowlineError('fatal', 'COLUMNS_CHANGED', message, { column: name, option: 'columns' });
}
