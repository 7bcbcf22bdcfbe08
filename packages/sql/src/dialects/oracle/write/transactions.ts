import type { Transactions } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { OracleConnection } from '../connection/connect';
import { oracleNumber } from '../errors';
import { syntax } from '../syntax';

const NO_SUCH_SAVEPOINT = 1086;

/** Oracle cannot say afterwards what became of a transaction, short of Transaction Guard. */
export const transactions: Transactions<OracleConnection> = {
  async begin(connection) {
    connection.inTransaction = true;
    return {};
  },
  async clear(connection, table) {
    await connection.execute(`LOCK TABLE ${qualifiedName(syntax, table)} IN EXCLUSIVE MODE`);
    await connection.execute(`DELETE FROM ${qualifiedName(syntax, table)}`);
  },
  async commit(connection) {
    await connection.client.commit();
    connection.inTransaction = false;
  },
  async rollback(connection) {
    await connection.client.rollback();
    connection.inTransaction = false;
  },
  async savepoint(connection, first) {
    // A deferred constraint would fail only at COMMIT, too late to tell which row broke it.
    if (first) await connection.execute('SET CONSTRAINTS ALL IMMEDIATE');
    await connection.execute('SAVEPOINT rowline_rows');
  },
  async rollbackToSavepoint(connection) {
    try {
      await connection.execute('ROLLBACK TO SAVEPOINT rowline_rows');
      return true;
    } catch (error) {
      if (oracleNumber(error) === NO_SUCH_SAVEPOINT) return false;
      throw error;
    }
  },
};
