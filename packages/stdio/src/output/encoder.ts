import { type Column, isRowlineError, quoted, RowlineError, type RowSet } from '@rowline/core';

/** One output format. Batches are encoded in order, but possibly long before they are written. */
export interface Encoder {
  encode(data: RowSet): Buffer;
  /** What to write for encoded rows, given what was written before them. */
  place(rows: Buffer): Buffer;
  /** What ends a complete output. */
  ending(): string;
}

/** Builds something from columns once for each schema. */
export function perSchema<Plan>(build: (columns: readonly Column[]) => Plan): (data: RowSet) => Plan {
  const plans = new WeakMap<readonly Column[], Plan>();
  return ({ columns }) => {
    const plan = plans.get(columns) ?? build(distinct(columns));
    plans.set(columns, plan);
    return plan;
  };
}

function distinct(columns: readonly Column[]): readonly Column[] {
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.has(name)) {
      const message = `two columns are named ${quoted(name)}, and a reader would keep only one; rename the other`;
      throw new RowlineError('fatal', 'DUPLICATE_COLUMN', message, { column: name });
    }
    names.add(name);
  }
  return columns;
}

/** Adds the row and the column to the error of a cell. */
export function blame(error: unknown, data: RowSet, row: number, index: number): unknown {
  if (!isRowlineError(error, 'row')) return error;
  const column = data.columns[index]?.name ?? '';
  const place = data.locate ? ` of ${data.locate(row)}` : '';
  const message = `cannot write column ${quoted(column)}${place}: ${error.message}`;
  return new RowlineError('row', error.code, message, { row, column });
}
