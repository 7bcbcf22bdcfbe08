import { type ColumnType, type Converter, isRowlineError, type Value } from '@rowline/core';
import type { TableColumn, TextField } from '@rowline/sql';
import { inferredKindOf } from '../schema/inferred';

/** How one of a source's columns goes into one of the table's. */
export interface Field {
  readonly source: number;
  readonly column: TableColumn;
  readonly convert: Converter | undefined;
  /** Why the cell may not be null, if it may not. */
  readonly needsValue: string | undefined;
  readonly mayBeAbsent: boolean;
  /** What stands for an absent cell: null where that makes no difference, so that more rows share a shape. */
  readonly absent: null | undefined;
  readonly isExcused: boolean;
}

/** The same field for a writer that reads cells straight from their text. */
export function textField(field: Field, from: ColumnType): TextField {
  const { source, column, convert, needsValue, mayBeAbsent, absent, isExcused } = field;
  const forNull = needsValue === undefined ? null : undefined;
  const forAbsent = mayBeAbsent ? absent : undefined;
  return {
    source,
    // `f` is false in a declared column, and may be a letter in an inferred one.
    isPlain: !isExcused && readsPlainly(from, column.type) && inferredKindOf(column) !== 'boolean',
    convert(cell: Value): Value {
      if (cell === undefined) return forAbsent;
      try {
        return (cell !== null && convert ? convert(cell) : cell) ?? forNull;
      } catch (error) {
        if (!isRowlineError(error, 'row')) throw error;
        return undefined;
      }
    },
  };
}

/** Whether the usual spelling of the column's type means in this source what it means anywhere. */
function readsPlainly(from: ColumnType, { kind }: ColumnType): boolean {
  if (from.kind !== 'spelled') return from.kind === 'dynamic' || from.kind === kind;
  const hasLocalNumbers = from.decimalSeparator === ',' || from.pointMayGroup;
  return !(hasLocalNumbers && (kind === 'decimal' || kind === 'float'));
}
