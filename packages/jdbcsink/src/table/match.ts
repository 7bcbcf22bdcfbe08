import type { Column } from '@rowline/core';
import { findColumn, type Table, type TableColumn } from '@rowline/sql';

export interface Match {
  readonly column: TableColumn | undefined;
  /** The index of another of the source's columns that has the better claim to it. */
  readonly rival: number | undefined;
}

/** The table's column for each of the source's. Case is ignored where only one column then has the name. */
export function matchColumns(sourceColumns: readonly Column[], table: Table): Match[] {
  const columns = sourceColumns.map(({ name }) => findColumn(table.columns, name));
  return columns.map((column, source) => {
    if (!column) return { column, rival: undefined };
    const exact = sourceColumns.findIndex(({ name }) => name === column.name);
    const best = exact < 0 ? columns.indexOf(column) : exact;
    return { column, rival: best === source ? undefined : best };
  });
}
