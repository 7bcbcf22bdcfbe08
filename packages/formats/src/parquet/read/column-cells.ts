import type { Value } from '@rowline/core';
import { type ByteWriter, CELL_FORM } from '@rowline/core/internal';
import type { Page } from './pages';

/** The cells of one column in some rows. */
export interface ColumnCells {
  values(): readonly Value[];
  /** Writes the text of ordinary cells, and puts where it is into every `step`th span from `index` on. */
  print?(out: ByteWriter, spans: Int32Array, index: number, step: number): void;
}

/** Some entries of one page. */
export interface Run {
  readonly page: Page;
  readonly start: number;
  readonly end: number;
  readonly firstValue: number;
}

const SPACE = 0x20;

/** Cells that stay in their pages, and are decoded at each call. */
export function cellsInPages(runs: readonly Run[], count: number): ColumnCells {
  return {
    values: () => decode(runs, count),
    print: runs.every(({ page }) => page.print) ? (...into) => print(runs, ...into) : undefined,
  };
}

function decode(runs: readonly Run[], count: number): Value[] {
  const cells = new Array<Value>(count);
  let done = 0;
  for (const { page, start, end, firstValue } of runs) {
    const { definitionLevels: levels, cell } = page;
    for (let entry = start, value = firstValue; entry < end; entry++) {
      cells[done++] = levels.length > 0 && levels[entry] === 0 ? null : cell(value++);
    }
  }
  return cells;
}

function print(runs: readonly Run[], out: ByteWriter, spans: Int32Array, index: number, step: number): void {
  let at = index;
  for (const { page, start, end, firstValue } of runs) {
    const levels = page.definitionLevels;
    for (let entry = start, value = firstValue; entry < end; entry++, at += step) {
      spans[at + 1] = out.length;
      if (levels.length > 0 && levels[entry] === 0) spans[at] = CELL_FORM.null;
      else if (page.print?.(value++, out)) spans[at] = CELL_FORM.bare;
      spans[at + 2] = out.length;
      // Two halves of a character in neighbouring cells must not pass for a whole one.
      out.byte(SPACE);
    }
  }
}
