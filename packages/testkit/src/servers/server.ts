import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import type { ServerAddress } from './address';
import { writeCertificates } from './certificates';
import { untilLogin } from './database';
import { listen } from './proxy';
import { mariadbRecipe, mysqlRecipe, postgresRecipe, type Recipe, type Settings } from './recipes';
import { askedRelease, suiteOf } from './releases';
import { createRootFolder, type RootFolder, type Suite } from './root';

const recipes = {
  postgres: postgresRecipe,
  timescale: postgresRecipe,
  mariadb: mariadbRecipe,
  mysql: mysqlRecipe,
};

export interface ServerOptions {
  /** Server settings by their own names, such as `{ max_connections: 20 }`. */
  settings?: Settings;
}

export interface StartOptions extends ServerOptions {
  /** Such as `13` or `10.11`. Unless given, that of `ROWLINE_TEST_<KIND>_RELEASE`, or else the default. */
  release?: string;
}

/** A server that belongs to the caller, who may do anything to it. */
export interface TestServer extends ServerAddress {
  caFile: string;
  /** Holds `data`, `log`, `ca.crt`, `ca.key`, `server.crt` and `server.key`. */
  folder: RootFolder;
  /** Shuts the server down if it runs, and starts it on the same port and data, with any changed settings. */
  restart(options?: ServerOptions): Promise<void>;
  /** Ends the server with no clean shutdown. It stays down until `restart`. */
  crash(): Promise<void>;
  /** Ends the server and removes its data. */
  stop(): Promise<void>;
}

async function freePort(host: string): Promise<number> {
  const probe = createServer();
  const port = await listen(probe, host);
  await once(probe.close(), 'close');
  return port;
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

export async function launch(
  recipe: Recipe,
  login: Pick<ServerAddress, 'kind' | 'database' | 'credentials'>,
  options: ServerOptions,
  suite?: Suite,
): Promise<TestServer> {
  const folder = await createRootFolder(suite);
  const host = '127.0.0.1';
  const address = { ...login, host, port: await freePort(host), caFile: join(folder.outside, 'ca.crt') };
  const log = join(folder.outside, 'log');
  let settings = options.settings;
  let child: ChildProcess | undefined;

  async function end(signal: NodeJS.Signals): Promise<void> {
    if (child && isRunning(child) && child.kill(signal)) await once(child, 'exit');
  }

  async function restart(changed: ServerOptions = {}): Promise<void> {
    await end(recipe.signals.stop);
    settings = { ...settings, ...changed.settings };
    const { file, args, env } = recipe.command(folder, address, settings);
    const output = openSync(log, 'a');
    const started = spawn(file, args, { env, stdio: ['ignore', output, output] });
    child = started;
    closeSync(output);
    await once(started, 'spawn');
    await untilLogin(address, () => isRunning(started)).catch(async (cause) => {
      const tail = (await readFile(log, 'utf8')).slice(-2000);
      throw new Error(`The ${address.kind} server did not start:\n${tail}`, { cause });
    });
  }

  const crash = (): Promise<void> => end(recipe.signals.crash);

  // Also at exit, so that an interrupted run leaves no data behind.
  function discard(): void {
    child?.kill('SIGKILL');
    rmSync(folder.outside, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once('exit', discard);

  async function stop(): Promise<void> {
    await crash();
    process.off('exit', discard);
    discard();
  }

  try {
    await writeCertificates(folder);
    await recipe.prepare(folder, address);
    await restart();
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...address, folder, restart, crash, stop };
}

export const newPassword = (): string => `Pw_${randomBytes(12).toString('hex')}`;

/**
 * Starts a private server on loopback, with TLS, a password login and the vendor's durable defaults.
 *
 * @example
 * ```ts
 * import { startServer } from '@rowline/testkit/servers';
 *
 * const server = await startServer('postgres');
 * await server.crash();
 * await server.restart();
 * await server.stop();
 * ```
 */
export async function startServer(
  kind: keyof typeof recipes,
  options: StartOptions = {},
): Promise<TestServer> {
  const suite = suiteOf(kind, options.release ?? askedRelease(kind));
  const recipe = recipes[kind];
  const database = recipe === postgresRecipe ? 'postgres' : 'mysql';
  const credentials = { username: 'tester', password: newPassword() };
  return launch(recipe, { kind, database, credentials }, options, suite);
}

const BINARY_LOG = { log_bin: 'binlog', server_id: 1, binlog_format: 'ROW', binlog_row_metadata: 'FULL' };
const LOGICAL_LOG = { wal_level: 'logical', max_replication_slots: 64, max_wal_senders: 64 };

/** Starts a private server whose log `cdcsource` can follow. */
export function startLoggingServer(
  kind: keyof typeof recipes,
  options: StartOptions = {},
): Promise<TestServer> {
  const log = recipes[kind] === postgresRecipe ? LOGICAL_LOG : BINARY_LOG;
  return startServer(kind, { ...options, settings: { ...log, ...options.settings } });
}
