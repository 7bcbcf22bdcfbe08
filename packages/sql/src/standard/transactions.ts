import type { Transactions } from '../roles/transactions';

/** The statements of standard SQL, for a database whose errors leave the transaction open. */
export const standardTransactions: Transactions = {
  async begin(connection) {
    await connection.query('START TRANSACTION');
    return {};
  },
  async commit(connection) {
    await connection.query('COMMIT');
  },
  async rollback(connection) {
    await connection.query('ROLLBACK');
  },
  async savepoint(connection, first) {
    if (!first) await connection.query('RELEASE SAVEPOINT rowline');
    await connection.query('SAVEPOINT rowline');
  },
  async rollbackToSavepoint(connection) {
    await connection.query('ROLLBACK TO SAVEPOINT rowline');
    return true;
  },
};
