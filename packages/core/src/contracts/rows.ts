import type { ByteWriter } from '../byte-writer';
import type { Column } from '../column';
import type { Row, Value } from '../value';
import type { TextCells } from './text-cells';

/** The rows in a batch, and so in a transaction, unless the user sets `batchSize`. */
export const DEFAULT_BATCH_ROWS = 1000;

/** A source ends a batch early once it holds about this much, so that wide rows keep memory flat. */
export const BATCH_BYTES: number = 2 * 1024 * 1024;

/** Rows with their schema. Immutable, because several sinks may share them. */
export interface RowSet {
  /** The same array for as long as the schema stays the same: consumers cache their plans by it. */
  readonly columns: readonly Column[];
  readonly length: number;
  /** Roughly the memory that it holds, for back-pressure. */
  readonly bytes: number;
  /** The rows as the source's database sent them, for a sink that speaks the same format. */
  readonly wire?: WireRows;
  /** May decode on every call, so keep the result while it is needed, and no longer. */
  rows(): readonly Row[];
  /** A quicker way to the cells of one column than through `rows`. */
  cells?(column: number): readonly Value[];
  slice(start: number, end: number): RowSet;
  /**
   * A quicker way to JSON than through `rows`. Each call of the result writes the JSON form of the next cell,
   * row by row, exactly as `jsonEncoder` would.
   */
  jsonCells?(): (out: ByteWriter) => void;
  /** A quicker way into a database than through `rows`, for rows that are held as text. */
  textCells?(): TextCells | undefined;
  /** Where a row came from, such as `line 17`, if the source knows better than a count of rows. */
  locate?(row: number): string;
}

export interface WireRows {
  readonly format: string;
  /** The format's own name for the type of each column. */
  readonly types: readonly string[];
  readonly data: Buffer;
}

/**
 * Wraps rows that are already decoded. Pass `bytes` if it is known, to save measuring them.
 *
 * @example
 * ```ts
 * import { rowSet } from '@rowline/core';
 *
 * const rows = rowSet([{ name: 'price', type: { kind: 'decimal' } }], [['12.50'], [null]]);
 * ```
 */
export function rowSet(columns: readonly Column[], rows: readonly Row[], bytes = sizeOf(rows)): RowSet {
  return {
    columns,
    length: rows.length,
    bytes,
    rows: () => rows,
    slice: (start, end) => rowSet(columns, rows.slice(start, end)),
  };
}

/** Roughly the memory that a value takes. */
export function sizeOf(value: Value, depth = 0): number {
  if (typeof value === 'string') return 16 + value.length;
  // The depth stops a cycle, which conversion refuses later.
  if (typeof value !== 'object' || value === null || depth > 8) return 8;
  if (value instanceof Date) return 64;
  if (value instanceof Uint8Array) return 64 + value.length;
  let total = 16;
  const parts = Array.isArray(value) ? value : Object.values(value);
  for (let index = 0; index < parts.length; index++) total += sizeOf(parts[index], depth + 1);
  return total;
}
