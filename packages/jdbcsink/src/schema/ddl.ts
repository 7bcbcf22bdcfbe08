import { type Column, isRowlineError } from '@rowline/core';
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
