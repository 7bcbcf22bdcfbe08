import type { ColumnType } from '@rowline/core';
import type { TableName } from '../table';

/**
 * How to change the type of a column that has rows. With it, and with the comments of columns in the catalogue,
 * `createTable` gives CSV and records the types that their values show.
 */
export interface Widening {
  /** What a decimal of no declared size holds. */
  readonly decimals: { readonly wholeDigits: number; readonly scale: number; readonly finiteOnly?: boolean };
  /** Gives a new column its comment, where the statement that adds it cannot. */
  commentOn?(table: TableName, column: string, comment: string): string;
  /** Values that become text must be spelled as in JSON. */
  widen(request: WidenRequest): readonly string[];
}

export interface WidenRequest {
  readonly table: TableName;
  readonly column: string;
  readonly nullable: boolean;
  readonly from: ColumnType['kind'];
  readonly to: ColumnType['kind'];
  /** The new type, as the database spells it. */
  readonly sql: string;
  /** Replaces the column's own. Empty for none. */
  readonly comment: string;
  /** Where the database keeps an instant without its zone, that zone is UTC. */
  readonly isUtc: boolean;
}
