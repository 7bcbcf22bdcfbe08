import { createHash } from 'node:crypto';
import { RowlineError } from '@rowline/core';
import { displayName, qualifiedName, type Table } from '../../../table';
import type { MysqlConnection } from '../connection/connection';
import { errorNumber } from '../errors';
import { syntax } from '../syntax';

const LOCK_WAIT_SECONDS = 86_400;
/** Galera's answer to GET_LOCK. */
const NOT_SUPPORTED = 1235;

/** Named locks outlive transactions, so they are let go by hand. */
const heldLocks = new WeakMap<MysqlConnection, string[]>();

export async function clear(
  connection: MysqlConnection,
  table: Table,
  refersToItself: boolean,
): Promise<void> {
  await lock(connection, table);
  const statement = `DELETE FROM ${qualifiedName(syntax, table)}`;
  if (!refersToItself) return void (await connection.run(statement));
  // InnoDB checks a key at each row, and would refuse a parent that comes before its child.
  const checks = Number((await connection.query('SELECT @@foreign_key_checks')).rows[0]?.[0]);
  await connection.run('SET foreign_key_checks = 0');
  await connection.run(statement).finally(() => connection.run(`SET foreign_key_checks = ${checks}`));
}

/** Call when a transaction has ended. */
export async function releaseLocks(connection: MysqlConnection): Promise<void> {
  for (const name of heldLocks.get(connection)?.splice(0) ?? [])
    await connection.run(`DO RELEASE_LOCK('${name}')`);
}

async function lock(connection: MysqlConnection, table: Table): Promise<void> {
  // A lock's name has at most 64 characters.
  const name = `rowline ${createHash('sha256').update(displayName(table)).digest('base64url')}`;
  const result = await connection.query(`SELECT GET_LOCK('${name}', ${LOCK_WAIT_SECONDS})`).catch((error) => {
    if (errorNumber(error) !== NOT_SUPPORTED) throw error;
  });
  if (!result) return;
  if (result.rows[0]?.[0] !== '1') {
    throw new RowlineError('transient', 'TABLE_BUSY', `another job is overwriting ${displayName(table)}`);
  }
  heldLocks.set(connection, [...(heldLocks.get(connection) ?? []), name]);
}
