import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerAddress } from './address';
import { type Command, mustRun } from './program';
import { type RootFolder, rootCommand } from './root';

export type Settings = Record<string, string | number>;

/** How to set up, start and end one kind of server process. */
export interface Recipe {
  /** Fills the folder, which already holds the certificates. */
  prepare(folder: RootFolder, address: ServerAddress): Promise<void>;
  command(folder: RootFolder, address: ServerAddress, settings: Settings): Command;
  signals: { stop: NodeJS.Signals; crash: NodeJS.Signals };
}

const flags = (settings: Settings): string[] =>
  Object.entries(settings).map(([name, value]) => `--${name}=${value}`);

export async function handOver(folder: RootFolder, user: string): Promise<void> {
  await mustRun(rootCommand('chown', ['-R', `${user}:`, folder.inside], { suite: folder.suite }));
}

export const postgresRecipe: Recipe = {
  async prepare(folder, { credentials }) {
    await writeFile(join(folder.outside, 'password'), credentials.password);
    await handOver(folder, 'postgres');
    const options = flags({
      pgdata: `${folder.inside}/data`,
      username: credentials.username,
      pwfile: `${folder.inside}/password`,
      auth: 'scram-sha-256',
      encoding: 'UTF8',
    });
    await mustRun(
      rootCommand('initdb', [...options, '--no-sync'], { suite: folder.suite, user: 'postgres' }),
    );
  },
  command({ inside, suite }, { kind, host, port }, settings) {
    const timescale = { shared_preload_libraries: 'timescaledb', 'timescaledb.telemetry_level': 'off' };
    const options = flags({
      listen_addresses: host,
      port,
      unix_socket_directories: '',
      // The root has no /dev/shm mounted.
      dynamic_shared_memory_type: 'mmap',
      ssl: 'on',
      ssl_cert_file: `${inside}/server.crt`,
      ssl_key_file: `${inside}/server.key`,
      ...(kind === 'timescale' ? timescale : {}),
      ...settings,
    });
    return rootCommand('postgres', ['-D', `${inside}/data`, ...options], { suite, user: 'postgres' });
  },
  // SIGQUIT ends every backend at once with no checkpoint, so the next start recovers from the log.
  signals: { stop: 'SIGINT', crash: 'SIGQUIT' },
};

function writeLogin(folder: RootFolder, { credentials }: ServerAddress): Promise<void> {
  const user = `'${credentials.username}'@'%'`;
  return writeFile(
    join(folder.outside, 'login.sql'),
    `CREATE USER IF NOT EXISTS ${user} IDENTIFIED BY '${credentials.password}';\n` +
      `GRANT ALL ON *.* TO ${user} WITH GRANT OPTION;\n`,
  );
}

function mysqlFlags(folder: string, { host, port }: ServerAddress, settings: Settings): string[] {
  return [
    '--no-defaults',
    '--skip-name-resolve',
    ...flags({
      datadir: `${folder}/data`,
      // A server that starts deletes the temporary tables in this folder, whoever made them.
      tmpdir: folder,
      socket: `${folder}/socket`,
      bind_address: host,
      port,
      init_file: `${folder}/login.sql`,
      ssl_ca: `${folder}/ca.crt`,
      ssl_cert: `${folder}/server.crt`,
      ssl_key: `${folder}/server.key`,
      ...settings,
    }),
  ];
}

export const mariadbRecipe: Recipe = {
  async prepare(folder, address) {
    await writeLogin(folder, address);
    await handOver(folder, 'mysql');
    const options = [
      '--no-defaults',
      `--datadir=${folder.inside}/data`,
      `--tmpdir=${folder.inside}`,
      '--skip-test-db',
      '--skip-name-resolve',
    ];
    await mustRun(rootCommand('mariadb-install-db', options, { suite: folder.suite, user: 'mysql' }));
  },
  command: ({ inside, suite }, address, settings) =>
    rootCommand('mariadbd', mysqlFlags(inside, address, settings), { suite, user: 'mysql' }),
  signals: { stop: 'SIGTERM', crash: 'SIGKILL' },
};

const mysqld = (args: string[]): Command => rootCommand('mysqld', args, { suite: 'sid' });

/** Debian 13 has no MySQL, so it comes from sid. */
export const mysqlRecipe: Recipe = {
  async prepare(folder, address) {
    await writeLogin(folder, address);
    await mustRun(
      mysqld(['--no-defaults', '--initialize-insecure', '--user=root', `--datadir=${folder.inside}/data`]),
    );
  },
  command(folder, address, settings) {
    const own = { user: 'root', mysqlx: 'OFF', secure_file_priv: 'NULL' };
    return mysqld(mysqlFlags(folder.inside, address, { ...own, ...settings }));
  },
  signals: mariadbRecipe.signals,
};
