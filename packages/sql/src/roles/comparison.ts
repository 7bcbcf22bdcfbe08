import type { ColumnType } from '@rowline/core';
import type { TableColumn } from '../table';

/** Gives the nanoseconds that a column keeps past a time's whole seconds. They may carry, up or down. */
export type TimeRounding = (time: { readonly seconds: number; readonly nanos: number }) => number;

/** What a database does to a value as it stores it, beyond what the type says. */
export interface Storage {
  /** Halves round up, unless given. */
  readonly roundTime?: TimeRounding;
  /** Text is padded with spaces. */
  readonly isPadded?: boolean;
}

/** What `verify` needs to know of one server. */
export interface Comparison {
  /** `type` is the column's own, or that of its elements. */
  storage(column: TableColumn, type: ColumnType): Storage;
  /** Without it, every row travels, however slow the link. */
  readonly checksums?: ChecksumSyntax;
}

/**
 * How to spell a value for a checksum. Two databases should give one text for equal values, or else their rows
 * travel after all. They must never give one text for values that differ.
 * - `integer`: digits, and 1 or 0 for a boolean.
 * - `decimal`: plain notation without trailing zeros. `scaled` keeps them.
 * - `float`: the shortest digits of the value as a double.
 * - `text`: in double quotes, with any within it doubled. `padded` drops trailing spaces first.
 * - `binary`: the SHA-256 of the bytes, in hexadecimal.
 * - `date`, `time`, `timestamp`: as `2026-07-23 14:02:11.5`, and in UTC for an instant.
 * - `own`: anything that tells apart the values of one type. It is used only within one product.
 */
export type Spelling =
  | 'integer'
  | 'decimal'
  | 'scaled'
  | 'float'
  | 'text'
  | 'padded'
  | 'binary'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'own';

/** SQL that sums up rows in the server. Each piece takes and gives expressions. */
export interface ChecksumSyntax {
  /** The text of a value that is not null, or NULL if there can be none. `undefined` if the column has no such text. */
  spell(column: TableColumn, expression: string, spelling: Spelling): string | undefined;
  /** The texts with `|` between them. NULL if any is. */
  join(texts: readonly string[]): string;
  /** The first 60 bits of the SHA-256 of a text in UTF-8, as an integer whose SUM is exact. */
  hash(text: string): string;
  /** Divides integers, towards zero. */
  quotient(dividend: string, divisor: number): string;
  /** A query for one text of this many bytes, to measure the link with. */
  filler(bytes: number): string;
}
