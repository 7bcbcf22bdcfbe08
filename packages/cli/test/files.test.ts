import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { ROWLINE, workspace } from './support/command';
import { plainUrl } from './support/dags';

const csv = (from, to) =>
  `id,name\n${Array.from({ length: to - from + 1 }, (_, at) => `${from + at},n${from + at}\n`).join('')}`;

test.for([
  [['--from', '-', '--to', '-', '--to-format', 'xml'], /^--to-format: Invalid option/],
  [['--from', '-', '--from-format', 'parquet', '--to', '-'], /^--from-format: Invalid option/],
  [['--from', 'a.csv', '--to', 'out.txt'], /set encodingType \(--to-format\)/],
  [['--from', 'a.csv', '--to', 'a.csv'], /exists; set overwrite \(--overwrite\)/],
  [['--from', 'me:secret@host/shop', '--table', 't', '--to', '-'], /^--from must start with(?!.*secret)/],
] as const)('copy refuses %j, and names the flag', async ([flags, error]) => {
  const { code, errors } = await workspace({ 'a.csv': csv(1, 1) }).run(['copy', ...flags]);
  expect([code, errors]).toEqual([2, [expect.stringMatching(error)]]);
});

test('copy prints a file whole each time, and takes a format in any case', async () => {
  const { dir, run } = workspace({ 'a.csv': csv(1, 1500) });
  const { stdout } = await run(['copy', '--from', 'a.csv', '--to', '-', '--to-format', 'csv']);
  expect([stdout, readdirSync(dir)]).toEqual([csv(1, 1500), ['a.csv']]);
});

test('a cell of millions of doubled quotes fits in a small heap', async () => {
  const text = `id,note\n1,"${'""'.repeat(5_000_000)}"\n`;
  const env = { NODE_OPTIONS: '--max-old-space-size=64' };
  const { stdout } = await workspace({ 'a.csv': text }).run(
    ['copy', '--from', 'a.csv', '--to', '-', '--to-format', 'csv'],
    { env },
  );
  expect(stdout === text).toBe(true);
});

describe.skipIf(!hasServer('postgres'))('files and PostgreSQL', () => {
  let db;
  let url;
  beforeAll(async () => {
    db = await createTestDatabase('postgres');
    url = plainUrl(db);
    await db.query('CREATE TABLE numbers AS SELECT n, md5(n::text) FROM generate_series(1, 1000) n');
    return () => db.drop();
  });
  const tally = async (table) =>
    (await db.rows(`SELECT count(*), count(DISTINCT id) AS ids FROM ${table}`))[0].map(Number);
  const load = (from, table, ...flags) => ['copy', '--from', from, '--to', url, '--table', table, ...flags];

  /** Runs the command where no file may grow past a few kilobytes. */
  function withFullDisk(cwd, args) {
    const script = 'ulimit -f 10; exec "$@" > printed';
    return spawnSync('sh', ['-c', script, 'sh', process.execPath, ROWLINE, 'copy', '--from', url, ...args], {
      cwd,
      encoding: 'utf8',
    });
  }

  test('a full disk fails a stream to standard output, and keeps its position', async () => {
    const { dir, run } = workspace();
    const query = [
      '--query',
      'SELECT * FROM numbers WHERE n > :watermark ORDER BY n',
      '--watermark-column',
      'n',
    ];
    const flags = [...query, '--once', '--to', '-'];
    expect(withFullDisk(dir, flags)).toMatchObject({ status: 1, stderr: expect.stringContaining('EFBIG') });
    expect((await run(['copy', '--from', url, ...flags])).records).toHaveLength(1000);
  });

  test.for(['a.csv', 'a.csv.gz', 'a.parquet'])('a full disk leaves the old %s', (name) => {
    const { dir } = workspace({ [name]: 'old' });
    const flags = ['--table', 'numbers', '--to', name, '--overwrite'];
    expect(withFullDisk(dir, flags)).toMatchObject({ status: 1, stderr: expect.stringContaining('EFBIG') });
    expect([readdirSync(dir), readFileSync(join(dir, name), 'utf8')]).toEqual([[name, 'printed'], 'old']);
  });

  test('a load resumes exactly once after kill -9, and loads again once it has succeeded', async () => {
    await db.query('CREATE TABLE killed (id int, name text); CREATE TABLE gate ()');
    await db.query(`CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM FROM gate; RETURN NEW; END';
      CREATE TRIGGER wait BEFORE INSERT ON killed FOR EACH ROW WHEN (NEW.id = 3500) EXECUTE FUNCTION wait()`);
    const { start, run } = workspace({ 'in/1.csv': csv(1, 1500), 'in/2.csv.gz': gzipSync(csv(1501, 5000)) });
    const args = load('in/*.csv*', 'killed', '--batch-size', '500');
    const keeper = await db.connect();
    await keeper.query('BEGIN; LOCK gate');
    const first = start(args);
    await vi.waitUntil(async () => (await tally('killed'))[0] === 3000, { timeout: 30_000 });
    await first.stop('SIGKILL');
    await keeper.query('COMMIT');
    expect((await run(args)).errors).toEqual([]);
    expect(await tally('killed')).toEqual([5000, 5000]);
    await run(args);
    expect(await tally('killed')).toEqual([10_000, 5000]);
  });

  test('a failed load goes on in the mended file, or starts again in an emptied table', async () => {
    await db.query('CREATE TABLE mended (id int, name text)');
    const { write, run } = workspace();
    for (const between of ['SELECT 1', 'DELETE FROM mended']) {
      await db.query('DELETE FROM mended');
      write('a.csv', csv(1, 2500).replace('\n2100,', '\nx,'));
      expect((await run(load('a.csv', 'mended'))).errors).toEqual([
        expect.stringContaining('a.csv line 2101'),
      ]);
      await db.query(between);
      write('a.csv', csv(1, 2500));
      expect((await run(load('a.csv', 'mended'))).errors).toEqual([]);
      expect(await tally('mended')).toEqual([2500, 2500]);
    }
  });

  test('a named job takes only new files, and reports one that has changed', async () => {
    const { write, run } = workspace({ 'in/b.csv': csv(1, 2) });
    const args = load('in', 'daily', '--create-table', '--job-id', 'daily');
    await run(args);
    write('in/a.jsonl', '{"id":3}');
    expect((await run(args)).errors).toEqual([]);
    write('in/b.csv', csv(1, 4));
    expect(await run(args)).toMatchObject({
      code: 1,
      errors: [expect.stringContaining('--on-changed-file')],
    });
    expect(await tally('daily')).toEqual([3, 3]);
  });

  test('sync writes a file for each table, all or none', async () => {
    await db.query(
      'CREATE SCHEMA sales; CREATE TABLE sales.orders AS SELECT 1 AS id; CREATE TABLE sales.none (n int)',
    );
    const { dir, run, write } = workspace();
    const sync = (...flags) =>
      run(['sync', '--from', url, '--to', 'out', '--tables', 'numbers,sales.*', ...flags]);
    const names = ['numbers.csv', 'sales.none.csv', 'sales.orders.csv'];
    expect((await sync('--dry-run')).stdout).toContain('out/sales.orders.parquet\n');
    write('out/sales.orders.csv', 'old');
    expect(await sync('--to-format', 'CSV')).toMatchObject({
      code: 2,
      errors: [expect.stringContaining('exists')],
    });
    expect(readdirSync(join(dir, 'out'))).toEqual(['sales.orders.csv']);
    expect((await sync('--to-format', 'csv', '--overwrite')).errors).toEqual([]);
    expect(readdirSync(join(dir, 'out')).sort()).toEqual(names);
    const texts = names.map((name) => readFileSync(join(dir, 'out', name), 'utf8'));
    expect(texts).toEqual([expect.stringMatching(/^n,md5\n(?:\d+,\w+\n){1000}$/), 'n\n', 'id\n1\n']);
    expect((await run(['copy', '--from', url, '--table', 'sales.orders', '--to', '-'])).records).toEqual([
      { id: 1 },
    ]);
  });

  test('a table goes through Parquet unchanged', async () => {
    await db.query(`CREATE TABLE "Mixed" AS SELECT 9007199254740993 AS id, 1.10 AS n, -0.5::numeric(30, 4) AS d, 7.005::numeric(9, 4) AS e, 'é' AS t, now() AS at,
      'infinity'::date AS day, '\\x00ff'::bytea AS b, gen_random_uuid() AS u, '{"a": 1.10}'::jsonb AS j, '{1,NULL}'::int[] AS l`);
    const { dir, run } = workspace();
    expect((await run(['copy', '--from', url, '--table', 'Mixed', '--to', 'out/a.parquet'])).errors).toEqual(
      [],
    );
    expect((await run(load('out/a.parquet', 'back', '--create-table'))).errors).toEqual([]);
    expect(await db.rows('TABLE back')).toEqual(await db.rows('TABLE "Mixed"'));
    expect(existsSync(join(dir, '.rowline'))).toBe(false);
  });
});
