import { expect, test } from 'vitest';
import { workspace } from '../../packages/cli/test/support/command';
import { census, dagOf, following, onEachServer, proxyTo, series, untilRows } from './support';

/** Each run starts on an empty disk. */
const start = (dag, ...flags) => workspace({ 'dag.yaml': dag }).start(['run', 'dag.yaml', ...flags]);
const writtenBy = ({ logs }) => logs.filter(({ event }) => event === 'summary').map(({ written }) => written);

/** Slows the target down, so that a kill lands in the middle of the load. */
async function slowLink(target) {
  const proxy = await proxyTo(target);
  proxy.delay(10);
  return { proxy, jdbcUrl: target.jdbcUrlVia(proxy) };
}

onEachServer((databases) => {
  test('kill -9 inside a tie group leaves two keyless sinks with every row once', async () => {
    const { source, target } = databases;
    await source.query(`
      CREATE TABLE tied (id int PRIMARY KEY, rev int);
      INSERT INTO tied SELECT seq, floor(seq / 700) FROM ${series(source, 2000)}`);
    await target.query('CREATE TABLE slow (id int, rev int); CREATE TABLE quick (id int, rev int)');
    const { proxy, jdbcUrl } = await slowLink(target);
    const sinks = [
      { tableName: 'slow', batchSize: 30, jdbcUrl },
      { tableName: 'quick', batchSize: 170, jdbcUrl },
    ];
    const dag = dagOf(databases, following('tied', 'rev'), ...sinks);
    for (const rows of [60, 200]) {
      const job = start(dag);
      await untilRows(target, 'slow', rows);
      await job.stop('SIGKILL');
    }
    proxy.delay(0);
    const last = await start(dag, '--once').ended;
    expect(last.code, last.stderr).toBe(0);
    expect(writtenBy(last)[0]).toBeGreaterThan(0);
    expect(writtenBy(last)[0]).toBeLessThanOrEqual(1800);
    for (const table of ['slow', 'quick']) expect(await census(target, table)).toEqual([2000, 2000]);
  });

  test('SIGINT ends a batch job with the count that was committed', async () => {
    const { source, target } = databases;
    await target.query('CREATE TABLE halted (id int)');
    const { jdbcUrl } = await slowLink(target);
    const read = { query: `SELECT seq AS id FROM ${series(source, 100_000)}` };
    const job = start(dagOf(databases, read, { tableName: 'halted', batchSize: 50, jdbcUrl }));
    await untilRows(target, 'halted', 100);
    expect((await job.stop('SIGINT')).code).toBe(1);
    expect(writtenBy(job)).toEqual([(await census(target, 'halted'))[0]]);
  });

  test('shards that start at different times and are killed deliver every row once', async () => {
    const { source, target } = databases;
    const add = (from, count) =>
      source.query(`
        INSERT INTO shared SELECT ${from} + seq, CASE WHEN seq % 10 = 0 THEN NULL WHEN seq % 2 = 0 THEN 7 ELSE 900.0 - seq END
        FROM ${series(source, count)}`);
    await source.query('CREATE TABLE shared (id int PRIMARY KEY, device int)');
    await target.query('CREATE TABLE gathered (id int, device int)');
    await add(0, 1500);
    const { proxy, jdbcUrl } = await slowLink(target);
    const read = { ...following('shared'), partitionColumn: 'device' };
    const dag = dagOf(databases, read, { tableName: 'gathered', batchSize: 25, jdbcUrl });
    const shard = (index) => start(dag, '--shard', `${index}/3`);

    const shards = [shard(0), shard(1)];
    await untilRows(target, 'gathered', 100);
    await shards[0].stop('SIGKILL');
    await add(10_000, 500);
    shards[0] = shard(0);
    shards[2] = shard(2);
    await untilRows(target, 'gathered', 600);
    await Promise.all([shards[1].stop('SIGKILL'), shards[2].stop('SIGKILL')]);
    proxy.delay(0);
    shards.splice(1, 2, shard(1), shard(2));
    await untilRows(target, 'gathered', 2000);
    for (const running of shards) await running.until(({ stderr }) => stderr.includes('checkpoint'));
    expect((await Promise.all(shards.map((running) => running.stop()))).map(({ code }) => code)).toEqual([
      0, 0, 0,
    ]);

    const changed = await start(dag, '--shard', '0/4', '--once').ended;
    expect([changed.code, changed.errors]).toEqual([2, [expect.stringMatching(/for 3 parts.*as 4 parts/)]]);
    expect(await census(target, 'gathered')).toEqual([2000, 2000]);
  });
});
