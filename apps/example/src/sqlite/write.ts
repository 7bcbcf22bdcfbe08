import { type Row, RowlineError } from '@rowline/core';
import { displayName, type TableColumn, type TableWriter, type WriteTarget } from '@rowline/sql';
import type { JSValue } from 'node-sqlite3-wasm';
import type { SqliteConnection } from './connection';
import { syntax } from './syntax';
import { checkAffinity, stored } from './types';

const { quote, parameter } = syntax;

const listOf = (columns: readonly TableColumn[]): string => columns.map(({ name }) => quote(name)).join(', ');

function insertSql({ table, mode, key }: WriteTarget, columns: readonly TableColumn[]): string {
  const into = `INSERT INTO ${quote(table.name)}`;
  if (columns.length === 0) return `${into} DEFAULT VALUES`;
  const insert = `${into} (${listOf(columns)}) VALUES (${columns.map((_, index) => parameter(index))})`;
  // Unlike INSERT OR IGNORE, this passes over no broken CHECK or NOT NULL.
  if (mode === 'INSERT_IGNORE')
    return `${insert} ON CONFLICT ${key.length ? `(${listOf(key)})` : ''} DO NOTHING`;
  return insert;
}

/** An upsert tries this first. ON CONFLICT DO UPDATE would ask for NOT NULL columns even if the row exists. */
function updateSql({ table, mode, key }: WriteTarget, columns: readonly TableColumn[]): string | undefined {
  const pairs = new Map(columns.map(({ name }, index) => [name, `${quote(name)} = ${parameter(index)}`]));
  const matches = key.map(({ name }) => pairs.get(name));
  if (mode !== 'UPSERT' || matches.includes(undefined)) return undefined;
  const changes = [...pairs.values()].filter((pair) => !matches.includes(pair));
  const assignments = changes.length > 0 ? changes : matches;
  return `UPDATE ${quote(table.name)} SET ${assignments.join(', ')} WHERE ${matches.join(' AND ')}`;
}

function encodeRow(columns: readonly TableColumn[], row: Row): JSValue[] {
  return columns.map(({ type, nativeType }, index) => {
    const value = stored(row[index], type);
    checkAffinity(value, nativeType);
    return value;
  });
}

/** With no network in between, a prepared statement for each row is SQLite's bulk path. */
export async function writer(
  connection: SqliteConnection,
  target: WriteTarget,
): Promise<TableWriter<JSValue[][]>> {
  if (target.table.isView) {
    throw new RowlineError('config', 'NOT_A_TABLE', `${displayName(target.table)} is a view; name a table`);
  }
  return {
    encode: (columns, rows) => rows.map((row) => encodeRow(columns, row)),
    write: (columns, chunks) =>
      connection.use(() => {
        const texts = [updateSql(target, columns), insertSql(target, columns)];
        const statements = texts.flatMap((sql) => (sql ? connection.prepare(sql) : []));
        try {
          return chunks.flat().filter((row) => !statements.some((each) => each.run(row).changes > 0)).length;
        } finally {
          for (const statement of statements) connection.release(statement);
        }
      }),
  };
}
