import { RowlineError } from '@rowline/core';
import { displayName, qualifiedName, type Reference, type Session, type Table } from '@rowline/sql';
import type { TargetTable } from './target-table';

/** Deletes all the rows of a table for OVERWRITE. Unlike TRUNCATE, that leaves them to readers until the commit. */
export async function clearTable(session: Session, target: TargetTable, table: Table): Promise<void> {
  const { syntax, transactions } = session.dialect;
  const references = await target.references();
  const others = references.filter(({ child }) => child.schema !== table.schema || child.name !== table.name);
  const refersToItself = others.length < references.length;
  for (const reference of others) {
    if (reference.cascades || refersToItself) await refuseIfUsed(session, table, reference);
  }
  await session.run(async (connection) => {
    if (transactions.clear) await transactions.clear(connection, table, refersToItself);
    else await connection.query(`DELETE FROM ${qualifiedName(syntax, table)}`);
  });
}

async function refuseIfUsed(session: Session, table: Table, { child, columns }: Reference): Promise<void> {
  const { syntax } = session.dialect;
  const refers = columns.map((name) => `${syntax.quote(name)} IS NOT NULL`).join(' AND ');
  const anyRow = `SELECT 1 AS found FROM ${qualifiedName(syntax, child)} WHERE ${refers} ORDER BY 1`;
  if ((await session.query(syntax.limit(anyRow, 1))).rows.length === 0) return;
  const message = `OVERWRITE cannot delete the rows of ${displayName(table)}, because rows of ${displayName(child)} refer to them; use UPSERT, or empty that table first`;
  throw new RowlineError('config', 'TABLE_REFERRED_TO', message, { option: 'writeMode' });
}
