import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerAddress } from './address';
import { type Command, mustRun, succeeds } from './program';
import { cacheFolder, type RootFolder, rootCommand, withCacheLock } from './root';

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
  await mustRun(rootCommand('chown', ['-R', `${user}:`, folder.inside]));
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
      // The root has no /dev/shm mounted.
      set: 'dynamic_shared_memory_type=mmap',
    });
    await mustRun(rootCommand('initdb', [...options, '--no-sync'], { user: 'postgres' }));
  },
  command({ inside }, { kind, host, port }, settings) {
    const timescale = { shared_preload_libraries: 'timescaledb', 'timescaledb.telemetry_level': 'off' };
    const options = flags({
      listen_addresses: host,
      port,
      unix_socket_directories: '',
      ssl: 'on',
      ssl_cert_file: `${inside}/server.crt`,
      ssl_key_file: `${inside}/server.key`,
      ...(kind === 'timescale' ? timescale : {}),
      ...settings,
    });
    return rootCommand('postgres', ['-D', `${inside}/data`, ...options], { user: 'postgres' });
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
      '--skip-test-db',
      '--skip-name-resolve',
    ];
    await mustRun(rootCommand('mariadb-install-db', options, { user: 'mysql' }));
  },
  command: (folder, address, settings) =>
    rootCommand('mariadbd', mysqlFlags(folder.inside, address, settings), { user: 'mysql' }),
  signals: { stop: 'SIGTERM', crash: 'SIGKILL' },
};

const mysqlPrefix = join(cacheFolder, 'mysql');
const mysqld = join(mysqlPrefix, 'bin', 'mysqld');

async function installMysql(): Promise<void> {
  if (existsSync(mysqld)) return;
  if (!(await succeeds('micromamba', '--version'))) throw new Error('MySQL needs Docker or micromamba');
  const script =
    '[ -x "$1/bin/mysqld" ] || micromamba create --yes --quiet -p "$1" -c conda-forge mysql-server';
  await withCacheLock(script, [mysqlPrefix]).catch((cause) => {
    throw new Error(`micromamba could not install conda-forge's mysql-server on ${process.arch}`, { cause });
  });
}

/** Debian has no MySQL, so this one comes from conda-forge and runs outside the root. */
export const mysqlRecipe: Recipe = {
  async prepare(folder, address) {
    await installMysql();
    await writeLogin(folder, address);
    const args = [
      '--no-defaults',
      '--initialize-insecure',
      '--user=root',
      `--datadir=${folder.outside}/data`,
    ];
    await mustRun({ file: mysqld, args });
  },
  command: (folder, address, settings) => ({
    file: 'setpriv',
    args: [
      '--pdeathsig=KILL',
      mysqld,
      ...mysqlFlags(folder.outside, address, { user: 'root', mysqlx: 'OFF', ...settings }),
    ],
  }),
  signals: mariadbRecipe.signals,
};
