import type { Column } from '@rowline/core';
import { positionOf } from '@rowline/core/internal';
import { findColumn, type Table, type TableColumn } from '@rowline/sql';
import type { SinkSettings } from '../settings';

/** Some of a table's columns. */
export interface PartOfTable extends Table {
  readonly whole?: Table;
}

export interface Match {
  readonly column: TableColumn | undefined;
  /** The index of another of the source's columns that has the better claim to it. */
  readonly rival: number | undefined;
}

/** The table's column for each of the source's. Case is ignored where only one column then has the name. */
export function matchColumns(sourceColumns: readonly Column[], table: Table): Match[] {
  const inOrder = writableColumns(table);
  const columns = sourceColumns.map((source) => {
    const position = positionOf(source);
    return findColumn(
      table.columns,
      position === undefined ? source.name : (inOrder[position]?.name ?? source.name),
    );
  });
  return columns.map((column, source) => {
    if (!column) return { column, rival: undefined };
    const exact = sourceColumns.findIndex(({ name }) => name === column.name);
    const best = exact < 0 ? columns.indexOf(column) : exact;
    return { column, rival: best === source ? undefined : best };
  });
}

/** Cells with no names are refused unless they are as many as the columns, since any of those might be left out. */
export function misplaced(
  sourceColumns: readonly Column[],
  table: Table,
  { addColumns }: SinkSettings,
): { readonly error: string } | undefined {
  const cells = sourceColumns.filter((column) => positionOf(column) !== undefined).length;
  const { length } = writableColumns(table);
  if (cells === 0 || cells === length || (cells > length && addColumns)) return undefined;
  return {
    error: `it has ${cells} cells with no names, and the table has ${length} columns; set columns to name them`,
  };
}

function writableColumns(table: PartOfTable): TableColumn[] {
  return (table.whole ?? table).columns.filter(({ generated }) => !generated);
}
