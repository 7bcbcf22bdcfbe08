import type { Client } from 'pg';
import type { Loan, Transactions } from '../../../dialect';
import { transactions } from '../write/transactions';
import { PostgresConnection } from './connection';
import { isConnected, wireOf } from './internals';

const ignore = (): void => {};

class BorrowedConnection extends PostgresConnection {
  override async close(): Promise<void> {}
  override destroy(): void {}
}

/** Time limits and the moment at which deferred constraints are checked stay the caller's. */
const insideCallers: Transactions<PostgresConnection> = {
  ...transactions,
  writeWhole: undefined,
  async begin(connection, table) {
    const { rows } = await connection.query('SAVEPOINT rowline_write; SELECT pg_backend_pid()');
    connection.noteBackend(rows[0]?.[0] as string);
    return { layout: await transactions.enlist?.(connection, table) };
  },
  async commit(connection) {
    await connection.query('RELEASE rowline_write');
  },
  async rollback(connection) {
    await connection.query('ROLLBACK TO rowline_write; RELEASE rowline_write');
  },
  async savepoint(connection, first) {
    await connection.query(`${first ? '' : 'RELEASE rowline;'} SAVEPOINT rowline`);
  },
};

export async function borrow(given: object): Promise<Loan<PostgresConnection>> {
  const client = given as Client;
  // pg would hold the first query back for ever.
  if (!isConnected(client)) throw new Error('call its connect() first');
  const connection = new BorrowedConnection(client);
  try {
    const inTransaction = await identify(client, connection);
    const leave = inTransaction ? await enterTransaction(connection) : undefined;
    return {
      connection,
      address: `${client.host}:${client.port}/${client.database}`,
      database: client.database ?? '',
      transactions: inTransaction ? insideCallers : transactions,
      async giveBack() {
        await leave?.().catch(ignore);
        connection.stopListening();
      },
    };
  } catch (error) {
    connection.stopListening();
    throw error;
  }
}

/** Says whether the session is inside a transaction, which the server tells after each statement. */
async function identify(client: Client, connection: PostgresConnection): Promise<boolean> {
  const wire = wireOf(client);
  let inTransaction = false;
  const note = ({ status }: { status: string }): void => {
    inTransaction = status !== 'I';
  };
  wire.on('readyForQuery', note);
  await connection.identifyServer().finally(() => wire.off('readyForQuery', note));
  return inTransaction;
}

/** Sets a savepoint, so that no failure spoils the caller's transaction. Gives the way to end it. */
async function enterTransaction(connection: PostgresConnection): Promise<() => Promise<unknown>> {
  const { rows } = await connection.query(`SAVEPOINT rowline_loan; SELECT current_setting('IntervalStyle')`);
  const style = rows[0]?.[0];
  // Only this style reads an interval in another way.
  const isStandard = style === 'sql_standard';
  if (isStandard) await connection.query('SET LOCAL IntervalStyle = postgres');
  return () =>
    connection
      .query(`${isStandard ? 'SET LOCAL IntervalStyle = sql_standard;' : ''} RELEASE rowline_loan`)
      .catch(() => connection.query('ROLLBACK TO rowline_loan; RELEASE rowline_loan'));
}
