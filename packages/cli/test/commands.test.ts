import { existsSync, readdirSync } from 'node:fs';
import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, test } from 'vitest';
import { workspace } from './support/command';
import { dagMaker, following, jsonLines, plainUrl, stdin, suiteDatabase } from './support/dags';

const ONCE = ['run', 'dag.yaml', '--once'];
const REPLAY = ['replay', 'dag.yaml'];

describe.skipIf(!hasServer('postgres') || !hasServer('mariadb'))('from PostgreSQL to MariaDB', () => {
  const [pg, maria] = [suiteDatabase('postgres'), suiteDatabase('mariadb')];
  const dagOf = dagMaker(pg, maria);

  test('state shows, sets, keeps and resets a position', async () => {
    await pg.query('CREATE TABLE feed AS SELECT generate_series(1, 5) AS id');
    await maria.query('CREATE TABLE mirror (id int)');
    const dagWith = (config: object) =>
      dagOf([pg.source('read', config, 'mirror'), maria.sink('mirror')], { jobId: 'feeder' });
    const { run, write } = workspace({ 'dag.yaml': dagWith(following('feed')) });
    const state = (action: string, ...rest: string[]) => run(['state', action, 'dag.yaml', ...rest]);
    const written = async () => (await run(ONCE)).logs.at(-1).written;

    expect((await state('set', '2')).stdout).toMatch(/1 checkpoint set\n$/);
    expect(await written()).toBe(3);
    expect((await state('show')).stdout).toMatch(
      /^JOB .*\nfeeder +read +- +mirror +5 .*rowline_checkpoints\n/,
    );
    expect((await state('show', '--job-id', 'other')).stdout).toBe('0 checkpoints found\n');

    await pg.query('INSERT INTO feed VALUES (6)');
    write('dag.yaml', dagWith(following('public.feed')));
    expect(await run(ONCE)).toMatchObject({ code: 2, errors: [expect.stringContaining('state keep')] });
    expect((await state('keep', '--json')).records).toMatchObject([{ job: 'feeder', position: '5' }]);
    expect(await written()).toBe(1);

    expect((await state('reset')).stdout).toMatch(/1 checkpoint deleted\n$/);
    expect(await written()).toBe(6);
  });

  test('replay sends letters from the table once, and keeps those that still fail', async () => {
    await pg.query(
      "CREATE TABLE words (id int, word text); INSERT INTO words VALUES (1, 'a'), (2, 'bb'), (3, 'ccc')",
    );
    await maria.query('CREATE TABLE short_words (id int, word varchar(1))');
    const sink = maria.sink('short_words', { onRowError: 'REJECT_ROW' });
    const { run } = workspace({
      'dag.yaml': dagOf([pg.source('read', following('words'), 'short_words'), sink]),
    });
    expect((await run(ONCE)).code).toBe(3);

    for (const [length, code, kept] of [
      [2, 3, 1],
      [3, 0, 0],
    ]) {
      await maria.query(`ALTER TABLE short_words MODIFY word varchar(${length})`);
      const replayed = await run(REPLAY);
      expect([replayed.code, replayed.logs.at(-1)]).toMatchObject([code, { replayed: 1, kept }]);
    }
    expect(await maria.rows('SELECT word FROM short_words ORDER BY id')).toEqual([['a'], ['bb'], ['ccc']]);
    expect(await maria.count('rowline_dead_letters')).toBe(0);
  });

  test('replay finds letters in the state folder', async () => {
    await pg.query('CREATE TABLE narrow (id int)');
    const { run, dir } = workspace({
      'dag.yaml': dagOf([stdin('narrow'), pg.sink('narrow', { onRowError: 'REJECT_ROW' })]),
    });
    const input = jsonLines({ id: 1 }, { id: 2, note: 'n' });
    expect((await run([...ONCE, '--state-dir', 'kept'], { input })).code).toBe(3);
    expect(existsSync(`${dir}/kept/dead-letters.jsonl`)).toBe(true);
    await pg.query('ALTER TABLE narrow ADD note text');
    for (const replayed of [1, 0]) {
      const { code, logs } = await run([...REPLAY, '--state-dir', 'kept']);
      expect([code, logs.at(-1).replayed]).toEqual([0, replayed]);
    }
    expect(await pg.rows('SELECT * FROM narrow ORDER BY id')).toEqual([
      ['1', null],
      ['2', 'n'],
    ]);
  });

  test('copy goes from CSV to a table, to another database, and back to CSV', async () => {
    await pg.query('CREATE TABLE prices (sku text PRIMARY KEY, price numeric(8, 3), since date)');
    const { run } = workspace();
    const csv = ['--from-format', 'CSV', '--date-order', 'DMY', '--decimal-separator', ','];
    const loaded = await run(['copy', '--from', '-', ...csv, '--table', 'prices', '--upsert', 'sku'], {
      env: { ROWLINE_TO: plainUrl(pg) },
      input: 'sku;price;since\n007;9;01/01/2026\n007;1,234;03/04/2026\n',
    });
    expect(loaded.errors).toEqual([]);
    const query = ['--query', 'SELECT * FROM prices'];
    const target = [
      '--to',
      plainUrl(maria),
      '--table',
      'prices',
      '--create-table',
      '--sink-option',
      'batchSize=5',
    ];
    expect((await run(['copy', '--from', plainUrl(pg), ...query, ...target])).errors).toEqual([]);
    const printed = await run([
      'copy',
      '--from',
      plainUrl(maria),
      ...query,
      '--to',
      '-',
      '--to-format',
      'CSV',
      '--delimiter',
      '|',
    ]);
    expect(printed.stdout.split(/\r?\n/)).toEqual(['sku|price|since', '007|1.234|2026-04-03', '']);
  });

  test.for([
    [
      ['--from', 'postgres://localhost/a', '--to', '-', '--upsert', 'id'],
      ['--from URL needs --query or --table', '--upsert goes with --to URL'],
    ],
    [
      ['--from', '-', '--to', '-', '--sink-option', 'colums=a'],
      ['sink: unknown option "colums" (did you mean "columns"?)'],
    ],
  ])('copy refuses %j', async ([flags, errors]) => {
    expect(await workspace().run(['copy', ...flags])).toMatchObject({ code: 2, errors });
  });
});

describe.skipIf(!hasServer('timescale'))('check', () => {
  const db = suiteDatabase('timescale');
  const dagOf = dagMaker(db);

  /** Gives each line of the report with the name that it points at in the file. */
  async function check(nodes: object[]) {
    const text = JSON.stringify(dagOf(nodes), null, 2);
    const { run, dir } = workspace({ 'dag.yaml': text });
    const { code, stdout } = await run(['check', 'dag.yaml']);
    expect(readdirSync(dir)).toEqual(['dag.yaml']);
    const nameOn = (_: string, line: string) => `${text.split('\n')[Number(line) - 1]?.match(/\w+/)}:`;
    return {
      code,
      lines: stdout
        .trimEnd()
        .replace(/^dag\.yaml:(\d+):/gm, nameOn)
        .split('\n'),
    };
  }

  test('passes a sound DAG, and changes nothing', async () => {
    await db.query(
      'CREATE TABLE sound (id int PRIMARY KEY, at timestamptz); CREATE TABLE plain (id int, at timestamptz)',
    );
    const objects = await db.count('pg_class');
    const report = await check([
      db.source('read', following('sound'), 'plain', 'made'),
      db.sink('plain', { timeColumn: 'at' }, 'timescaledbsink'),
      db.sink('made', { createTable: true }),
    ]);
    expect(report).toEqual({ code: 0, lines: ['dag.yaml: no problems found'] });
    expect(await db.count('pg_class')).toBe(objects);
    expect(await db.count('timescaledb_information.hypertables')).toBe(0);
  });

  test('reports the problems of the file and of the databases together', async () => {
    await db.query(`
      CREATE TABLE unindexed (id int, colour text); CREATE TABLE keyless (id int, color text);
      CREATE TABLE filled AS SELECT 1 AS id, now() AS at`);
    const { code, lines } = await check([
      db.source('read', following('unindexed'), 'keyless', 'absent', 'typo'),
      db.sink('keyless', { writeMode: 'UPSERT', upsertKeyColumns: 'id' }),
      db.sink('absent'),
      db.sink('typo', { batchSise: 5 }),
      stdin('filled'),
      db.sink('filled', { timeColumn: 'at' }, 'timescaledbsink'),
    ]);
    expect(code).toBe(2);
    for (const expected of [
      /^watermarkColumn: warning: node "read": .*index/,
      /: error: node "keyless": .*colour.*color/,
      /^upsertKeyColumns: error: node "keyless": .*unique/,
      /^tableName: error: node "absent"/,
      /^batchSise: error: .*did you mean "batchSize"/,
      /: error: node "filled": .*migrateData/,
    ]) {
      expect(lines).toContainEqual(expect.stringMatching(expected));
    }
  });
});
