import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { keepState, pipe, resetState, runJob } from '@rowline/runner';
import { expect, test } from 'vitest';
import { workspace } from '../../packages/cli/test/support/command';
import { MemorySink, pair, setting } from '../../packages/runner/test/support/memory';
import { census, dagOf, following, login, onEachServer, series } from './support';

/** What the command of version 1 stored after it had copied each job's `rows`, with the databases' names taken out. */
const VERSION_1 = JSON.parse(
  readFileSync(new URL('fixtures/version-1-checkpoints.json', import.meta.url), 'utf8'),
);

onEachServer((databases) => {
  const { columns, jobs, file } = VERSION_1[databases.kind];
  const named = (text) =>
    text.replaceAll('SOURCE', databases.source.database).replaceAll('TARGET', databases.target.database);
  const rowsOf = (database, table) => database.rows(`SELECT * FROM ${table} ORDER BY id`);
  const into = (tableName, more) => jdbcSink({ ...login(databases.target), tableName, ...more });

  async function makeStateTables(tableName) {
    const session = await into(tableName).open({ ...setting(), signal: new AbortController().signal });
    await session.state({ checkpoints: true, deadLetters: true, create: true });
    await session.close();
  }

  test.each(jobs)(
    'a checkpoint of version 1 resumes $table',
    async ({ table, read, write, rows, later, checkpoint }) => {
      const { source, target } = databases;
      await source.query(
        `CREATE TABLE ${table} (${columns}, PRIMARY KEY (id)); INSERT INTO ${table} ${rows}`,
      );
      await target.query(
        `CREATE TABLE ${table} (${columns}${write ? ', PRIMARY KEY (id)' : ''}); INSERT INTO ${table} ${rows}`,
      );
      await makeStateTables(table);
      const cells = Object.values(checkpoint).map((cell) => `'${named(cell).replaceAll('\\', '\\\\')}'`);
      await target.query(`INSERT INTO rowline_checkpoints (${Object.keys(checkpoint)}) VALUES (${cells})`);
      const graph = [
        { id: 'source', node: jdbcSource({ ...login(source), ...read }), outputs: [table] },
        { id: table, node: into(table, write) },
      ];
      const run = async () => (await runJob(graph, setting({ once: true }))).flows;

      await source.query(`INSERT INTO ${table} ${later}`);
      expect(await run()).toMatchObject([{ error: undefined, written: later.split('(').length - 1 }]);
      expect(await run()).toMatchObject([{ error: undefined, written: 0 }]);
      expect(await rowsOf(target, table)).toEqual(await rowsOf(source, table));
      if (table === 'placed') return;
      await source.query(`INSERT INTO ${table} VALUES (-1, '2026-01-01 09:00:01', 0)`);
      expect(await run()).toMatchObject([{ error: undefined, written: 1 }]);
    },
  );

  test('a local checkpoint of version 1 resumes', async () => {
    const { source } = databases;
    const [{ table, read, rows, later }] = jobs;
    await source.query(`DROP TABLE IF EXISTS ${table}; CREATE TABLE ${table} (${columns}, PRIMARY KEY (id));
      INSERT INTO ${table} ${rows}; INSERT INTO ${table} ${later}`);
    const dag = dagOf(databases, read);
    dag.dag = [
      { ...dag.dag[0], outputs: ['print'] },
      { id: 'print', commandName: 'stdout' },
    ];
    const { run } = workspace({ 'dag.yaml': dag, [`.rowline/checkpoints/${file.name}`]: named(file.text) });
    expect((await run(['run', 'dag.yaml', '--once'])).records).toMatchObject([{ id: 102 }]);
    expect(await run(['run', 'dag.yaml', '--once'])).toMatchObject({ code: 0, stdout: '' });
  });

  /** More rows than a checkpoint holds without pages, each with a watermark of its own. */
  async function paged(name) {
    const { source, target } = databases;
    const add = (first, count) =>
      source.query(
        `INSERT INTO ${name} SELECT ${first + 100} + seq, concat('k', ${first + 1e6} + seq) FROM ${series(source, count)}`,
      );
    await source.query(`CREATE TABLE ${name} (id int PRIMARY KEY, w varchar(10))`);
    await target.query(`CREATE TABLE ${name} (id int, w varchar(10))`);
    await add(0, 9000);
    return { add, from: jdbcSource({ ...login(source), ...following(name, 'w') }) };
  }

  test('a role that may not delete saves the pages that changed, and no others', async () => {
    const { target } = databases;
    const { add, from } = await paged('paged');
    await makeStateTables('paged');
    const grants = [
      'SELECT, INSERT ON paged',
      'SELECT, INSERT, UPDATE ON rowline_checkpoints',
      'SELECT, INSERT ON rowline_dead_letters',
    ];
    const to = into('paged', { credentials: await target.createUser({ grants }) });
    const options = setting({ once: true });
    const pages = async () =>
      (
        await target.rows(
          `SELECT id, state FROM rowline_checkpoints WHERE job LIKE '%paged' AND revision LIKE 'page%'`,
        )
      ).map(String);
    await pipe(from, to, options);
    const before = await pages();
    expect(before.length).toBeGreaterThan(3);
    await add(9000, 100);
    expect(await pipe(from, to, options)).toMatchObject({ written: 100 });
    expect((await pages()).filter((page) => !before.includes(page))).toHaveLength(1);

    await keepState(pair(from, to), options);
    await add(-5, 5);
    await pipe(from, to, options);
    expect(await census(target, 'paged')).toEqual([9105, 9105]);
    await target.query(
      `UPDATE rowline_checkpoints SET state = '""' WHERE job LIKE '%paged' AND revision = 'page 1'`,
    );
    await expect(pipe(from, to, options)).rejects.toThrow(/is damaged/);
    await resetState(pair(from, into('paged')), options);
    expect(await pages()).toEqual([]);
  });

  test('a local checkpoint keeps its pages in files', async () => {
    const { add, from } = await paged('filed');
    const to = new MemorySink({ stateTables: false, atLeastOnce: true });
    const options = setting({ once: true });
    await pipe(from, to, options);
    await add(-5, 5);
    expect(await pipe(from, to, options)).toMatchObject({ written: 5 });
    const folder = join(options.stateDir, 'checkpoints');
    const pages = readdirSync(folder).find((name) => name.endsWith('.pages'));
    rmSync(join(folder, pages), { recursive: true });
    await expect(pipe(from, to, options)).rejects.toThrow(/is damaged/);
    await resetState(pair(from, to), options);
    expect(await pipe(from, to, options)).toMatchObject({ written: 9005 });
    await resetState(pair(from, to), options);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('a secret in the query is neither stored nor logged', async () => {
    const { source, target } = databases;
    for (const database of [source, target])
      await database.query('CREATE TABLE guarded (id int); INSERT INTO guarded VALUES (1)');
    const options = setting({ once: true });
    const run = (condition) => {
      const query = `SELECT id FROM guarded WHERE id > :watermark AND ${condition}`;
      return pipe(jdbcSource({ ...login(source), query, watermarkColumn: 'id' }), into('guarded'), {
        ...options,
        jobId: condition.length > 30 ? 'other' : undefined,
      });
    };
    await run(`md5('hunter2-old') <> ''`);
    const errors = [];
    for (const condition of [
      `md5('hunter2-new') <> ''`,
      `id = = 'hunter2 ${'long '.repeat(30)}'`,
      `id IS NOT NULL AND id = 1 'hunter2-typo'`,
    ])
      await run(condition).catch((error) => errors.push(error.message));
    expect(errors).toHaveLength(3);
    const stored = await target.rows('SELECT * FROM rowline_checkpoints');
    expect(JSON.stringify([errors, options.logged, stored]).match(/.{0,80}hunter2/)).toBeNull();
  });
});
