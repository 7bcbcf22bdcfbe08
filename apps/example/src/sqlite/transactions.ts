import type { Transactions } from '@rowline/sql';
import type { SqliteConnection } from './connection';

/** Runs `sql` unless an error has rolled the transaction back already, and says whether it ran. */
function ifStillOpen(connection: SqliteConnection, sql: string): Promise<boolean> {
  return connection.use((handle) => {
    const { inTransaction } = handle;
    if (inTransaction) handle.exec(sql);
    return inTransaction;
  });
}

export const transactions: Transactions<SqliteConnection> = {
  async begin(connection) {
    await connection.use((handle) => handle.exec('BEGIN IMMEDIATE'));
    return {};
  },
  commit: (connection) => connection.use((handle) => handle.exec('COMMIT')),
  async rollback(connection) {
    await ifStillOpen(connection, 'ROLLBACK');
  },
  savepoint: (connection, first) =>
    connection.use((handle) => handle.exec(`${first ? '' : 'RELEASE rowline; '}SAVEPOINT rowline`)),
  rollbackToSavepoint: (connection) => ifStillOpen(connection, 'ROLLBACK TO rowline'),
};
