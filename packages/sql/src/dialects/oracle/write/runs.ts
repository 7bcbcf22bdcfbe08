import { isRowlineError, type Row, RowlineError } from '@rowline/core';
import type { Binding, Bound } from '../values/binds';

/** How a value travels: bound as it is, as too long for that, or left out because it is an empty LOB. */
type Form = 'inline' | 'long' | 'empty';

/** Neighbouring rows whose values travel in the same forms, and so can share one array statement. */
export interface Run {
  readonly forms: readonly Form[];
  /** The bytes of the longest value in each column. */
  readonly sizes: number[];
  readonly rows: Bound[][];
}

/** A column of a write. */
export interface Slot {
  readonly name: string;
  /** Its place among the cells of a row. */
  readonly cell: number;
  readonly binding: Binding;
  readonly inlineBytes: number;
}

/** The protocol reports at most 65,535 failed rows of one statement. */
const MOST_ROWS = 50_000;

/** Adds rows to the last run if they fit it, and otherwise starts another. */
function runFor(runs: Run[], forms: readonly Form[], rows: number): Run {
  const last = runs.at(-1);
  if (
    last &&
    last.rows.length + rows <= MOST_ROWS &&
    last.forms.every((form, index) => form === forms[index])
  ) {
    return last;
  }
  const run = { forms: [...forms], sizes: forms.map(() => 1), rows: [] };
  runs.push(run);
  return run;
}

function widen({ sizes }: Run, others: readonly number[]): void {
  for (let index = 0; index < sizes.length; index++) {
    sizes[index] = Math.max(sizes[index] as number, others[index] as number);
  }
}

function encodeCell({ binding, cell, name }: Slot, row: Row, rowIndex: number): Bound {
  const value = row[cell] ?? null;
  if (value === null || !binding.encode) return value as Bound;
  try {
    return binding.encode(value as never);
  } catch (error) {
    if (!isRowlineError(error, 'row')) throw error;
    throw new RowlineError('row', error.code, error.message, { column: name, row: rowIndex });
  }
}

function formOf({ inlineBytes, binding }: Slot, size: number): Form {
  if (size > inlineBytes) return 'long';
  return size === 0 && binding.empty ? 'empty' : 'inline';
}

export function encodeRuns(slots: readonly Slot[], rows: readonly Row[]): Run[] {
  const runs: Run[] = [];
  const forms: Form[] = [];
  const sizes: number[] = [];
  rows.forEach((row, rowIndex) => {
    const values: Bound[] = [];
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as Slot;
      const value = encodeCell(slot, row, rowIndex);
      const size = typeof value === 'string' || value instanceof Uint8Array ? Buffer.byteLength(value) : 1;
      sizes[index] = size;
      forms[index] = formOf(slot, size);
      if (forms[index] !== 'empty') values.push(value);
    }
    const run = runFor(runs, forms, 1);
    widen(run, sizes);
    run.rows.push(values);
  });
  return runs;
}

/** Joins the runs of several chunks, to save round trips. The chunks stay as they are. */
export function joinRuns(chunks: readonly (readonly Run[])[]): Run[] {
  const runs: Run[] = [];
  for (const { forms, sizes, rows } of chunks.flat()) {
    const run = runFor(runs, forms, rows.length);
    widen(run, sizes);
    for (const row of rows) run.rows.push(row);
  }
  return runs;
}
