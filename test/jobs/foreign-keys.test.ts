import { setTimeout as sleep } from 'node:timers/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { keepState, pipe, runJob } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from '../../packages/cli/test/support/command';
import { pair, setting } from '../../packages/runner/test/support/memory';
import { census, following, login, series } from './support';

/** Children sort before their parents, so that no order by name would do. */
const TABLES = ['a_lines', 'b_orders', 'c_buyers'];

for (const kind of ['postgres', 'mariadb']) {
  describe.skipIf(!hasServer(kind))(`tables with foreign keys on ${kind}`, () => {
    const [time, now] = kind === 'postgres' ? ['timestamptz', 'now()'] : ['datetime(6)', 'now(6)'];

    async function databases() {
      const [source, target] = [await createTestDatabase(kind), await createTestDatabase(kind)];
      onTestFinished(() => Promise.all([source.drop(), target.drop()]));
      return { source, target };
    }

    /** Three generations of tables on both sides, and a source role that may only SELECT. */
    async function shop() {
      const { source, target } = await databases();
      const columns = `id int PRIMARY KEY, w ${time} NOT NULL DEFAULT ${now}`;
      const refersTo = (parent) =>
        `parent int, FOREIGN KEY (parent) REFERENCES ${parent} (id) ON DELETE CASCADE`;
      for (const database of [source, target]) {
        await database.query(`CREATE TABLE c_buyers (${columns}); CREATE TABLE b_orders (${columns}, ${refersTo('c_buyers')});
          CREATE TABLE a_lines (${columns}, ${refersTo('b_orders')})`);
      }
      const credentials = await source.createUser({ grants: TABLES.map((name) => `SELECT ON ${name}`) });
      const add = (session, first, count) =>
        session.query(`INSERT INTO c_buyers (id) SELECT ${first} + seq FROM ${series(source, count)};
          INSERT INTO b_orders (id, parent) SELECT ${first} + seq, ${first} + seq FROM ${series(source, count)};
          INSERT INTO a_lines (id, parent) SELECT ${first} + seq, ${first} + seq FROM ${series(source, count)}`);
      let lastId = 0;
      const addMany = (count) => {
        lastId += count;
        return add(source, lastId - count, count);
      };

      /** Transactions that overlap, each with a new row for every table. Resolves once they have stopped. */
      function keepWriting() {
        let isWriting = true;
        const writers = [3, 17].map(async (ms) => {
          const session = await source.connect();
          while (isWriting) {
            await session.query('BEGIN');
            await add(session, lastId++, 1);
            await sleep(ms);
            await session.query('COMMIT');
          }
        });
        const stop = () => {
          isWriting = false;
          return Promise.all(writers);
        };
        onTestFinished(stop);
        return stop;
      }
      const counts = (database) => Promise.all(TABLES.map((name) => census(database, name)));
      const from = (more) => jdbcSource({ ...login(source), credentials, ...more });
      const to = (more) => jdbcSink({ ...login(target), ...more });
      const branches = (read, write = {}) =>
        TABLES.flatMap((tableName) => [
          { id: `read ${tableName}`, node: from(read(tableName)), outputs: [tableName] },
          { id: tableName, node: to({ tableName, ...write }) },
        ]);

      /** Runs a stream until it has delivered some hundreds of live rows, and then all. */
      async function expectToFollow(graph, options, waitsFor = TABLES) {
        const stopWriting = keepWriting();
        const stop = new AbortController();
        onTestFinished(() => stop.abort());
        const job = runJob(graph, { ...options, signal: stop.signal });
        const until = (check) =>
          Promise.race([
            job.then(({ flows }) => Promise.reject(flows.find(({ error }) => error)?.error)),
            vi.waitFor(check, { timeout: 50_000, interval: 50 }),
          ]);
        const wanted = lastId + 150;
        await until(async () => expect((await census(target, 'a_lines'))[0]).toBeGreaterThan(wanted));
        await stopWriting();
        for (const name of waitsFor)
          await until(async () => expect(await census(target, name)).toEqual(await census(source, name)));
        stop.abort();
        expect(await job).toMatchObject({ rejected: 0 });
      }
      return { source, target, from, to, branches, addMany, keepWriting, counts, expectToFollow };
    }

    test('a batch of tables shows one moment, parents first, and OVERWRITE takes it again', async () => {
      const { target, from, to, addMany, keepWriting, counts } = await shop();
      await addMany(3000);
      keepWriting();
      for (const writeMode of ['INSERT', 'OVERWRITE']) {
        const { written } = await pipe(from({ tables: '*' }), to({ writeMode }), setting());
        expect(await counts(target)).toEqual(Array(3).fill([written / 3, written / 3]));
      }
    });

    test('polled tables keep the keys whole on a live source, with no second try', async () => {
      const { from, to, addMany, expectToFollow } = await shop();
      await addMany(500);
      const options = setting();
      await expectToFollow(
        pair(from({ tables: '*', watermarkColumn: 'w', pollIntervalMs: 20 }), to()),
        options,
      );
      expect(options.logged.filter((line) => /trying again/.test(line))).toEqual([]);
    });

    test('so do children too many for memory, with one connection in the pool', async () => {
      const { source, target, from, to, addMany, keepWriting, counts } = await shop();
      for (const database of [source, target])
        await database.query(`ALTER TABLE a_lines ADD note text; ALTER TABLE b_orders ADD note text`);
      await addMany(1500);
      await source.query(
        `UPDATE a_lines SET note = repeat('x', 4000); UPDATE b_orders SET note = repeat('x', 4000)`,
      );
      const stopWriting = keepWriting();
      const options = setting({ once: true, pool: { maxSize: 1, minIdle: 1 } });
      const run = () => pipe(from({ tables: '*', watermarkColumn: 'id' }), to(), options);
      expect(await run()).toMatchObject({ retries: 0 });
      await stopWriting();
      await run();
      expect(await counts(target)).toEqual(await counts(source));
    });

    test.each(['STOP', 'REJECT_ROW'])(
      'streaming branches wait for parents that poll rarely, under %s',
      async (onRowError) => {
        const { branches, addMany, expectToFollow } = await shop();
        await addMany(50);
        const read = (name) => ({
          ...following(name, 'w'),
          pollIntervalMs: name === 'a_lines' ? 20 : 3_600_000,
        });
        await expectToFollow(branches(read, { onRowError }), setting());
      },
    );

    test('branches that run once, one at a time, poll their parents again', async () => {
      const { source, target, branches, addMany, keepWriting, counts } = await shop();
      await addMany(50);
      const stopWriting = keepWriting();
      const run = async () =>
        (await runJob(branches(following), setting({ once: true, maxParallel: 1 }))).flows;
      const succeeded = Array(3).fill({ error: undefined, status: 'done' });
      expect(await run()).toMatchObject(succeeded);
      await stopWriting();
      expect(await run()).toMatchObject(succeeded);
      expect(await counts(target)).toEqual(await counts(source));
    });

    test('a branch that waits gives its connection to its parent', async () => {
      const { source, target, branches, addMany } = await shop();
      for (const database of [source, target]) await database.query('ALTER TABLE b_orders ADD note text');
      await addMany(3000);
      await source.query(`UPDATE b_orders SET note = repeat('x', 8000)`);
      const options = setting({ once: true, maxParallel: 1, pool: { maxSize: 1, minIdle: 1 } });
      const { written, flows } = await runJob(branches(following).slice(2), options);
      expect([written, flows[0].blockedMs > 0]).toEqual([6000, true]);
      expect(options.logged.join()).toMatch(/has made way/);
    });

    test('batch branches read one moment', async () => {
      const { target, branches, addMany, keepWriting, counts } = await shop();
      await addMany(2000);
      keepWriting();
      const { flows, written } = await runJob(
        branches((name) => ({ query: `SELECT * FROM ${name}` })),
        setting(),
      );
      expect(flows).toMatchObject(Array(3).fill({ error: undefined }));
      expect(await counts(target)).toEqual(Array(3).fill([written / 3, written / 3]));
    });

    test('a batch branch still sees what an earlier one has written to its source', async () => {
      const { target, from, to, addMany } = await shop();
      await addMany(5);
      const orders = jdbcSource({ ...login(target), query: 'SELECT id, id AS parent FROM c_buyers' });
      const lines = jdbcSource({ ...login(target), query: 'SELECT id, id AS parent FROM b_orders' });
      const graph = [from({ query: 'SELECT * FROM c_buyers' }), orders, lines].flatMap((node, index) => [
        { id: `read ${index}`, node, outputs: [`${index}`], after: index > 0 ? [`${index - 1}`] : [] },
        { id: `${index}`, node: to({ tableName: TABLES.at(-1 - index) }) },
      ]);
      expect(await runJob(graph, setting())).toMatchObject({ written: 15 });
    });

    test('copy follows one table or many', async () => {
      const { source, target, addMany, counts } = await shop();
      await addMany(3);
      const url = ({ jdbcUrl, credentials }) =>
        `${jdbcUrl}?user=${credentials.username}&password=${credentials.password}`;
      const copy = ['copy', '--from', url(source), '--to', url(target), '--watermark-column', 'w', '--once'];
      for (const flags of [
        ['--table', 'c_buyers'],
        ['--exclude', 'c_*'],
      ])
        expect(await workspace().run([...copy, ...flags])).toMatchObject({ code: 0, errors: [] });
      expect(await counts(target)).toEqual(await counts(source));
    });

    test('a row whose parent never comes stops the job', async () => {
      const { source, branches, addMany } = await shop();
      await addMany(3);
      await source.query('UPDATE b_orders SET parent = 1');
      const read = (name) => ({
        ...following(name),
        query: `SELECT * FROM ${name} WHERE id > :watermark AND id > ${name === 'c_buyers' ? 1 : 0}`,
      });
      const { flows } = await runJob(branches(read).slice(2), setting({ once: true }));
      expect(flows).toMatchObject([
        { error: { code: 'BAD_ROW' }, written: 0 },
        { error: undefined, written: 2 },
      ]);
    });

    test('hundreds of tables are made and followed on a few connections', { timeout: 180_000 }, async () => {
      const { source, target } = await databases();
      const names = Array.from({ length: kind === 'postgres' ? 200 : 20 }, (_, index) => `t${index}`);
      const make = (name) =>
        `CREATE TABLE ${name} (id int PRIMARY KEY, w int); INSERT INTO ${name} VALUES (1, 1)`;
      await source.query([...names.map(make), 'CREATE TABLE notes (body text)'].join(';'));
      const from = (exclude) => jdbcSource({ ...login(source), tables: '*', exclude, watermarkColumn: 'W' });
      const to = jdbcSink({ ...login(target), createTable: true, writeMode: 'UPSERT' });
      const options = setting({ once: true, pool: { maxSize: 2, minIdle: 1 } });
      await expect(pipe(from(), to, options)).rejects.toThrow(/"W" is not in .*"notes".*exclude/);
      expect(await pipe(from('notes'), to, options)).toMatchObject({ written: names.length });

      await source.query(`UPDATE t7 SET w = 2; ${make('later')}; DROP TABLE t8`);
      await expect(pipe(from('no*'), to, options)).rejects.toMatchObject({ code: 'JOB_CHANGED' });
      await keepState(pair(from('no*'), to), options);
      expect(await pipe(from('no*'), to, options)).toMatchObject({ written: 2 });
      expect([await target.rows('SELECT * FROM t7'), await census(target, 'later')]).toEqual([
        [['1', '2']],
        [1, 1],
      ]);
    });

    test.runIf(kind === 'mariadb').each([undefined, 'id'])(
      'an invisible column arrives, with watermark %s',
      async (watermarkColumn) => {
        const { source, target } = await databases();
        await source.query(
          'CREATE TABLE t (id int PRIMARY KEY, v int INVISIBLE); INSERT INTO t (id, v) VALUES (1, 2)',
        );
        await pipe(
          jdbcSource({ ...login(source), tables: 't', watermarkColumn }),
          jdbcSink({ ...login(target), createTable: true }),
          setting({ once: true }),
        );
        expect(await target.rows('SELECT id, v FROM t')).toEqual([['1', '2']]);
      },
    );

    test.runIf(kind === 'postgres').each([undefined, 'id'])(
      'a cycle that the target defers loads, with watermark %s',
      async (watermarkColumn) => {
        const { source, target } = await databases();
        for (const database of [source, target]) {
          await database.query(`CREATE SCHEMA hr; CREATE TABLE store (id int PRIMARY KEY, boss int NOT NULL);
          CREATE TABLE hr.staff (id int PRIMARY KEY, store int NOT NULL REFERENCES store);
          ALTER TABLE store ADD FOREIGN KEY (boss) REFERENCES hr.staff INITIALLY DEFERRED`);
        }
        await source.query(
          'BEGIN; INSERT INTO store VALUES (1, 2); INSERT INTO hr.staff VALUES (2, 1); COMMIT',
        );
        const from = jdbcSource({ ...login(source), tables: 'store,hr.*', watermarkColumn });
        expect(
          await pipe(from, jdbcSink({ ...login(target), batchSize: 1 }), setting({ once: true })),
        ).toMatchObject({ written: 2 });
      },
    );
  });
}

test.each([
  [{}, /query is required, or else tables/],
  [{ tables: 'a', query: 'SELECT 1' }, /query cannot go with tables/],
  [{ exclude: 'a', partitionColumn: 'id' }, /partitionColumn cannot go with tables/],
])('jdbcsource refuses %j', (options, message) => {
  expect(() => jdbcSource({ jdbcUrl: 'postgres://localhost/shop', ...options })).toThrow(message);
});
