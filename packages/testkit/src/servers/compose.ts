import type { ServerAddress, ServerKind } from './address';
import { untilLogin } from './database';
import { mustRun } from './program';
import { newPassword } from './server';

/** The compose file has a service of each kind's name, with these ports and logins. */
const services: Record<ServerKind, { port: number; username: string; database: string }> = {
  postgres: { port: 5432, username: 'postgres', database: 'postgres' },
  timescale: { port: 5432, username: 'postgres', database: 'postgres' },
  mariadb: { port: 3306, username: 'root', database: 'mysql' },
  mysql: { port: 3306, username: 'root', database: 'mysql' },
  sqlserver: { port: 1433, username: 'sa', database: 'master' },
  oracle: { port: 1521, username: 'system', database: 'FREEPDB1' },
};

export interface RunningServer extends ServerAddress {
  stop(): Promise<void>;
}

/** Starts one service as a project of its own, on a free loopback port. */
export async function startContainer(composeFile: string, kind: ServerKind): Promise<RunningServer> {
  const { port, username, database } = services[kind];
  const password = newPassword();
  const compose = (...args: string[]): Promise<string> =>
    mustRun({
      file: 'docker',
      args: ['compose', '--file', composeFile, '--project-name', `rowline-${kind}-${process.pid}`, ...args],
      env: { ...process.env, ROWLINE_TEST_PASSWORD: password },
    });
  const stop = async (): Promise<void> => void (await compose('down', '--volumes', '--timeout', '0'));
  try {
    await compose('up', '--wait', kind);
    const published = new URL(`tcp://${(await compose('port', kind, `${port}`)).trim()}`);
    const credentials = { username, password };
    const address = { kind, host: published.hostname, port: Number(published.port), database, credentials };
    await untilLogin(address);
    return { ...address, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
