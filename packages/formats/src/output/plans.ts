import { type Column, isRowlineError, quoted, RowlineError, type RowSet } from '@rowline/core';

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

/** For a value in a column that came too late. `where` names what had fixed the columns. */
export function notInColumns(data: RowSet, row: number, index: number, where: string): RowlineError {
  const { name } = data.columns[index] as Column;
  const fault = `${data.locate?.(row) ?? 'a row'} has a value for ${quoted(name)}, which is not in ${where}`;
  const message = `${fault}; list every column in the option columns, or write JSON`;
  return new RowlineError('fatal', 'COLUMNS_CHANGED', message, { column: name, option: 'columns' });
}
