import { setTimeout as sleep } from 'node:timers/promises';
import { asAdmin } from './database';
import { mustRun } from './program';
import { handOver, mariadbRecipe, postgresRecipe, type Recipe, type Settings } from './recipes';
import { rootCommand } from './root';
import { launch, startServer, type TestServer } from './server';

export interface ReplicatedServers {
  primary: TestServer;
  /** Has the primary's databases and logins, a moment later. */
  replica: TestServer;
  /** Waits until the replica has all that the primary has committed so far. */
  replicated(): Promise<void>;
  stop(): Promise<void>;
}

/**
 * Starts a private server and an asynchronous replica of it.
 *
 * @example
 * ```ts
 * import { startReplicatedServers } from '@rowline/testkit/servers';
 *
 * const { primary, replica, stop } = await startReplicatedServers('postgres');
 * console.log(primary.port, replica.port);
 * await stop();
 * ```
 */
export async function startReplicatedServers(kind: 'postgres' | 'mariadb'): Promise<ReplicatedServers> {
  const settings: Settings = kind === 'mariadb' ? { log_bin: 'binlog', binlog_format: 'ROW' } : {};
  const primary = await startServer(kind, { settings });
  try {
    const replica = await (kind === 'mariadb' ? mariadbReplica(primary) : postgresStandby(primary));
    return {
      primary,
      replica,
      replicated: () => untilReplicated(primary, replica),
      stop: () => replica.stop().finally(primary.stop),
    };
  } catch (error) {
    await primary.stop();
    throw error;
  }
}

function postgresStandby({
  kind,
  host,
  port,
  database,
  credentials,
  folder,
}: TestServer): Promise<TestServer> {
  const recipe: Recipe = {
    ...postgresRecipe,
    async prepare(own) {
      await handOver(own, 'postgres');
      const from = [`--host=${host}`, `--port=${port}`, `--username=${credentials.username}`];
      const how = [`--pgdata=${own.inside}/data`, '--write-recovery-conf', '--checkpoint=fast', '--no-sync'];
      const slot = ['--create-slot', '--slot=standby'];
      const options = { suite: own.suite, user: 'postgres', env: { PGPASSWORD: credentials.password } };
      await mustRun(rootCommand('pg_basebackup', [...from, ...how, ...slot], options));
    },
  };
  const settings = { wal_retrieve_retry_interval: '100ms', hot_standby_feedback: 'on' };
  return launch(recipe, { kind, database, credentials }, { settings }, folder.suite);
}

async function mariadbReplica({
  kind,
  host,
  port,
  database,
  credentials,
  folder,
}: TestServer): Promise<TestServer> {
  const settings = { server_id: 2 };
  const replica = await launch(mariadbRecipe, { kind, database, credentials }, { settings }, folder.suite);
  await valueOn(
    replica,
    `CHANGE MASTER TO MASTER_HOST = '${host}', MASTER_PORT = ${port}, MASTER_USER = '${credentials.username}',
       MASTER_PASSWORD = '${credentials.password}', MASTER_SSL = 0, MASTER_USE_GTID = slave_pos,
       MASTER_CONNECT_RETRY = 1;
     START SLAVE`,
  );
  return replica;
}

async function untilReplicated(primary: TestServer, replica: TestServer): Promise<void> {
  const isMariadb = primary.kind === 'mariadb';
  const place = await valueOn(
    primary,
    isMariadb ? 'SELECT @@gtid_binlog_pos' : 'SELECT pg_current_wal_flush_lsn()',
  );
  const reached = isMariadb
    ? `MASTER_GTID_WAIT('${place}', 1) = 0`
    : `pg_last_wal_replay_lsn() >= '${place}'`;
  while ((await valueOn(replica, `SELECT CASE WHEN ${reached} THEN 'yes' END`)) !== 'yes') await sleep(20);
}

async function valueOn(server: TestServer, sql: string): Promise<unknown> {
  const [row = {}] = await asAdmin(server, (admin) => admin.query(sql));
  return Object.values(row)[0];
}
