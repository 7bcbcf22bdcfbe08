import { createTestDatabase } from './database';
import { mustRun } from './program';
import { handOver, mariadbRecipe, postgresRecipe, type Recipe, type Settings } from './recipes';
import { rootCommand } from './root';
import { launch, startServer, type TestServer } from './server';

export interface ReplicatedServers {
  primary: TestServer;
  /** Has the primary's databases and logins, a moment later. */
  replica: TestServer;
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
    return { primary, replica, stop: () => replica.stop().finally(primary.stop) };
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
  const scratch = await createTestDatabase(replica);
  await scratch.query(
    `CHANGE MASTER TO MASTER_HOST = '${host}', MASTER_PORT = ${port}, MASTER_USER = '${credentials.username}',
       MASTER_PASSWORD = '${credentials.password}', MASTER_SSL = 0, MASTER_USE_GTID = slave_pos,
       MASTER_CONNECT_RETRY = 1;
     START SLAVE`,
  );
  await scratch.drop();
  return replica;
}
