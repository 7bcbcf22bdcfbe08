import { type Condition, converter, type Row } from '@rowline/core';
import type { Session, Statements, Table, TableColumn, TableWriter, WriteTarget } from '@rowline/sql';
import type { TableSettings } from '../settings';
import { TableEncoder } from './encoder';
import { keyOnly } from './keys';
import { columnNamed } from './target';

/** Oracle takes no more. */
const KEYS_IN_LIST = 1000;
/** SQLite takes 1,000 levels of OR. */
const KEYS_IN_STATEMENT = 250;

/**
 * Deletes are written as rows of a table that has only the key's columns. So their keys are converted as those of
 * any row are, and one that a foreign key holds back is found as any bad row is.
 */
export async function deleteEncoder(
  session: Session,
  { table, key }: WriteTarget,
  given: TableSettings,
): Promise<TableEncoder> {
  const statements = await session.database.statements();
  const writer: TableWriter<readonly Row[]> = {
    encode: (_columns, rows) => rows,
    async write(columns, chunks) {
      const keys = chunks.flat();
      const size = columns.length === 1 ? KEYS_IN_LIST : KEYS_IN_STATEMENT;
      for (let start = 0; start < keys.length; start += size) {
        const page = keys.slice(start, start + size);
        await session.execute(deleteKeys(statements, table, columns, page), true);
      }
      return 0;
    },
  };
  const { target, settings } = keyOnly(table, key, given);
  return new TableEncoder(session, target, writer, settings);
}

function deleteKeys(
  statements: Statements,
  table: Table,
  columns: readonly TableColumn[],
  keys: readonly Row[],
) {
  const statement = statements.kysely.deleteFrom(statements.table(table));
  const [first, second] = columns;
  if (first?.type.kind === 'integer' && !second) {
    // The commonest key is spelled alike everywhere, and a node for each would cost more than its delete.
    const list = statements.sql.raw(`(${keys.map(([cell]) => BigInt(cell as number)).join(', ')})`);
    return statement.where(statements.column(first.name), 'in', list);
  }
  if (first && !second) {
    const values = keys.map(([cell]) => statements.stored(cell, first));
    return statement.where(statements.column(first.name), 'in', values);
  }
  return statement.where((where) => {
    const isKey = (key: Row) =>
      columns.map((column, at) =>
        where(statements.column(column.name), '=', statements.stored(key[at], column)),
      );
    return where.or(keys.map((key) => where.and(isKey(key))));
  });
}

export async function deleteWhere(
  session: Session,
  table: Table,
  conditions: readonly Condition[],
  settings: TableSettings,
): Promise<void> {
  const statements = await session.database.statements();
  let statement = statements.kysely.deleteFrom(statements.table(table));
  for (const { column: from, operator, value } of conditions) {
    const column = columnNamed(table, from.name, 'a delete');
    const { name, type } = column;
    const cell = value === null ? null : (converter(from.type, type, settings)?.(value) ?? value);
    statement =
      cell === null
        ? statement.where(statements.column(name), 'is', statements.sql`NULL`)
        : statement.where(
            statements.column(name),
            operator,
            operator === '=' ? statements.stored(cell, column) : statements.literal(cell, type),
          );
  }
  await session.execute(statement);
}
