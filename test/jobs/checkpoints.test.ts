import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { keepState, pipe, resetState, setState, showState, startJob } from '@rowline/runner';
import { createTestDatabase } from '@rowline/testkit/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pair, setting } from '../../packages/runner/test/support/memory';
import { census, following, login, onEachServer, proxyTo, series, untilRows } from './support';

onEachServer((databases) => {
  /** A source table of `rows` rows, and an empty keyless copy of it. */
  async function tables(name, rows) {
    const { source, target } = databases;
    await source.query(
      `CREATE TABLE ${name} (id int PRIMARY KEY); INSERT INTO ${name} SELECT seq FROM ${series(source, rows)}`,
    );
    await target.query(`CREATE TABLE ${name} (id int)`);
    return {
      from: (more = {}) => jdbcSource({ ...login(source), ...following(name), ...more }),
      to: (more = {}) => jdbcSink({ ...login(target), tableName: name, ...more }),
    };
  }

  test('a new host or login resumes; a new query is refused until it is kept', async () => {
    const { source, target } = databases;
    const { from, to } = await tables('renamed', 5);
    const options = setting({ once: true });
    await pipe(from(), to(), options);
    const credentials = await source.createUser({ grants: ['SELECT ON renamed'] });
    const moved = from({ jdbcUrl: source.jdbcUrlVia(await proxyTo(source)), credentials });
    expect(await pipe(moved, to(), options)).toMatchObject({ written: 0 });
    const changed = from({ query: 'SELECT id FROM renamed WHERE id > :watermark AND id <> 6 ORDER BY id' });
    await expect(pipe(changed, to(), options)).rejects.toMatchObject({ code: 'JOB_CHANGED' });
    await keepState(pair(changed, to()), options);
    await source.query('INSERT INTO renamed VALUES (6), (7)');
    expect(await pipe(changed, to(), options)).toMatchObject({ written: 1 });
    const stored = JSON.stringify(await target.rows('SELECT * FROM rowline_checkpoints'));
    for (const { password } of [credentials, source.credentials]) expect(stored).not.toContain(password);
  });

  test('a target that was recreated is refused, and its position can be reset or set', async () => {
    const { target } = databases;
    const { from, to } = await tables('recreated', 10);
    const [graph, options] = [pair(from(), to()), setting({ once: true })];
    await pipe(from(), to(), options);
    expect(await showState(graph, options)).toMatchObject([
      { storedIn: 'rowline_checkpoints', position: expect.stringContaining('10') },
    ]);
    await target.query('DROP TABLE recreated; CREATE TABLE recreated (id int)');
    await expect(pipe(from(), to(), options)).rejects.toMatchObject({ code: 'TARGET_EMPTIED' });
    await setState(graph, '7', options);
    await pipe(from(), to(), options);
    expect(await target.rows('SELECT id FROM recreated ORDER BY id')).toEqual([['8'], ['9'], ['10']]);
    await resetState(graph, options);
    expect(await pipe(from(), to(), options)).toMatchObject({ written: 10 });
  });

  test('two copies of a job write each row once, and the standby takes over', async () => {
    const { source, target } = databases;
    const { from, to } = await tables('twice', 1000);
    const copies = [0, 1].map(() => {
      const stop = new AbortController();
      onTestFinished(() => stop.abort());
      const options = setting({ signal: stop.signal, timing: { standbyMs: 400, graceMs: 10_000 } });
      return { stop, job: startJob(pair(from(), to({ batchSize: 20 })), options) };
    });
    const standsBy = ({ job }) => job.progress().flows[0].status === 'standby';
    const standby = await vi.waitUntil(() => copies.find(standsBy), { timeout: 30_000, interval: 5 });
    copies.find((copy) => copy !== standby).stop.abort();
    await source.query('INSERT INTO twice VALUES (1001)');
    await untilRows(target, 'twice', 1001);
    standby.stop.abort();
    const reports = await Promise.all(copies.map(({ job }) => job.result));
    expect(reports.map(({ flows }) => flows[0].error)).toEqual([undefined, undefined]);
    expect(reports[0].written + reports[1].written).toBe(1001);
    expect(await census(target, 'twice')).toEqual([1001, 1001]);
  });

  test('a role that cannot create tables', async () => {
    const { kind, source } = databases;
    const { from } = await tables('humble', 5);
    const target = await createTestDatabase(kind);
    onTestFinished(() => target.drop());
    await target.query('CREATE TABLE keyed (id int PRIMARY KEY); CREATE TABLE loose (id int)');
    if (kind === 'postgres') await target.query(`REVOKE TEMP ON DATABASE ${target.database} FROM PUBLIC`);
    const credentials = await target.createUser({
      grants: ['SELECT, INSERT, UPDATE ON keyed', 'INSERT ON loose'],
    });
    const to = (more) => jdbcSink({ jdbcUrl: target.jdbcUrl, credentials, tableName: 'loose', ...more });
    const options = setting({ once: true });

    const all = jdbcSource({ ...login(source), query: 'SELECT id FROM humble' });
    expect(await pipe(all, to(), options)).toMatchObject({ written: 5 });
    const upsert = { tableName: 'keyed', writeMode: 'UPSERT', upsertKeyColumns: 'id' };
    for (const more of [upsert, { delivery: 'AT_LEAST_ONCE' }]) {
      const local = setting({ once: true });
      expect(await pipe(from(), to(more), local)).toMatchObject({ written: 5 });
      expect(await pipe(from(), to(more), local)).toMatchObject({ written: 0 });
    }

    const refusal = await pipe(from(), to(), options).catch((error) => error);
    expect(refusal).toMatchObject({ code: 'NO_STATE_TABLES' });
    await target.query(
      refusal.message.slice(refusal.message.indexOf('CREATE TABLE'), refusal.message.lastIndexOf(';')),
    );
    expect(await pipe(from(), to(), options)).toMatchObject({ written: 5 });
    expect(await showState(pair(from(), to()), options)).toMatchObject([{ storedIn: 'rowline_checkpoints' }]);
  });
});
