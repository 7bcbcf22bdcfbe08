import type { ColumnType, Value } from '@rowline/core';

/** What it takes to tell SQL's words from its strings and comments. */
export interface Lexicon {
  /** Each opening quote with its closing one, besides `'`. */
  readonly quotes: Readonly<Record<string, string>>;
  readonly backslashEscapes?: boolean;
  /** `#` starts a comment, and `--` does only before white space. */
  readonly hashComments?: boolean;
  readonly nestedComments?: boolean;
  /** `$tag$…$tag$` and `E'…'`. */
  readonly dollarQuotes?: boolean;
  /** `q'[…]'`. */
  readonly alternativeQuotes?: boolean;
}

export interface Syntax {
  readonly lexicon: Lexicon;
  /** Quotes a name exactly as given. */
  quote(name: string): string;
  /** The name to give a new table or column that the user spelled so. As spelled, unless given. */
  newName?(name: string): string;
  /** The placeholder of a parameter, counted from 0. */
  parameter(index: number): string;
  /** A typed literal for a canonical cell that is not null, which compares exactly with such a column. */
  literal(value: Value, type: ColumnType): string;
  /** An array that takes the type of what it meets, if there are arrays. Its items are text, bytes, null or arrays. */
  array?(items: readonly Value[]): string;
  /** The column type that holds every value of `type`. With `key`, one that a primary key accepts. */
  typeName(type: ColumnType, key: boolean): string;
  /** What to CAST to for the rounding of a time or decimal column. Its native type, unless this says otherwise. */
  castName?(type: ColumnType): string;
  /** Whether ORDER BY takes a column of this scalar type. It does, unless this says otherwise. */
  isSortable?(type: ColumnType): boolean;
  /** Keeps the first rows of a query that starts with SELECT and has an ORDER BY. */
  limit(select: string, rows: number): string;
  /**
   * A hash of a value that is not null, modulo `count`. The hash must be the same for equal values, for ever,
   * and must not depend on `count`, so that the buckets of a finer split nest in those of a coarser one.
   */
  bucket(expression: string, type: ColumnType, count: number): string;
}
