import { type Column, type Define, quoted, RowlineError, type TableRef } from '@rowline/core';
import {
  displayName,
  findByName,
  type ListedTable,
  listTables,
  type Session,
  selectTables,
  type TableSchema,
} from '@rowline/sql';
import { readSchema } from '@rowline/sql/design';
import type { TablesSettings } from '../options';
import { badOption } from '../query/result-columns';
import { type OrderedTable, parentsFirst } from './order';

const MOST_NAMED = 10;

/** One of the tables that `tables` and `exclude` choose. */
export interface SourceTable extends OrderedTable<ListedTable> {
  readonly name: string;
  readonly ref: TableRef;
  /** A query of all its rows and columns, to which a WHERE clause can be added. */
  readonly sql: string;
  readonly columns: readonly Column[];
  readonly key: readonly string[] | undefined;
}

export interface Selection {
  readonly defaultSchema: string;
  readonly tables: readonly ListedTable[];
}

export async function selectionOf(session: Session, settings: TablesSettings): Promise<Selection> {
  const { defaultSchema, tables } = await listTables(session);
  const selected = selectTables(tables, settings);
  if (selected.length > 0) return { defaultSchema, tables: selected };
  throw badOption('tables', 'TABLE_NOT_FOUND', 'tables and exclude leave no table to read');
}

/** Parents come first. With a `watermarkColumn`, a table that lacks it is refused. */
export async function describeTables(
  session: Session,
  { defaultSchema, tables }: Selection,
  { watermarkColumn }: TablesSettings,
): Promise<SourceTable[]> {
  const schemas = session.dialect.schema ? (await readSchema(session, tables)).tables : [];
  const schemaOf = new Map(schemas.map((schema) => [displayName(schema), schema]));
  const described: SourceTable[] = [];
  for (const entry of parentsFirst(tables, schemas)) {
    const { schema, name } = entry.table;
    const definition = schemaOf.get(displayName(entry.table));
    const key = definition?.indexes.find(({ role }) => role === 'primary')?.parts;
    described.push({
      ...entry,
      ...(await wholeTable(session, entry.table, definition)),
      name: displayName(entry.table),
      ref: schema === defaultSchema ? { name } : { schema, name },
      key: key?.flatMap(({ column }) => column ?? []),
    });
  }
  if (watermarkColumn !== undefined) refuseWithout(watermarkColumn, described);
  return described;
}

export function definitionOf({ ref, columns, key }: SourceTable): Define {
  return { op: 'define', table: { ...ref, columns, key } };
}

/** The error, saying which table it concerns. */
export function about({ name }: Pick<SourceTable, 'name'>, error: RowlineError): RowlineError {
  return new RowlineError(error.kind, error.code, `${name}: ${error.message}`, error.details);
}

async function wholeTable(
  session: Session,
  table: ListedTable,
  definition: TableSchema | undefined,
): Promise<Pick<SourceTable, 'sql' | 'columns'>> {
  if (definition?.unreadable) {
    const message = `${displayName(table)} cannot be read whole: ${definition.unreadable}. Exclude it, or read it with a query`;
    throw badOption('tables', 'UNREADABLE_TABLE', message);
  }
  const sql = `SELECT * FROM ${table.from}`;
  const columns = await session.describe(sql);
  // A star leaves out the columns that are declared invisible.
  const hidden = definition?.columns.filter(({ name }) => !findByName(columns, name, false)) ?? [];
  if (hidden.length === 0) return { sql, columns };
  const list = hidden.map(({ name }) => `t.${session.dialect.syntax.quote(name)}`);
  const whole = `SELECT t.*, ${list.join(', ')} FROM ${table.from} t`;
  return { sql: whole, columns: await session.describe(whole) };
}

function refuseWithout(column: string, tables: readonly SourceTable[]): void {
  const names = tables.filter(({ columns }) => !findByName(columns, column, true)).map(({ name }) => name);
  if (names.length === 0) return;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const message = `watermarkColumn ${quoted(column)} is not in ${names.slice(0, MOST_NAMED).join(', ')}${more}. Leave such tables out with exclude`;
  throw badOption('watermarkColumn', 'COLUMN_NOT_FOUND', message);
}
