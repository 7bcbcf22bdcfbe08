import type { ColumnType } from '../../column';
import type { Value } from '../../value';

/** Takes a cell that is neither null nor absent. Throws an error of kind `row` if the target cannot hold it. */
export type Converter = (cell: Value) => Value;

export interface ConversionOptions {
  /** The zone of the zone-less side, between a column with a zone and one without. UTC unless given. */
  readonly timeZone?: string;
  /** `NULL` writes NULL for a zero date that the target cannot hold. */
  readonly zeroDates?: 'REJECT' | 'NULL';
  /** The column may have been made for these values, with a scale that no user declared. */
  readonly makesColumns?: boolean;
}

/** What a conversion needs in order to convert the parts of a value. */
export interface Conversion {
  readonly options: ConversionOptions;
  /** Like `converter`, but gives a function even where cells can pass as they are. */
  between(from: ColumnType, to: ColumnType): Converter;
}

/** A cell's meaning, as a cell of a plainer type. */
export interface Reading {
  readonly type: ColumnType;
  readonly read: Converter;
}

/** How values enter and leave the columns of one format. `undefined` leaves the pair to the rules of their kinds. */
export interface FormatRules<Own> {
  into?(from: ColumnType, to: ColumnType, format: Own, conversion: Conversion): Converter | undefined;
  outOf?(from: ColumnType, to: ColumnType, format: Own, conversion: Conversion): Reading | undefined;
}
