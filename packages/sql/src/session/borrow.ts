import { RowlineError } from '@rowline/core';
import type { Dialect, Fault } from '../dialect';
import { loadDialect, schemeOf } from '../registry';
import { Database } from './database';

/** The longest wait that a timer takes. Whether the peer is alive is for the connection's owner to watch. */
const NEVER_MS = 2 ** 31 - 1;

const lent = new WeakSet<object>();

export interface BorrowedDatabase {
  readonly database: Database;
  giveBack(): Promise<void>;
}

/** A database whose one connection is the caller's, until it is given back. */
export async function borrowDatabase(client: object): Promise<BorrowedDatabase> {
  const own = await loadDialect({ jdbcUrl: schemeOf(client) });
  if (!own.borrow || lent.has(client)) {
    const message = 'the connection is in use by another sink';
    throw new RowlineError('config', 'CONNECTION_BUSY', message, { option: 'connection' });
  }
  // A deadlock or a lost connection ends the caller's whole transaction, which only the caller can run again.
  const classify = (error: unknown): Fault => {
    const fault = own.classify(error);
    return fault.kind === 'transient' ? { ...fault, kind: 'fatal' } : fault;
  };
  lent.add(client);
  const loan = await own.borrow(client).catch((error: unknown) => {
    lent.delete(client);
    const { message, code } = own.classify(error);
    throw new RowlineError('fatal', 'DATABASE_ERROR', `the connection cannot be used: ${message}`, {
      databaseCode: code,
      cause: error,
    });
  });
  const dialect: Dialect = { ...own, transactions: loan.transactions, classify };
  const endpoint = {
    address: loan.address,
    database: loan.database,
    secrets: [],
    connect: async () => loan.connection,
  };
  return {
    database: new Database(dialect, endpoint, NEVER_MS),
    giveBack: () => loan.giveBack().finally(() => lent.delete(client)),
  };
}
