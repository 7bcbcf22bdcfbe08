import type { Value } from '../value';

/** Where each cell lies in some UTF-8 text, so that a sink can take it without making a value. */
export interface TextCells {
  readonly bytes: Buffer;
  /** For each cell, row by row: its `CELL_FORM`, its start and its end. */
  readonly spans: Int32Array;
  /** The value that `rows` would give for the cell whose form is at this index of `spans`. */
  valueAt(index: number, column: number): Value;
}

/** The numbers in `spans` for one cell. */
export const CELL_SPAN = 3;

export const CELL_FORM = {
  absent: 0,
  null: 1,
  /** Its bytes are its text, which may also spell a number or a truth value. */
  bare: 2,
  /** Its bytes are its text, and it is known to be no number or truth value. */
  string: 3,
  /** Only `valueAt` can read it, as when it has escapes or parts. */
  other: 4,
} as const;
