import { messageOf } from '@rowline/core';
import { defineDialect } from '@rowline/sql';
import { catalogue } from './catalogue';
import { endpoint, type SqliteConnection } from './connection';
import { reader } from './read';
import { checkAffinity, literal, typeName } from './types';

// The driver drops SQLite's result codes and keeps only the messages.
const TRANSIENT = /^(?:database (?:table )?is locked|abort due to ROLLBACK)/;
const ROW = /^(?:[A-Z ]+ constraint failed|datatype mismatch|cannot store \w+ value|string or blob too big)/;

/** Runs `sql` unless an error has rolled the transaction back already, and says whether it ran. */
function ifStillOpen(connection: SqliteConnection, sql: string): Promise<boolean> {
  return connection.use((handle) => {
    const { inTransaction } = handle;
    if (inTransaction) handle.exec(sql);
    return inTransaction;
  });
}

/** It needs no fence: SQLite has one writer at a time, so rows commit in the order of their ids. */
export const dialect = defineDialect<SqliteConnection>({
  name: 'SQLite',
  endpoint,
  catalogue,
  reader,
  checkValue: checkAffinity,
  syntax: {
    lexicon: { quotes: { '"': '"', '`': '`', '[': ']' } },
    literal,
    typeName,
    limit: (select, rows) => `${select} LIMIT ${rows}`,
    bucket: (expression, _type, count) => `rowline_hash(${expression}) % ${count}`,
  },
  transactions: {
    async begin(connection) {
      await connection.query('BEGIN IMMEDIATE');
      return {};
    },
    async rollback(connection) {
      await ifStillOpen(connection, 'ROLLBACK');
    },
    rollbackToSavepoint: (connection) => ifStillOpen(connection, 'ROLLBACK TO rowline'),
  },
  classify(error) {
    const message = messageOf(error);
    if (TRANSIENT.test(message)) return { kind: 'transient', message };
    return { kind: ROW.test(message) ? 'row' : 'fatal', message };
  },
});
