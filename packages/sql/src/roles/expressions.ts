import type { ColumnType, Value } from '@rowline/core';
import type { Lexicon } from './syntax';

/** What a function does, whatever a database calls it. `concat` gives NULL if any part is NULL. */
export type PortableFunction =
  'now' | 'utcNow' | 'today' | 'uuid' | 'abs' | 'coalesce' | 'concat' | 'length' | 'lower' | 'upper' | 'trim';

/** How to read the defaults, checks and other expressions in a database's catalogue. */
export interface ExpressionStyle {
  readonly lexicon: Lexicon;
  /** By their names in lower case. `||` and `+` may be among them, for text. */
  readonly functions: Readonly<Record<string, PortableFunction>>;
}

/** How to write such expressions for a database. */
export interface ExpressionRules {
  /** A condition is a value, and a boolean column is a condition. */
  readonly hasBooleans: boolean;
  /** The type to compute whole numbers in, where a product of two small ones would overflow their type. */
  readonly wideInteger?: string;
  /** For a canonical cell of the source's type, in the column that is made for that type. */
  literal(cell: Value, type: ColumnType): string;
  /** `type` is that of the column that takes the result, if one does. */
  readonly functions: Partial<
    Record<PortableFunction, (args: readonly string[], type?: ColumnType) => string>
  >;
}
