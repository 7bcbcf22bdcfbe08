import type { Transactions } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { SqlServerConnection } from '../connection/connection';
import { layoutQuery, type SqlServerTable } from '../schema/catalogue';
import { syntax } from '../syntax';

export const transactions: Transactions<SqlServerConnection> = {
  async begin(connection, table) {
    const { rows } = await connection.query(`BEGIN TRANSACTION; ${layoutQuery(table as SqlServerTable)}`);
    return { layout: rows[0]?.[0] ?? undefined };
  },

  async enlist(connection, table) {
    const { rows } = await connection.query(layoutQuery(table as SqlServerTable));
    return rows[0]?.[0] ?? undefined;
  },

  async clear(connection, table) {
    await connection.query(`DELETE FROM ${qualifiedName(syntax, table)} WITH (TABLOCKX)`);
  },

  // Fails with error 3902 if the server has rolled back already.
  async commit(connection) {
    await connection.query('COMMIT TRANSACTION');
  },

  async rollback(connection) {
    await connection.query('IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION');
  },

  // A rollback goes to the latest savepoint of its name, and there is no way to release one.
  async savepoint(connection) {
    await connection.query('SAVE TRANSACTION rowline');
  },

  // A failed conversion, or any error in a trigger, dooms the transaction, and its batch then rolls it back.
  async rollbackToSavepoint(connection) {
    const { rows } = await connection.query(
      `IF XACT_STATE() = 1 BEGIN ROLLBACK TRANSACTION rowline; SAVE TRANSACTION rowline; END; SELECT @@TRANCOUNT`,
    );
    return rows[0]?.[0] !== '0';
  },
};
