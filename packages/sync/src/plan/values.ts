import type { ColumnSchema, Ddl, OddValue, QueryResult } from '@rowline/sql';
import { findOddValues, kinshipOf, type OddValues, openDdl, searchRows } from '@rowline/sql/design';
import type { Side } from '../side';
import { columnLabel } from './columns';
import type { Survey } from './placement';
import type { Placement, TableWork } from './plan-types';

/** Looks through the rows for values that decide a column's type, or that the target cannot hold. */
export async function checkOddValues(
  survey: Survey,
  ddl: Ddl,
  tables: readonly Placement[],
): Promise<OddValues> {
  const { from, source, settings, refuse } = survey;
  const kinds: OddValue[] = kinshipOf(source, ddl) === 'none' ? ['long-time', 'no-label'] : [];
  if (!ddl.holdsZeroDates) kinds.push('zero-date');
  const found = new Map<ColumnSchema, OddValues>();
  const searchTable = async (table: Placement): Promise<void> => {
    const { columns } = table.definition;
    const holds = await findOddValues(queryOn(from), [{ from: table.source.from, columns }], kinds);
    for (const column of columns) {
      found.set(column, holds);
      if (!holds(column, 'zero-date') || settings.zeroDates === 'NULL') continue;
      refuse(
        `${columnLabel(table, column)} holds zero dates, which the target cannot; --zero-dates NULL writes NULL for them`,
      );
    }
  };
  await Promise.all(tables.filter(({ action }) => action !== 'keep').map(searchTable));
  return (column, odd) => found.get(column)?.(column, odd) ?? false;
}

/** Checks the text of columns that had to be made shorter to fit in a key. Gives a note for each. */
export async function checkNarrowedColumns(
  { from, refuse }: Survey,
  tables: readonly TableWork[],
): Promise<string[]> {
  const notes: string[] = [];
  let sourceDdl: Ddl | undefined;
  for (const table of tables.filter(({ existing }) => !existing)) {
    const searches = [];
    for (const { source: column, longest } of table.design?.columns ?? []) {
      if (longest === undefined) continue;
      const unit = column.type.kind === 'binary' ? 'bytes' : 'characters';
      const limit = `${columnLabel(table, column)} is part of a key, and so holds at most ${longest} ${unit} in the target`;
      notes.push(limit);
      sourceDdl ??= await from.use(openDdl);
      const length = sourceDdl.expressions.functions.length?.([
        from.database.dialect.syntax.quote(column.name),
      ]);
      const isText = column.type.kind === 'text' && !column.type.format;
      if (length && isText) searches.push({ limit, condition: `${length} > ${longest}` });
    }
    for (const { limit } of await searchRows(queryOn(from), table.source.from, searches)) {
      refuse(`${limit}, but has longer values; give it another type with --column-type`);
    }
  }
  return notes;
}

function queryOn(side: Side): (sql: string) => Promise<QueryResult> {
  return (sql) => side.use((session) => session.query(sql));
}
