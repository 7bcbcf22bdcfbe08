import { type ConversionOptions, type NodeContext, RowlineError } from '@rowline/core';
import { displayName, type Table, type TableColumn } from '@rowline/sql';
import type { Repeats } from '../compare/unmatched';
import type { Side, TableSide } from '../ends/table-side';
import type { TableNames } from '../report';
import { ColumnRule } from '../values/column-rule';
import { RowRule } from '../values/row-rule';

/** Something to compare. It is opened when its turn comes, so that its faults are its own. */
export interface Subject extends TableNames {
  open(context: NodeContext): Promise<Pair>;
}

/** Rows of a source and the table that should hold them, with the same columns in the same order. */
export interface Pair {
  readonly source: Side;
  readonly target: TableSide;
  /** The target's table. */
  readonly table: Table;
  readonly rule: RowRule;
  readonly repeats: Repeats;
  readonly conversion: ConversionOptions;
  readonly missingColumns: readonly string[];
  readonly extraColumns: readonly string[];
  /** The job that fills the table is known never to update a row. */
  readonly isInsertOnly?: boolean;
  /** Why a repair would do harm, if it would. */
  readonly cannotRepair?: string;
}

export function rowRule(
  source: Side,
  target: TableSide,
  key: readonly number[],
  conversion: ConversionOptions,
): RowRule {
  const { declared, end } = target.shape;
  const columns = declared.map((column, at) => {
    const from = (source.columns[at] as TableColumn).type;
    const readAs = (target.columns[at] as TableColumn).type;
    return new ColumnRule(
      { from, column, readAs, isConverted: source.isConverted },
      conversion,
      end.comparison,
    );
  });
  return new RowRule(columns, key);
}

/** The table's unique keys that identify every row, as places among `columns`. */
export function keysOf(table: Table, columns: readonly TableColumn[]): number[][] {
  return table.uniqueKeys
    .map((names) => names.map((name) => columns.findIndex((column) => column.name === name)))
    .filter((places) => places.every((at) => columns[at]?.nullable === false));
}

export function hasKey(keys: readonly (readonly number[])[], key: readonly number[]): boolean {
  return keys.some((other) => other.length === key.length && other.every((at) => key.includes(at)));
}

export function requireColumns(columns: readonly TableColumn[], table: Table): void {
  if (columns.length > 0) return;
  const message = `${displayName(table)} has none of the source's columns, so its rows cannot be compared`;
  throw new RowlineError('fatal', 'COLUMN_NOT_FOUND', message);
}
