import type { Column, Row, Value } from '@rowline/core';
import type { LoggedTable, QualifiedName, TableEvent } from '../../../dialect';
import { unreadableLog } from '../../../log/errors';
import type { Bytes } from './bytes';
import { type CellReader, cellReader, type Declared, isDeclaredAs } from './cells';
import type { MappedColumn } from './table-map';
import type { TextDecoding } from './text';

/** Columns that the server keeps for an index, and shows to no one. */
const HIDDEN = /^(?:DB_ROW_HASH_\d+$|!hidden!)/;

/** Why the rows of a table map cannot be read. */
export type Obstacle = Pick<TableEvent, 'op' | 'reason'>;

/** A table as a table map event describes it, which reads the rows that follow that event. */
export class MappedTable implements LoggedTable {
  readonly schema: string;
  readonly name: string;
  readonly columns: readonly Column[];
  readonly #readers: readonly CellReader[];
  /** Where each column of the log is in `columns`. A hidden one is past the end. */
  readonly #places: readonly number[];

  private constructor(
    table: QualifiedName,
    columns: readonly Column[],
    readers: readonly CellReader[],
    places: readonly number[],
  ) {
    this.schema = table.schema;
    this.name = table.name;
    this.columns = columns;
    this.#readers = readers;
    this.#places = places;
  }

  static async of(
    table: QualifiedName,
    mapped: readonly MappedColumn[],
    declared: ReadonlyMap<string, Declared>,
    text: TextDecoding,
  ): Promise<MappedTable | Obstacle> {
    const columns: Column[] = [];
    const readers: CellReader[] = [];
    const places: number[] = [];
    for (const column of mapped) {
      const { name } = column;
      if (name === undefined) {
        return { op: 'unreadable', reason: 'its changes were logged while binlog_row_metadata was not FULL' };
      }
      const now = declared.get(name);
      if (now && !isDeclaredAs(column, now))
        return { op: 'rewrite', reason: 'a column has had another type' };
      readers.push(await cellReader(column, now, text));
      const isHidden = !now && HIDDEN.test(name);
      places.push(
        isHidden ? mapped.length : columns.push({ name, type: now?.type ?? { kind: 'other' } }) - 1,
      );
    }
    return new MappedTable(table, columns, readers, places);
  }

  /** Reads the bitmap of the columns that an event's rows have, and gives their numbers. */
  readPresent(bytes: Bytes, width: number): readonly number[] {
    if (width !== this.#readers.length) throw unreadableLog('a row has the wrong number of columns');
    const bitmap = bytes.take((width + 7) >> 3);
    const present: number[] = [];
    for (let column = 0; column < width; column++) {
      if ((bytes.data[bitmap + (column >> 3)] as number) & (1 << (column & 7))) present.push(column);
    }
    return present;
  }

  /** A row is a bitmap of its NULLs, and then its other cells. */
  readRow(bytes: Bytes, present: readonly number[]): Row {
    const width = this.columns.length;
    const row = new Array<Value>(width);
    const nulls = bytes.take((present.length + 7) >> 3);
    if (present.length < this.#readers.length) row.fill(undefined);
    for (let index = 0; index < present.length; index++) {
      const column = present[index] as number;
      const place = this.#places[column] as number;
      const isNull = (bytes.data[nulls + (index >> 3)] as number) & (1 << (index & 7));
      const cell = isNull
        ? null
        : (this.#readers[column] as CellReader)(bytes, place < width ? row : [], place);
      if (place < width) row[place] = cell;
    }
    return row;
  }
}
