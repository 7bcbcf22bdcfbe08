import { type Column, type ColumnType, isRowlineError, type RowSet, type Value } from '@rowline/core';
import { isExactNumber } from '@rowline/core/internal';
import type { DatabaseInfo, Syntax, TableName } from '@rowline/sql';

const newName = (syntax: Syntax, name: string): string => syntax.newName?.(name) ?? name;

export function newTableName(syntax: Syntax, { schema, name }: TableName): TableName {
  return { schema: schema && newName(syntax, schema), name: newName(syntax, name) };
}

/** For Rowline's own tables, and for a dialect with no `schema` role. */
export async function createTableSql(
  database: DatabaseInfo,
  name: TableName,
  columns: readonly Column[],
  key: readonly string[],
): Promise<string> {
  const { syntax } = database.dialect;
  const statements = await database.statements();
  const columnName = (column: string): string => statements.column(newName(syntax, column));
  let statement = statements.kysely.schema.createTable(statements.table(newTableName(syntax, name)));
  for (const { name: column, type } of columns) {
    const isKey = key.includes(column);
    const typeName = statements.sql.raw(syntax.typeName(type, isKey));
    statement = statement.addColumn(columnName(column), typeName, (made) => (isKey ? made.notNull() : made));
  }
  // With an empty name, the database chooses one, which never clashes.
  const keyed =
    key.length > 0 ? statement.addPrimaryKeyConstraint('', key.map(columnName) as never[]) : statement;
  return statements.compile(keyed).sql;
}

/** Runs DDL that another writer may be running too. It has succeeded if `result` finds what it makes. */
export async function ensure<Result>(
  run: () => Promise<unknown>,
  result: () => Promise<Result | undefined>,
): Promise<Result | undefined> {
  try {
    await run();
  } catch (error) {
    if (isRowlineError(error, 'transient') || (await result()) === undefined) throw error;
  }
  return result();
}

export async function addColumnSql(
  database: DatabaseInfo,
  table: TableName,
  { name, type }: Column,
): Promise<string> {
  const { syntax } = database.dialect;
  const statements = await database.statements();
  const statement = statements.kysely.schema
    .alterTable(statements.table(table))
    .addColumn(statements.column(newName(syntax, name)), statements.sql.raw(syntax.typeName(type, false)));
  return statements.compile(statement).sql;
}

export interface NewColumn extends Column {
  /** No value has shown its type, which is then text. */
  readonly isGuess: boolean;
}

/** The columns that the rows need, with types from the source or, where it has none, from the values. */
export function columnsFor(sets: readonly RowSet[], isWanted: (column: Column) => boolean): NewColumn[] {
  const types = new Map<string, ColumnType | undefined>();
  for (const data of sets) {
    const wanted = [...data.columns.entries()].filter(([, column]) => isWanted(column));
    const rows = wanted.some(([, { type }]) => type.kind === 'dynamic') ? data.rows() : [];
    for (const [index, { name, type }] of wanted) {
      const found =
        type.kind === 'dynamic'
          ? rows.map((row) => typeOfValue(row[index]))
          : [type.kind === 'spelled' ? TEXT : type];
      types.set(name, found.reduce(widest, types.get(name)));
    }
  }
  return [...types].map(([name, type]) => ({ name, type: type ?? TEXT, isGuess: !type }));
}

const TEXT: ColumnType = { kind: 'text' };

function typeOfValue(value: Value): ColumnType | undefined {
  if (value === null || value === undefined) return undefined;
  if (typeof value === 'string') return TEXT;
  if (typeof value === 'boolean') return { kind: 'boolean' };
  // Decimal even for whole numbers, since the next record may have a fraction.
  if (typeof value !== 'object' || isExactNumber(value)) return { kind: 'decimal' };
  if (value instanceof Date) return { kind: 'timestamptz' };
  return value instanceof Uint8Array ? { kind: 'binary' } : { kind: 'json' };
}

function widest(first: ColumnType | undefined, second: ColumnType | undefined): ColumnType | undefined {
  if (!first || !second || first.kind === second.kind) return first ?? second;
  return first.kind === 'json' || second.kind === 'json' ? { kind: 'json' } : TEXT;
}
