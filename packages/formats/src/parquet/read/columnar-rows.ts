import { isUtf8 } from 'node:buffer';
import type { Column, Row, RowSet, TextCells, Value } from '@rowline/core';
import { ByteWriter, CELL_FORM, CELL_SPAN } from '@rowline/core/internal';
import type { ColumnCells } from './column-cells';
import { columnFrom, damaged } from './damage';

interface Layout {
  readonly columns: readonly Column[];
  readonly rowBytes: number;
  /** The file's. */
  readonly name: string | undefined;
}

const out = new ByteWriter();

/** Rows that stay in their pages until they are asked for, so that a long queue costs the collector little. */
export function columnarRows(
  layout: Layout,
  cells: readonly ColumnCells[],
  firstRow: number,
  length: number,
): RowSet {
  const { columns, rowBytes, name } = layout;
  /** The sink decodes the cells, where nothing else would name the file. */
  function decoding<Result>(column: number, decode: (own: ColumnCells) => Result): Result {
    try {
      return decode(cells[column] as ColumnCells);
    } catch (error) {
      return damaged(`${name ?? 'the input'}: ${columnFrom(columns[column] as Column, firstRow)}`)(error);
    }
  }
  const valuesOf = (column: number): readonly Value[] => decoding(column, (own) => own.values());
  // A search for a bad row takes many slices.
  let kept: (readonly Value[])[] | undefined;

  function textCells(): TextCells | undefined {
    const step = cells.length * CELL_SPAN;
    const spans = new Int32Array(length * step).fill(CELL_FORM.other);
    out.length = 0;
    for (const column of cells.keys())
      decoding(column, (own) => own.print?.(out, spans, column * CELL_SPAN, step));
    const bytes = out.take();
    const values = cells.map((own, column) => (own.print ? undefined : valuesOf(column)));
    const valueAt = (index: number, column: number): Value => {
      values[column] ??= valuesOf(column);
      return values[column][(index / step) | 0];
    };
    return isUtf8(bytes) ? { bytes, spans, valueAt } : undefined;
  }

  return {
    columns,
    length,
    bytes: Math.ceil(length * rowBytes),
    locate: (row) => `${name === undefined ? '' : `${name} `}row ${firstRow + row + 1}`,
    textCells,
    rows() {
      const values = cells.map((_, column) => valuesOf(column));
      const rows = new Array<Row>(length);
      for (let row = 0; row < length; row++) {
        const own = new Array<Value>(values.length);
        for (let index = 0; index < own.length; index++) own[index] = (values[index] as Value[])[row];
        rows[row] = own;
      }
      return rows;
    },
    slice(start, end) {
      kept ??= cells.map((_, column) => valuesOf(column));
      const sliced = kept.map((values) => ({ values: () => values.slice(start, end) }));
      return columnarRows(layout, sliced, firstRow + start, end - start);
    },
  };
}
