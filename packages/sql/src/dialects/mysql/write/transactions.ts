import { RowlineError } from '@rowline/core';
import type { Transactions } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';
import { errorNumber, NO_SUCH_SAVEPOINT } from '../errors';
import { clear, releaseLocks } from './clear';

export const transactions: Transactions<MysqlConnection> = {
  async begin(connection) {
    await connection.run('START TRANSACTION');
    return {};
  },

  clear,

  async commit(connection) {
    // After a deadlock, COMMIT would succeed with nothing to commit.
    if (!(await connection.inTransaction())) {
      throw new RowlineError('transient', 'ROLLED_BACK', 'the server rolled the transaction back');
    }
    await connection.run('COMMIT');
    // It has committed, whatever happens now, and a connection that ends lets its locks go too.
    await releaseLocks(connection).catch(() => connection.destroy());
  },

  async rollback(connection) {
    await connection.run('ROLLBACK');
    await releaseLocks(connection);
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
