import type { ColumnSchema, Ddl, OddValue } from '@rowline/sql';
import { kinshipOf, openDdl } from '@rowline/sql/design';
import type { Side } from '../side';
import { columnLabel } from './columns';
import type { Survey } from './placement';
import type { Placement, TableWork } from './plan-types';

interface Search {
  readonly column: ColumnSchema;
  readonly condition: string;
}

export type OddValues = (column: ColumnSchema, odd: OddValue) => boolean;

/** Looks through the rows for values that decide a column's type, or that the target cannot hold. */
export async function findOddValues(
  survey: Survey,
  ddl: Ddl,
  tables: readonly Placement[],
): Promise<OddValues> {
  const { from, source, settings, refuse } = survey;
  const matters = (odd: OddValue): boolean =>
    odd === 'zero-date' ? !ddl.holdsZeroDates : kinshipOf(source, ddl) === 'none';
  const found = new Map<ColumnSchema, OddValue[]>();
  const searchTable = async (table: Placement): Promise<void> => {
    const searches = table.definition.columns.flatMap((column) =>
      Object.entries(column.oddValues ?? {}).map(([odd, condition]) => ({
        column,
        condition,
        odd: odd as OddValue,
      })),
    );
    for (const { column, odd } of await hits(
      from,
      table,
      searches.filter(({ odd }) => matters(odd)),
    )) {
      found.set(column, [...(found.get(column) ?? []), odd]);
      if (odd !== 'zero-date' || settings.zeroDates === 'NULL') continue;
      refuse(
        `${columnLabel(table, column)} holds zero dates, which the target cannot; --zero-dates NULL writes NULL for them`,
      );
    }
  };
  await Promise.all(tables.filter(({ action }) => action !== 'keep').map(searchTable));
  return (column, odd) => found.get(column)?.includes(odd) ?? false;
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
      if (length && isText) searches.push({ column, limit, condition: `${length} > ${longest}` });
    }
    for (const { limit } of await hits(from, table, searches)) {
      refuse(`${limit}, but has longer values; give it another type with --column-type`);
    }
  }
  return notes;
}

/** The searches that some row of the table meets, in one pass over it. */
async function hits<Each extends Search>(
  from: Side,
  { source }: Placement,
  searches: readonly Each[],
): Promise<Each[]> {
  if (searches.length === 0) return [];
  const flags = searches.map(({ condition }) => `MAX(CASE WHEN ${condition} THEN 1 ELSE 0 END)`);
  const any = searches.map(({ condition }) => `(${condition})`).join(' OR ');
  const { rows } = await from.use((session) =>
    session.query(`SELECT ${flags.join(', ')} FROM ${source.from} WHERE ${any}`),
  );
  return searches.filter((_, at) => rows[0]?.[at] === '1');
}
