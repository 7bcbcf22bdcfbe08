import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { hasServer } from '@rowline/testkit/servers';
import type { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../src/program';
import { ROWLINE, workspace } from './support/command';
import { dagMaker, following, plainUrl, series, suiteDatabase } from './support/dags';

const page = (name: string) => readFileSync(new URL(`../../../docs/${name}`, import.meta.url), 'utf8');

/** Runs the shell examples under a heading of a page, and stops at the first that fails. */
function runExamples(name: string, heading: string, cwd: string, env = {}) {
  const section = page(name).split(`\n## ${heading}\n`)[1]?.split('\n## ')[0] ?? '';
  const script = /```sh\n(.*?)```/s.exec(section)?.[1] ?? 'false';
  const rowline = 'rowline() { "$NODE" "$ROWLINE" "$@"; }';
  return promisify(execFile)('sh', ['-ec', `${rowline}\n${script}`], {
    cwd,
    env: { ...process.env, ...env, NODE: process.execPath, ROWLINE },
  });
}

test('the manual names every flag', () => {
  const flagsOf = (command: Command): string[] => [
    ...command.options.map(({ long }) => long),
    ...command.commands.flatMap(flagsOf),
  ];
  const named = ['cli.md', 'reference/verify.md', 'reference/sync.md', 'reference/following-a-log.md']
    .map(page)
    .join()
    .match(/--[a-z-]+/g);
  expect(flagsOf(createProgram()).filter((flag) => !named?.includes(flag))).toEqual([]);
});

describe.skipIf(!hasServer('postgres') || !hasServer('mariadb'))('the manual', () => {
  const [pg, maria] = [suiteDatabase('postgres'), suiteDatabase('mariadb')];

  test('has examples of copy that run', async () => {
    await pg.query(
      "CREATE TABLE prices (sku text PRIMARY KEY, price numeric(8, 2)); INSERT INTO prices VALUES ('007', 1.5)",
    );
    const { dir } = workspace();
    await runExamples('cli.md', 'copy', dir, { SHOP: plainUrl(pg), REPORTS: plainUrl(maria) });
    expect(readFileSync(`${dir}/prices.csv`, 'utf8')).toMatch(/^sku,price\s+007,1\.50\s+$/);
    expect(await pg.rows('SELECT * FROM prices')).toEqual([['007', '1.50']]);
  });

  test('has examples of replay and state that run', async () => {
    await pg.query(`CREATE TABLE orders AS SELECT generate_series(1, 3) AS id;
      CREATE TABLE kept (id int PRIMARY KEY CONSTRAINT odd CHECK (id <> 2))`);
    const sink = pg.sink('kept', { writeMode: 'UPSERT', onRowError: 'REJECT_ROW' });
    const { dir, run } = workspace({
      'orders.yaml': dagMaker(pg)([pg.source('read', following('orders'), 'kept'), sink]),
    });
    expect((await run(['run', 'orders.yaml', '--once'])).code).toBe(3);
    await pg.query('ALTER TABLE kept DROP CONSTRAINT odd');
    await runExamples('cli.md', 'replay', dir);
    expect(await pg.count('kept')).toBe(3);
    expect((await runExamples('cli.md', 'state', dir)).stdout).toContain('1500');
    expect((await run(['state', 'show', 'orders.yaml', '--json'])).records).toEqual([]);
  });

  test('has an example of shards that runs', async () => {
    await pg.query('CREATE TABLE events (id int)');
    const source = pg.source('read', { ...series(1, 50), partitionColumn: 'id' }, 'events');
    const { dir } = workspace({ 'events.yaml': dagMaker(pg)([source, pg.sink('events')]) });
    await runExamples('production.md', 'Many machines', dir);
    expect(await pg.rows('SELECT count(*), count(DISTINCT id) AS ids FROM events')).toEqual([['50', '50']]);
  });

  test('is right about changing the number of shards', async () => {
    await pg.query('CREATE TABLE whole AS SELECT generate_series(1, 50) AS id; CREATE TABLE shared (id int)');
    const source = pg.source('read', { ...following('whole'), partitionColumn: 'id' }, 'shared');
    const { run } = workspace({ 'dag.yaml': dagMaker(pg)([source, pg.sink('shared')]) });
    const shards = async (...names: string[]) => {
      const runs = await Promise.all(
        names.map((name) => run(['run', 'dag.yaml', '--once', '--shard', name])),
      );
      return runs.map(({ code }) => code);
    };
    expect(await shards('0/2', '1/2')).toEqual([0, 0]);
    const { records } = await run(['state', 'show', 'dag.yaml', '--json']);
    expect(records.map(({ part }) => part)).toEqual(['0/2', '1/2']);
    expect(await shards('2/3')).toEqual([2]);
    expect((await run(['state', 'set', 'dag.yaml', '50', '--shard', '0/3'])).errors).toEqual([]);
    await pg.query('INSERT INTO whole SELECT generate_series(51, 90)');
    expect(await shards('0/3', '1/3', '2/3')).toEqual([0, 0, 0]);
    expect(await pg.rows('SELECT count(*), count(DISTINCT id) AS ids FROM shared')).toEqual([['90', '90']]);
  });

  test.for(['postgres', 'mariadb'])('lists enough rights for %s', async (kind) => {
    const db = kind === 'postgres' ? pg : maria;
    await db.query(`
      CREATE TABLE feed (id int PRIMARY KEY, n int); INSERT INTO feed VALUES (1, 1);
      CREATE TABLE appended (id int, n int); CREATE TABLE merged (id int PRIMARY KEY, n int)`);
    const grants = ['SELECT ON feed', 'INSERT ON appended', 'SELECT, INSERT, UPDATE ON merged'];
    const otherProperties = { [kind]: await db.createUser({ grants }) };
    const run = (table: string, config = {}) => {
      const nodes = [db.source('read', following('feed'), table), db.sink(table, config)];
      return workspace({ 'dag.yaml': dagMaker()(nodes, { otherProperties }) }).run([
        'run',
        'dag.yaml',
        '--once',
      ]);
    };
    expect((await run('merged', { writeMode: 'UPSERT' })).errors).toEqual([]);
    const refused = await run('appended');
    expect(refused.code).toBe(1);
    await db.query(refused.errors[0]?.match(/^\s*(CREATE TABLE|GRANT) [^;]*;/gm)?.join('\n'));
    expect((await run('appended')).errors).toEqual([]);
    expect([await db.count('merged'), await db.count('appended')]).toEqual([1, 1]);
  });
});
