import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { keepState, pipe, startJob } from '@rowline/runner';
import { canStartServers, createTestDatabase, startReplicatedServers } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { recordingLog } from '../../packages/jdbcsource/test/support';
import { pair, setting } from '../../packages/runner/test/support/memory';
import { followers } from './followers';
import { census, following, login, series } from './support';

const once = { once: true, log: recordingLog() };

for (const kind of ['postgres', 'mariadb']) {
  describe.skipIf(!canStartServers())(`${kind} with a replica`, () => {
    let servers;
    let source;
    let target;
    beforeAll(async () => {
      servers = await startReplicatedServers(kind);
      source = await createTestDatabase(servers.primary);
      target = await createTestDatabase(kind);
    });
    afterAll(() => target.drop().finally(servers.stop));

    const into = (tableName) => jdbcSink({ ...login(target), tableName });
    const from = (table, jdbcUrl, credentials = source.credentials) =>
      jdbcSource({ jdbcUrl, credentials, ...following(table) });
    const fill = (name, rows, v) =>
      `CREATE TABLE ${name} (id int PRIMARY KEY, v int); INSERT INTO ${name} SELECT seq, ${v} FROM ${series(source, rows)}`;

    test('a late commit on the primary arrives from the replica', async () => {
      await source.query('CREATE TABLE late (id int PRIMARY KEY)');
      const options = { watermark: 'id', from: { jdbcUrl: source.jdbcUrlVia(servers.replica) } };
      const { expectAllRows } = await followers({ source, target }, 'late', 'id int', options);
      const slow = await source.connect();
      await slow.query('BEGIN; INSERT INTO late VALUES (1)');
      await source.query('INSERT INTO late VALUES (2)');
      await servers.replicated();
      await expectAllRows();
      await slow.query('COMMIT');
      await servers.replicated();
      expect(await expectAllRows()).toEqual([1, 1]);
    });

    test('a job moves between a primary and its replica', async () => {
      await source.query(fill('moved', 5, 0));
      await target.query('CREATE TABLE moved (id int, v int)');
      await pipe(from('moved', source.jdbcUrl), into('moved'), once);
      for (const [id, server] of [servers.replica, servers.primary].entries()) {
        await source.query(`INSERT INTO moved VALUES (${6 + id}, 0)`);
        await servers.replicated();
        expect(await pipe(from('moved', source.jdbcUrlVia(server)), into('moved'), once)).toMatchObject({
          written: 1,
        });
      }
    });

    test('another server with a database of the same name is a second job', async () => {
      const scratch = await createTestDatabase(kind);
      onTestFinished(() => scratch.drop());
      await source.query(`CREATE DATABASE ${scratch.database}`);
      const twinUrl = scratch.jdbcUrlVia(servers.primary);
      await scratch.query(fill('shop', 500, 1));
      await target.query('CREATE TABLE shop (id int, v int)');
      const twin = jdbcSink({ ...login(source), jdbcUrl: twinUrl, tableName: 'shop', createTable: true });
      await twin.write(Array.from({ length: 700 }, (_, index) => ({ id: index + 1, v: 1 })));
      await twin.close();

      await pipe(from('shop', scratch.jdbcUrl, scratch.credentials), into('shop'), once);
      await expect(pipe(from('shop', twinUrl), into('shop'), once)).rejects.toThrow(
        /another server.*--job-id.*state keep/,
      );
      await pipe(from('shop', twinUrl), into('shop'), { ...once, jobId: 'second' });
      expect(await census(target, 'shop')).toEqual([1200, 700]);
      await keepState(pair(from('shop', twinUrl), into('shop')), once);
      expect(await pipe(from('shop', twinUrl), into('shop'), once)).toMatchObject({ written: 200 });
    });

    if (kind !== 'postgres') return;

    test('another schema is a second job', async () => {
      await source.query(
        `CREATE SCHEMA a; CREATE SCHEMA b; ${fill('a.tenant', 5, 1)}; ${fill('b.tenant', 7, 1)}`,
      );
      await target.query('CREATE TABLE tenant (id int, v int)');
      const run = (schema) =>
        pipe(from('tenant', `${source.jdbcUrl}?currentSchema=${schema}`), into('tenant'), once);
      await run('a');
      await expect(run('b')).rejects.toThrow(/schema has changed from "a" to "b".*--job-id/);
    });

    test('500 streaming branches run on a server with default settings', { timeout: 240_000 }, async () => {
      expect(await source.rows('SHOW max_connections')).toEqual([['100']]);
      const branches = Array.from({ length: 500 }, (_, index) => index);
      await source.query('CREATE TABLE events (id int PRIMARY KEY); CREATE TABLE copies (id int)');
      const graph = branches.flatMap((index) => {
        const query = `SELECT id FROM events WHERE id > :watermark AND id % 500 = ${index}`;
        const read = jdbcSource({ ...login(source), query, watermarkColumn: 'id', pollIntervalMs: 1000 });
        return [
          { id: `read ${index}`, node: read, outputs: [`write ${index}`] },
          { id: `write ${index}`, node: jdbcSink({ ...login(source), tableName: 'copies' }) },
        ];
      });
      const stop = new AbortController();
      onTestFinished(() => stop.abort());
      await source.query(`INSERT INTO events SELECT seq FROM ${series(source, 500)}`);
      const job = startJob(graph, setting({ signal: stop.signal }));
      const arrived = (rows) =>
        vi.waitFor(async () => expect(await census(source, 'copies')).toEqual([rows, rows]), {
          timeout: 100_000,
          interval: 200,
        });
      await arrived(500);
      await source.query(`INSERT INTO events SELECT 500 + seq FROM ${series(source, 500)}`);
      await arrived(1000);
      stop.abort();
      expect((await job.result).flows.filter(({ error, retries }) => error || retries > 0)).toEqual([]);
    });
  });
}
