import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  createTestDatabase,
  startLoggingServer,
  startServer,
  type TestDatabase,
  type TestServer,
} from '@rowline/testkit/servers';
import type { Family } from '../datasets';
import type { Lab } from '../lab';
import { rowlineCommand } from '../measure';
import { inCheckout } from '../paths';

const TICKS_PER_SECOND = 100;
const SETTINGS = {
  postgres: { max_wal_size: '8GB', track_commit_timestamp: 'on' },
  mariadb: { innodb_buffer_pool_size: '512M', innodb_flush_log_at_trx_commit: 2 },
};

/** Two servers of their own, since a subscription and a replica each need one. */
export interface Pair {
  readonly source: TestDatabase;
  readonly target: TestDatabase;
  /** The CPU seconds that the target's server has used so far. Linux only. */
  targetCpu(): number;
  /** `rowline` with these arguments, between the two. */
  command(...args: string[]): ReturnType<typeof rowlineCommand>;
}

export async function withPair<Result>(
  lab: Lab,
  kind: Family,
  task: (pair: Pair) => Promise<Result>,
): Promise<Result> {
  const [from, to] = await lab.once(`capture ${kind}`, async () => {
    const settings = SETTINGS[kind];
    const servers = await Promise.all([
      startLoggingServer(kind, { settings }),
      startServer(kind, { settings: kind === 'mariadb' ? { ...settings, server_id: 2 } : settings }),
    ]);
    lab.atEnd(() => Promise.all(servers.map((server) => server.stop())));
    return servers;
  });
  const [source, target] = await Promise.all([createTestDatabase(from), createTestDatabase(to)]);
  const urlOf = ({ jdbcUrl, credentials }: TestDatabase): string =>
    `${jdbcUrl}?user=${credentials.username}&password=${credentials.password}&${kind === 'mariadb' ? 'useSsl=false' : 'sslmode=disable'}`;
  const ends = ['--from', urlOf(source), '--to', urlOf(target)];
  const command: Pair['command'] = (...args) =>
    rowlineCommand(lab, [inCheckout('packages/cli/bin/rowline.js'), ...args, ...ends]);
  try {
    return await task({ source, target, command, targetCpu: () => cpuOf(to) });
  } finally {
    await Promise.allSettled([source.drop(), target.drop()]);
  }
}

/** Of the server's process, its children, and those that have ended. */
function cpuOf({ folder }: TestServer): number {
  const data = join(folder.outside, 'data');
  const pidFile = readdirSync(data).find((name) => name.endsWith('.pid')) as string;
  const [pid] = readFileSync(join(data, pidFile), 'utf8').split('\n');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const ticks = [pid, ...children].flatMap(
    (id) => readFileSync(`/proc/${id}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 15) ?? [],
  );
  return ticks.reduce((total, count) => total + Number(count), 0) / TICKS_PER_SECOND;
}
