import { setTimeout as sleep } from 'node:timers/promises';
import {
  canStartServers,
  createTestDatabase,
  hasServer,
  startProxy,
  startReplicatedServers,
} from '@rowline/testkit/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from '../../packages/cli/test/support/command';
import { inTheClear } from '../jobs/support';
import { FAULTS, schedule } from './faults';
import { seeded } from './random';
import { supervise } from './supervise';
import { createTables, startWriters, TABLES } from './workload';

/** Each server has a test file of its own, so that they can run side by side. */
const SERVERS = 2;
const SEED = process.env.ROWLINE_FAULT_SEED ?? '1';
const FAULTS_EACH = Math.ceil(Number(process.env.ROWLINE_FAULTS ?? SERVERS * FAULTS.length) / SERVERS);
/** `0` turns looking back off, to show that the test can fail. */
const LOOKBACK = process.env.ROWLINE_FAULT_LOOKBACK;

function dagFor({ primaryUrl, replicaUrl }, reader, targetUrl, writer) {
  const branch = ({ name, watermark, sink, lookback, fromReplica }) => [
    {
      id: `read ${name}`,
      commandName: 'jdbcsource',
      config: {
        jdbcUrl: fromReplica ? replicaUrl : primaryUrl,
        credentialId: 'reader',
        query: `SELECT id, at, v FROM ${name} WHERE ${watermark} > :watermark ORDER BY ${watermark}`,
        watermarkColumn: watermark,
        pollIntervalMs: 100,
        lookback: LOOKBACK === undefined ? lookback : Number(LOOKBACK),
      },
      outputs: [name],
    },
    {
      id: name,
      commandName: 'jdbcsink',
      config: { jdbcUrl: targetUrl, credentialId: 'writer', tableName: name, ...sink },
    },
  ];
  return { jobContext: { otherProperties: { reader, writer } }, dag: TABLES.flatMap(branch) };
}

/** Waits for a newer row of every table than the source has now, so a job that stalls or lags fails here. */
async function progress(source, target, job, after) {
  const highest = async (database) => {
    const [ids] = await database.rows(
      `SELECT ${TABLES.map(({ name }) => `(SELECT max(id) FROM ${name}) AS ${name}`)}`,
    );
    return ids.map(Number);
  };
  const before = await highest(source);
  let behind = TABLES;
  job.awaitedSince = Date.now();
  const moved = async () => {
    job.expectAlive();
    const ids = await highest(target);
    behind = TABLES.filter((_, index) => !(ids[index] > before[index]));
    return behind.length === 0;
  };
  await vi.waitUntil(moved, { timeout: 90_000, interval: 30 }).catch((cause) => {
    throw new Error(
      `no progress in ${behind.map(({ name }) => name)} after ${after}:\n${job.current.stderr.slice(-3000)}`,
      { cause },
    );
  });
  job.awaitedSince = undefined;
}

export function faultTest(kind) {
  // A server from the environment is not ours to restart.
  const ownServer = canStartServers();
  const kinds = FAULTS.filter((fault) => ownServer || !fault.ownServer);
  const title = `loses and repeats no row through ${FAULTS_EACH} faults${ownServer ? '' : ', none of them a restart'}`;

  test.runIf(ownServer || hasServer(kind))(title, { timeout: 180_000 + FAULTS_EACH * 10_000 }, async () => {
    const servers = ownServer ? await startReplicatedServers(kind) : undefined;
    const server = servers?.primary;
    const [source, target] = [
      await createTestDatabase(server ?? kind),
      await createTestDatabase(server ?? kind),
    ];
    const [toSource, toTarget] = [await startProxy(source), await startProxy(target)];
    const toReplica = await startProxy(servers?.replica ?? source);
    onTestFinished(async () => {
      const proxies = [toSource, toReplica, toTarget].map((proxy) => proxy.close());
      await Promise.allSettled([...proxies, source.drop(), target.drop()]);
      await servers?.stop();
    });
    await createTables(source, target);
    const grants = TABLES.map(({ name }) => `SELECT ON ${name}`);
    const reader = await source.createUser({ grants });
    const urls = { primaryUrl: source.jdbcUrlVia(toSource), replicaUrl: source.jdbcUrlVia(toReplica) };
    await servers?.replicated();
    const dag = dagFor(urls, reader, inTheClear(target, toTarget), target.credentials);
    const job = supervise((...flags) => workspace({ 'dag.yaml': dag }).start(['run', 'dag.yaml', ...flags]));
    const stopWriters = startWriters(source, SEED, () =>
      job.awaitedSince ? Date.now() - job.awaitedSince : 0,
    );
    onTestFinished(stopWriters);

    const below = seeded(`${SEED}/${kind}`);
    const dealt = {};
    await progress(source, target, job, 'the start');
    for (const [index, { name, deal }] of schedule(kinds, FAULTS_EACH, below).entries()) {
      await sleep(below(60));
      await deal({ job, server, replica: servers?.replica, toSource, toReplica, toTarget, below });
      dealt[name] = (dealt[name] ?? 0) + 1;
      await progress(source, target, job, `fault ${index + 1}, ${name}`);
    }

    const transactions = await stopWriters();
    expect((await job.current.stop()).code).toBe(0);
    await servers?.replicated();
    const last = await job.spawn('--once').ended;
    expect(last.code, last.stderr).toBe(0);
    const rows = {};
    const faulty = [];
    for (const { name } of TABLES) {
      const read = async (database) =>
        (await database.rows(`SELECT id, at, v FROM ${name} ORDER BY id`)).map(String);
      const [sent, arrived] = [await read(source), await read(target)];
      const distinct = new Set(arrived);
      const lost = sent.filter((row) => !distinct.has(row));
      const extra = arrived.length - (sent.length - lost.length);
      if (lost.length > 0 || extra > 0) faulty.push({ name, lost: lost.length, extra, example: lost[0] });
      rows[name] = sent.length;
    }
    expect(faulty).toEqual([]);
    console.log(JSON.stringify({ kind, seed: SEED, dealt, transactions, rows }, null, 2));
  });
}
