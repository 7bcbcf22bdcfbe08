import { warningsOnly } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe, runJob, startJob } from '@rowline/runner';
import { openDatabase } from '@rowline/sql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pair, setting } from '../../packages/runner/test/support/memory';
import { census, following, inTheClear, login, onEachServer, proxyTo, series, untilRows } from './support';

onEachServer((databases) => {
  const numbers = (count) => ({
    ...login(databases.source),
    query: `SELECT seq AS id FROM ${series(databases.source, count)}`,
  });
  const into = (tableName, more = {}) => jdbcSink({ ...login(databases.target), tableName, ...more });

  test('a streaming job settles a COMMIT whose reply was lost, and keeps its counts', async () => {
    const { source, target } = databases;
    await source.query(
      `CREATE TABLE settled (id int PRIMARY KEY); INSERT INTO settled SELECT seq FROM ${series(source, 50)}`,
    );
    await target.query('CREATE TABLE settled (id int CHECK (id <> 25))');
    const proxy = await proxyTo(target);
    const cut = proxy.cutAfterCommit({ skip: 2 });
    const sink = into('settled', {
      jdbcUrl: inTheClear(target, proxy),
      batchSize: 10,
      onRowError: 'REJECT_ROW',
    });
    const report = await pipe(
      jdbcSource({ ...login(source), ...following('settled') }),
      sink,
      setting({ once: true }),
    );
    await cut;
    expect(report).toMatchObject({ read: 50, written: 49, rejected: 1 });
    expect(await census(target, 'settled')).toEqual([49, 49]);
    expect(await census(target, 'rowline_dead_letters')).toEqual([1, 1]);
  });

  test('a batch job never repeats a COMMIT whose reply was lost', async () => {
    const { kind, target } = databases;
    await target.query('CREATE TABLE unsure (id int)');
    const proxy = await proxyTo(target);
    const cut = proxy.cutAfterCommit();
    const graph = pair(jdbcSource(numbers(3)), into('unsure', { jdbcUrl: inTheClear(target, proxy) }));
    const { flows } = await runJob(graph, setting());
    await cut;
    // Only PostgreSQL can say what became of a transaction.
    expect(flows).toMatchObject([
      kind === 'postgres' ? { written: 3, status: 'done' } : { error: { kind: 'unknown-outcome' } },
    ]);
    expect(await census(target, 'unsure')).toEqual([3, 3]);
  });

  test.each([
    ['inserted', {}, { error: { code: 'READ_CUT' } }],
    [
      'upserted',
      { writeMode: 'UPSERT', upsertKeyColumns: 'id' },
      { status: 'done', read: 30_000, written: 30_000 },
    ],
  ])('a batch read that is cut after rows were %s', async (table, more, outcome) => {
    const { source, target } = databases;
    await target.query(`CREATE TABLE ${table} (id int PRIMARY KEY)`);
    const proxy = await proxyTo(source);
    proxy.throttle(60_000);
    const from = jdbcSource({ ...numbers(30_000), jdbcUrl: source.jdbcUrlVia(proxy) });
    const job = runJob(pair(from, into(table, more)), setting());
    await untilRows(target, table, 1);
    proxy.cut();
    proxy.throttle(Number.POSITIVE_INFINITY);
    const [flow] = (await job).flows;
    expect(flow).toMatchObject(outcome);
    expect(await census(target, table)).toEqual([flow.written, flow.written]);
  });

  test('a call straight after one that was cut is also worth trying again', async () => {
    const { source } = databases;
    const proxy = await proxyTo(source);
    const database = await openDatabase({ ...login(source), jdbcUrl: source.jdbcUrlVia(proxy) });
    const session = await database.connect({ log: warningsOnly, signal: new AbortController().signal });
    const tidyingUp = session.run(async (connection) => {
      const call = connection.query('SELECT 1');
      proxy.cut();
      await call.finally(() => connection.query('SELECT 2'));
    });
    await expect(tidyingUp).rejects.toMatchObject({ kind: 'transient' });
  });

  test('a signal ends a streaming job whose servers have gone silent in mid-write', async () => {
    const { source, target } = databases;
    for (const database of [source, target]) await database.query('CREATE TABLE hushed (id int PRIMARY KEY)');
    const [toSource, toTarget] = [await proxyTo(source), await proxyTo(target)];
    const from = jdbcSource({
      ...login(source),
      ...following('hushed'),
      jdbcUrl: source.jdbcUrlVia(toSource),
    });
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const job = startJob(
      pair(from, into('hushed', { jdbcUrl: target.jdbcUrlVia(toTarget) })),
      setting({ signal: stop.signal }),
    );
    const until = (status) =>
      vi.waitUntil(() => job.progress().flows[0].status === status, { timeout: 30_000, interval: 5 });
    await until('caught-up');
    toTarget.silence();
    await source.query('INSERT INTO hushed VALUES (1)');
    await until('reading');
    toSource.silence();
    stop.abort();
    expect((await job.result).flows).toMatchObject([{ status: 'interrupted', written: 0 }]);
  });

  test('once is not held up by an open transaction, whose row the next run delivers', async () => {
    const { source, target } = databases;
    for (const database of [source, target]) await database.query('CREATE TABLE held (id serial)');
    const open = await source.connect();
    await open.query('BEGIN; INSERT INTO held VALUES (DEFAULT)');
    await source.query('INSERT INTO held VALUES (DEFAULT)');
    const run = () =>
      pipe(jdbcSource({ ...login(source), ...following('held') }), into('held'), setting({ once: true }));
    expect(await run()).toMatchObject({ written: 1 });
    await open.query('COMMIT');
    await run();
    expect(await census(target, 'held')).toEqual([2, 2]);
  });
});
