import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Credentials, type ServerAddress, type ServerKind, serverAddress } from './address';
import type { Client, TestSession, TextRow } from './client';
import { mysqlClient } from './clients/mysql';
import { oracleClient } from './clients/oracle';
import { postgresClient } from './clients/postgres';
import { sqlServerClient } from './clients/sqlserver';

const clients: Record<ServerKind, Client> = {
  postgres: postgresClient,
  timescale: postgresClient,
  mariadb: mysqlClient,
  mysql: mysqlClient,
  sqlserver: sqlServerClient,
  oracle: oracleClient,
};

export interface TestDatabase extends ServerAddress {
  jdbcUrl: string;
  /** The URL of this database behind a proxy or pooler. */
  jdbcUrlVia(listener: { host: string; port: number }): string;
  /** Runs SQL on one lasting session, which is reopened if the server has ended it. */
  query(sql: string): Promise<TextRow[]>;
  /** Like `query`, with each row as a list of values. */
  rows(sql: string): Promise<(string | null)[][]>;
  /** Opens another session, as for a transaction that stays open. `drop` closes it. */
  connect(credentials?: Credentials): Promise<TestSession>;
  /** Makes a login with only the given grants, each as in `SELECT, INSERT ON readings`. */
  createUser(options?: { grants?: string[]; password?: string }): Promise<Credentials>;
  /** Ends every session on the database, then removes it and its users. */
  drop(): Promise<void>;
}

const uniqueName = (): string => `rowline_${randomBytes(6).toString('hex')}`;

/** Runs `work` on a short-lived session of the server's administrator. */
export async function asAdmin<T>(
  server: ServerAddress,
  work: (admin: TestSession) => Promise<T>,
): Promise<T> {
  const admin = await clients[server.kind].connect(server);
  try {
    return await work(admin);
  } finally {
    await admin.close();
  }
}

/** Waits for a starting server to accept its administrator. */
export async function untilLogin(server: ServerAddress, isAlive = (): boolean => true): Promise<void> {
  const deadline = Date.now() + 120_000;
  for (;;) {
    try {
      return await asAdmin(server, async () => {});
    } catch (error) {
      if (!isAlive() || Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/**
 * Creates an empty database on the shared server of a kind, or on the given server.
 *
 * @example
 * ```ts
 * import { createTestDatabase } from '@rowline/testkit/servers';
 *
 * const db = await createTestDatabase('postgres');
 * await db.query('CREATE TABLE notes (id int)');
 * await db.drop();
 * ```
 */
export async function createTestDatabase(on: ServerKind | ServerAddress): Promise<TestDatabase> {
  const server = typeof on === 'string' ? serverAddress(on) : on;
  const client = clients[server.kind];
  const name = uniqueName();
  const created = await asAdmin(server, (admin) => client.createDatabase(admin, server, name));
  const { kind, host, port, database, credentials, caFile } = created;
  const address = { kind, host, port, database, credentials, caFile };
  const sessions: TestSession[] = [];
  const users: string[] = [];
  let main: Promise<TestSession> | undefined;

  async function connect(login = credentials): Promise<TestSession> {
    const session = await client.connect({ ...address, credentials: login });
    sessions.push(session);
    return session;
  }

  async function stillOpen(session: TestSession): Promise<TestSession> {
    await session.query(kind === 'oracle' ? 'SELECT 1 FROM dual' : 'SELECT 1');
    return session;
  }

  function query(sql: string): Promise<TextRow[]> {
    const session = main?.then(stillOpen).catch(() => connect()) ?? connect();
    const result = session.then((open) => open.query(sql));
    // The next query waits for this one, whatever its outcome.
    main = result.then(
      () => session,
      () => session,
    );
    main.catch(() => {});
    return result;
  }

  if (kind === 'timescale') await query('CREATE EXTENSION timescaledb');
  return {
    ...address,
    jdbcUrl: client.jdbcUrl(address),
    jdbcUrlVia: (listener) => client.jdbcUrl({ ...address, host: listener.host, port: listener.port }),
    query,
    rows: async (sql) => (await query(sql)).map((row) => Object.values(row)),
    connect,
    async createUser({ grants = [], password = `Pw_${uniqueName()}` } = {}) {
      const user = { username: uniqueName(), password };
      for (const statement of client.createUser(user)) await query(statement);
      users.push(user.username);
      for (const grant of grants) await query(`GRANT ${grant} TO ${client.grantee(user.username)}`);
      return user;
    },
    async drop() {
      await Promise.allSettled(sessions.splice(0).map((session) => session.close()));
      await asAdmin(server, async (admin) => {
        await client.dropDatabase(admin, name);
        for (const user of users.splice(0)) await admin.query(client.dropUser(user));
      });
    },
  };
}
