import type { PostgresConnection } from './connection';

/**
 * The statements that lift, for one transaction, the server's limits on its time. They are meant for an
 * application's short requests, and would stop a bulk read or write at the same point on every try.
 */
export function liftTimeLimits({ server }: PostgresConnection): string {
  const ofTransaction = server.version >= 170_000 ? 'SET LOCAL transaction_timeout = 0;' : '';
  return `SET LOCAL statement_timeout = 0; ${ofTransaction}`;
}

/** The statement, if the server has one, that ends a read whose client was killed or has left a pooler. */
export function watchClient({ server }: PostgresConnection): string {
  return server.watchesClients ? "SET LOCAL client_connection_check_interval = '2s';" : '';
}
