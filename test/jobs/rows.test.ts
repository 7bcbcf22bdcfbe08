import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe, replay, runJob, transform } from '@rowline/runner';
import { expect, test } from 'vitest';
import { pair, setting } from '../../packages/runner/test/support/memory';
import { census, following, login, onEachServer, series } from './support';

onEachServer((databases) => {
  const from = (options) => jdbcSource({ ...login(databases.source), ...options });
  const into = (tableName, more = {}) => jdbcSink({ ...login(databases.target), tableName, ...more });

  test('a bad row stops the job after the batches before its own, naming row and column', async () => {
    const { source, target } = databases;
    await target.query('CREATE TABLE stopped (id int, n int NOT NULL)');
    const query = `SELECT seq AS id, nullif(seq, 4321) AS n FROM ${series(source, 9000)}`;
    const [flow] = (await runJob(pair(from({ query }), into('stopped')), setting())).flows;
    expect(flow.error.message).toMatch(/row 4321, column "n"/);
    expect([flow.written, await census(target, 'stopped')]).toEqual([4000, [4000, 4000]]);
  });

  test.each([
    ['table', following('priced_table')],
    ['file', { query: 'SELECT * FROM priced_file' }],
  ])('dead letters in the %s replay to their exact values, once', async (store, read) => {
    const { source, target } = databases;
    const table = `priced_${store}`;
    await source.query(`
      CREATE TABLE ${table} (id int PRIMARY KEY, price decimal(30, 10));
      INSERT INTO ${table} VALUES (1, 1), (2, -12345678901234567890.0123456789), (3, -1)`);
    await target.query(
      `CREATE TABLE ${table} (id int, price decimal(30, 10), CONSTRAINT ${table}_sign CHECK (price > 0))`,
    );
    const [graph, options] = [
      pair(from(read), into(table, { onRowError: 'REJECT_ROW' })),
      setting({ once: true }),
    ];
    const deadLetters = store === 'table' ? 'rowline_dead_letters' : options.file;
    expect((await runJob(graph, options)).flows).toMatchObject([
      { read: 3, written: 1, rejected: 2, deadLetters },
    ]);
    await target.query(`
      ALTER TABLE ${table} DROP CONSTRAINT ${table}_sign;
      ALTER TABLE ${table} ADD CHECK (id <> 3)`);
    expect(await replay(graph, options)).toEqual([{ sink: 'sink', replayed: 1, kept: 1 }]);
    expect(await replay(graph, options)).toEqual([{ sink: 'sink', replayed: 0, kept: 1 }]);
    const all = `SELECT * FROM ${table} WHERE id < 3 ORDER BY id`;
    expect(await target.rows(all)).toEqual(await source.rows(all));
  });

  test('a transform keeps positions, and the types of the columns that it renames', async () => {
    const { kind, source, target } = databases;
    const instant = kind === 'mariadb' ? 'datetime(6)' : 'timestamp';
    await source.query(`
      CREATE TABLE raw (id bigint PRIMARY KEY, at ${instant}, amount decimal(25, 5), secret text);
      INSERT INTO raw VALUES (1, '2026-07-23 14:02:11.123456', 12345678901234567890.12340, 'x'), (2, NULL, 0, 'y')`);
    const clean = transform(({ id, at, amount }) => (id === 2n ? null : { id, seen: at, total: amount }));
    const run = () =>
      pipe(
        from(following('raw')),
        into('clean', { createTable: true }),
        setting({ once: true, transforms: [clean] }),
      );
    expect([await run(), await run()]).toMatchObject([
      { written: 1, position: expect.stringContaining('2') },
      { written: 0 },
    ]);
    expect(await target.rows('SELECT * FROM clean')).toEqual(
      await source.rows('SELECT id, at, amount FROM raw WHERE id = 1'),
    );
  });

  test('the last version of a key wins, though the source is split on another column', async () => {
    const { source, target } = databases;
    await target.query('CREATE TABLE latest (device int PRIMARY KEY, id int)');
    const query = `SELECT seq % 3 AS device, seq AS id FROM ${series(source, 3000)} ORDER BY id`;
    const graph = pair(
      from({ query, partitionColumn: 'id', partitions: 4 }),
      into('latest', { writeMode: 'UPSERT' }),
    );
    const options = setting();
    await runJob(graph, options);
    expect(options.logged).toContainEqual(expect.stringContaining('reading as one part'));
    expect((await target.rows('SELECT id FROM latest ORDER BY id')).flat()).toEqual(['2998', '2999', '3000']);
    const { flows } = await runJob(graph, setting({ shard: { index: 0, count: 2 } }));
    expect(flows).toMatchObject([{ written: 0, error: { code: 'CANNOT_SHARD' } }]);
  });

  test('partitions create one table and fill it side by side', async () => {
    const { source, target } = databases;
    await source.query(
      `CREATE TABLE wide (id int, k int); INSERT INTO wide SELECT seq, nullif(seq % 50, 0) FROM ${series(source, 5000)}`,
    );
    const split = from({ query: 'SELECT * FROM wide', partitionColumn: 'k', partitions: 4 });
    expect(await pipe(split, into('wide', { createTable: true }), setting())).toMatchObject({
      written: 5000,
    });
    expect(await census(target, 'wide')).toEqual([5000, 5000]);
  });
});
