import { RowlineError } from '@rowline/core';
import type { Transactions } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';
import { errorNumber, NO_SUCH_SAVEPOINT } from '../errors';

export const transactions: Transactions<MysqlConnection> = {
  async begin(connection) {
    await connection.run('START TRANSACTION');
    return {};
  },

  async commit(connection) {
    // After a deadlock, COMMIT would succeed with nothing to commit.
    if (!(await connection.inTransaction())) {
      throw new RowlineError('transient', 'ROLLED_BACK', 'the server rolled the transaction back');
    }
    await connection.run('COMMIT');
  },

  async rollback(connection) {
    await connection.run('ROLLBACK');
  },

  async savepoint(connection) {
    await connection.run('SAVEPOINT rowline');
  },

  async rollbackToSavepoint(connection) {
    try {
      await connection.run('ROLLBACK TO SAVEPOINT rowline');
      return true;
    } catch (error) {
      if (errorNumber(error) === NO_SUCH_SAVEPOINT) return false;
      throw error;
    }
  },
};
