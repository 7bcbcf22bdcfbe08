import { RowlineError } from '@rowline/core';
import type { TableList } from '../dialect';
import type { Session } from '../session/session';

const OWN_TABLES = new Set(['rowline_checkpoints', 'rowline_dead_letters', 'rowline_sync']);

/**
 * The tables of a session's database in the order of their names, without Rowline's own. Where a schema is a
 * database or a user, `schema` lists that one in place of the URL's: pass a target's `toSchema`.
 */
export async function listTables(session: Session, schema?: string): Promise<TableList> {
  const { dialect } = session;
  const list = await session.run(async (connection) => dialect.catalogue.listTables?.(connection, schema));
  if (!list) {
    throw new RowlineError('config', 'NOT_SUPPORTED', `the ${dialect.name} dialect cannot list tables`);
  }
  const tables = list.tables
    .filter(({ name }) => !OWN_TABLES.has(name.toLowerCase()))
    .sort((a, b) => compare(a.schema, b.schema) || compare(a.name, b.name));
  return { ...list, tables };
}

function compare(first: string, second: string): number {
  return Number(first > second) - Number(first < second);
}
