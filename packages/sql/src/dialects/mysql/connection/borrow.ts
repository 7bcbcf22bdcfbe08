import { RowlineError } from '@rowline/core';
import type { Connection as Driver, format as formatSql, QueryOptions, TypeCastField } from 'mysql2';
import type { Loan, Parameter, QueryResult, Transactions } from '../../../dialect';
import { missingDriver } from '../../../driver';
import { textLiteral } from '../syntax';
import { releaseLocks } from '../write/clear';
import { transactions } from '../write/transactions';
import { type Answer, MysqlConnection } from './connection';
import { checkMethods, sendQuery, sendsFiles } from './internals';
import { describeServer } from './server';
import { SessionZone } from './zone';

/** All that writing changes in a session. The collation also brings back its character set. */
const VARIABLES = [
  'character_set_client',
  'character_set_results',
  'collation_connection',
  'lc_messages',
  'max_error_count',
  'sql_auto_is_null',
  'sql_mode',
  'sql_notes',
  'sql_safe_updates',
  'sql_select_limit',
  'time_zone',
];

const SESSION = `SET NAMES utf8mb4, lc_messages = 'en_US', sql_auto_is_null = 0, sql_notes = 0, sql_safe_updates = 0,
  sql_select_limit = 18446744073709551615`;

const AS_TEXT = {
  rowsAsArray: true,
  nestTables: false,
  typeCast: (field: TypeCastField) => field.string('utf8'),
};

class BorrowedConnection extends MysqlConnection {
  isInsideCallers = false;
  readonly #format: typeof formatSql;

  constructor(driver: Driver, format: typeof formatSql) {
    // MariaDB's bulk command has to be asked for at the login.
    super(driver, false);
    this.#format = format;
  }

  override async query(sql: string, parameters?: readonly Parameter[]): Promise<QueryResult> {
    if (this.isInsideCallers && /^(?:CREATE|ALTER) /.test(sql)) {
      const message = `this would commit your transaction, so run it beforehand: ${sql}`;
      throw new RowlineError('config', 'DDL_IN_TRANSACTION', message, { option: 'connection' });
    }
    return super.query(sql, parameters);
  }

  protected override submit({ sql, values = [], ...rest }: QueryOptions, answer: Answer): void {
    sendQuery(
      this.driver,
      { ...rest, ...AS_TEXT, sql: this.#format(sql, values as Parameters<typeof formatSql>[1]) },
      answer,
    );
  }

  override async close(): Promise<void> {}
  override destroy(): void {}
}

const insideCallers: Transactions<MysqlConnection> = {
  ...transactions,
  async begin(connection) {
    await connection.run('SAVEPOINT rowline_write');
    return {};
  },
  // It fails if a deadlock has rolled the transaction back.
  async commit(connection) {
    await connection.run('RELEASE SAVEPOINT rowline_write');
  },
  async rollback(connection) {
    await connection.run('ROLLBACK TO SAVEPOINT rowline_write');
    await connection.run('RELEASE SAVEPOINT rowline_write');
  },
};

export async function borrow(given: object): Promise<Loan<MysqlConnection>> {
  const { default: mysql } = await import('mysql2').catch(missingDriver('mysql2'));
  // A connection of mysql2/promise wraps the real one.
  const driver = ('connection' in given ? given.connection : given) as Driver;
  checkMethods(driver);
  const connection = new BorrowedConnection(driver, mysql.format);
  let restore: string | undefined;
  const giveBack = async (): Promise<void> => {
    try {
      if (restore) await connection.run(restore);
      await releaseLocks(connection);
    } catch {
      // The connection is dead, as its owner will hear at the next statement.
    }
    connection.stopListening();
  };
  try {
    const selected = ['autocommit', ...VARIABLES].map((name) => `@@SESSION.${name}`);
    const [[autocommit, ...values] = []] = (await connection.query(`SELECT ${selected.join()} LIMIT 1`)).rows;
    restore = `SET ${VARIABLES.map((name, at) => `${name} = ${settingText(values[at])}`).join()}`;
    await connection.run(SESSION);
    connection.isInsideCallers = autocommit === '0' || (await connection.inTransaction());
    const server = await describeServer(connection, driver.threadId, sendsFiles(driver));
    connection.server = server;
    connection.zone = new SessionZone(connection, server.zone, server.systemZone);
    const database = server.database ?? '';
    return {
      connection,
      address: `${driver.config.host}:${driver.config.port}/${database}`,
      database,
      transactions: connection.isInsideCallers ? insideCallers : transactions,
      giveBack,
    };
  } catch (error) {
    await giveBack();
    throw error;
  }
}

function settingText(value: string | null | undefined): string {
  if (value === null || value === undefined) return 'NULL';
  return /^\d+$/.test(value) ? value : textLiteral(value);
}
