import { setTimeout as sleep } from 'node:timers/promises';
import {
  canStartServers,
  createTestDatabase,
  hasServer,
  startLoggingServer,
  startProxy,
} from '@rowline/testkit/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from '../../../packages/cli/test/support/command';
import { inTheClear } from '../../jobs/support';
import { FAULTS, schedule } from '../faults';
import { seeded } from '../random';
import { supervise } from '../supervise';
import { createTables, startWriters, TABLES, TOTAL } from './workload';

const TARGETS = { postgres: 'mariadb', mariadb: 'postgres', mysql: 'postgres' };
const SOURCES = Object.keys(TARGETS).length;
const KINDS = FAULTS.filter(({ name }) => !name.includes('replica'));
const SEED = process.env.ROWLINE_FAULT_SEED ?? '1';
/** A short run takes the commonest kinds, after the two kills of the first load. */
const FAULTS_EACH = Math.ceil(Number(process.env.ROWLINE_FAULTS ?? SOURCES * 5) / SOURCES);

function withLogin(url, { username, password }) {
  return `${url}${url.includes('?') ? '&' : '?'}user=${username}&password=${password}`;
}

export function captureFaultTest(kind) {
  const canRun = canStartServers() && hasServer(kind) && hasServer(TARGETS[kind]);
  const title = `sync --follow from ${kind} loses and repeats no change through ${FAULTS_EACH} faults`;

  test.runIf(canRun)(title, { timeout: 300_000 + FAULTS_EACH * 20_000 }, async () => {
    const server = await startLoggingServer(kind);
    const [source, target] = [await createTestDatabase(server), await createTestDatabase(TARGETS[kind])];
    const [toSource, toTarget] = [await startProxy(source), await startProxy(target)];
    onTestFinished(async () => {
      await Promise.allSettled([toSource.close(), toTarget.close(), target.drop()]);
      await server.stop();
    });
    await createTables(source);
    const stopWriters = startWriters(source, SEED);
    onTestFinished(stopWriters);
    const ends = [
      ...['--from', withLogin(source.jdbcUrlVia(toSource), source.credentials)],
      ...['--to', withLogin(inTheClear(target, toTarget), target.credentials)],
    ];
    const job = supervise((...flags) => workspace().start(['sync', '--follow', ...ends, ...flags]));

    const wrongTotals = [];
    let beat = 0;
    /** Waits for a change that is newer than the fault, and meanwhile looks for parts of transactions. */
    async function progress(after) {
      await vi.waitFor(() => source.query(`UPDATE beats SET n = ${++beat}`), 60_000);
      const hasArrived = async () => {
        job.expectAlive();
        const [[total] = []] = await target.rows(TOTAL.query).catch(() => []);
        if (total && Number(total) !== TOTAL.value) wrongTotals.push({ after, total });
        return `${await target.rows('SELECT n FROM beats').catch(() => [])}` === `${beat}`;
      };
      await vi.waitUntil(hasArrived, { timeout: 120_000, interval: 30 }).catch((cause) => {
        throw new Error(`no progress after ${after}:\n${job.current.stderr.slice(-3000)}`, { cause });
      });
    }

    for (let kills = 0; kills < 2; kills++) {
      const isLoading = () => job.expectAlive() ?? job.current.stderr.split('read the').length > 2 + kills;
      await vi.waitUntil(isLoading, { timeout: 120_000, interval: 5 });
      await job.replace('SIGKILL');
    }
    await progress('the first load');
    const below = seeded(`${SEED}/${kind}`);
    const dealt = {};
    for (const [index, { name, deal }] of schedule(KINDS, FAULTS_EACH, below).entries()) {
      await sleep(below(300));
      await deal({ job, server, toSource, toTarget, below });
      dealt[name] = (dealt[name] ?? 0) + 1;
      await progress(`fault ${index + 1}, ${name}`);
    }

    const transactions = await stopWriters();
    const stopped = await job.current.stop();
    expect(stopped.code, stopped.stderr).toBe(0);
    const last = await job.spawn('--once').ended;
    expect(last.code, last.stderr).toBe(0);
    const verified = await workspace().run(['verify', ...ends]);
    expect(verified.code, verified.stdout + verified.stderr).toBe(0);
    const rows = {};
    for (const table of TABLES) {
      const read = async (db) =>
        (await db.query(`SELECT * FROM ${table}`))
          .map((row) => JSON.stringify(row, Object.keys(row).sort()))
          .sort();
      const sent = await read(source);
      expect(await read(target), table).toEqual(sent);
      rows[table] = sent.length;
    }
    expect(wrongTotals).toEqual([]);
    console.log(JSON.stringify({ kind, seed: SEED, dealt, transactions, rows }, null, 2));
  });
}
