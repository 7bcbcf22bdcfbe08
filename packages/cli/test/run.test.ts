import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, test } from 'vitest';
import { workspace } from './support/command';
import { dagMaker, jsonLines, series, stdin, stdout, suiteDatabase } from './support/dags';

const RUN = ['run', 'dag.yaml'];
const JOB_CONTEXT = `jobContext:
  otherProperties:
    login:
      username: \${DB_USER}
      password: \${DB_PASSWORD}
  metricTags: {}
  dlqConfig:
`;

const loginOf = ({ credentials }) => ({ DB_USER: credentials.username, DB_PASSWORD: credentials.password });

describe.for(['postgres', 'mariadb'] as const)('on %s', (kind) => {
  describe.skipIf(!hasServer(kind))('a YAML file', () => {
    const db = suiteDatabase(kind);

    test('follows a table to stdout, and goes on from there after a restart', async () => {
      await db.query(
        "CREATE TABLE visits (id int PRIMARY KEY, page text); INSERT INTO visits VALUES (-1, 'é')",
      );
      const folder = workspace({
        'dag.yaml': `${JOB_CONTEXT}
dag:
  - id: "visits"
    commandName: "jdbcsource"
    config:
      jdbcUrl: "${db.jdbcUrl}"
      credentialId: "login"
      query: "SELECT id, page FROM visits WHERE id > :watermark ORDER BY id"
      watermarkColumn: "id"
      pollIntervalMs: 50
    outputs:
      - "print"

  - id: "print"
    commandName: "stdout"
    config:
      encodingType: "JSON_OBJECT"
`,
      });
      const job = folder.start(RUN, { env: loginOf(db) });
      await job.until(({ records }) => records.length === 1);
      await db.query('INSERT INTO visits VALUES (2, NULL)');
      await job.until(({ records }) => records.length === 2);
      expect(await job.stop('SIGINT')).toMatchObject({
        code: 0,
        stdout: jsonLines({ id: -1, page: 'é' }, { id: 2, page: null }),
      });

      await db.query("INSERT INTO visits VALUES (3, 'c')");
      const again = await folder.run([...RUN, '--once'], { env: loginOf(db) });
      expect(again).toMatchObject({ code: 0, records: [{ id: 3, page: 'c' }] });
    });

    test('upserts a query into a table by a composite key', async () => {
      await db.query(`
        CREATE TABLE counted (shop int, sku varchar(9), amount int);
        CREATE TABLE stock (shop int, sku varchar(9), amount int, shelf varchar(9), PRIMARY KEY (shop, sku));
        INSERT INTO counted VALUES (1, 'a', 5), (2, 'a', 6);
        INSERT INTO stock VALUES (1, 'a', 0, 'top')`);
      const { code, logs, stdout } = await workspace({
        'dag.yaml': `${JOB_CONTEXT}
dag:
  - id: "read"
    commandName: "jdbcsource"
    config:
      jdbcUrl: "${db.jdbcUrl}"
      credentialId: "login"
      query: "SELECT shop, sku, amount FROM counted ORDER BY amount"
    outputs:
      - "write"

  - id: "write"
    commandName: "jdbcsink"
    config:
      jdbcUrl: "${db.jdbcUrl}"
      credentialId: "login"
      tableName: "stock"
      writeMode: "UPSERT"
      upsertKeyColumns: "shop,sku"
`,
      }).run(RUN, { env: loginOf(db) });
      expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
      expect(logs.at(-1)).toMatchObject({
        event: 'summary',
        source: 'read',
        sink: 'write',
        read: 2,
        written: 2,
      });
      expect(await db.rows('SELECT * FROM stock ORDER BY shop')).toEqual([
        ['1', 'a', '5', 'top'],
        ['2', 'a', '6', null],
      ]);
    });
  });
});

describe.skipIf(!hasServer('timescale'))('on TimescaleDB', () => {
  const db = suiteDatabase('timescale');

  test('JSON lines fill a new hypertable, and a record with no time becomes a dead letter', async () => {
    await db.query('CREATE TABLE fridges (at timestamptz NOT NULL, name text NOT NULL, celsius float8)');
    const { code, logs } = await workspace({
      'dag.yaml': `${JOB_CONTEXT}
dag:
  - id: "lines"
    commandName: "stdin"
    config:
      encodingType: "JSON_OBJECT_LINE"
    outputs:
      - "write"

  - id: "write"
    commandName: "timescaledbsink"
    config:
      jdbcUrl: "${db.jdbcUrl}"
      credentialId: "login"
      schemaName: "public"
      tableName: "fridges"
      timeColumn: "at"
      timeUnit: "MILLISECONDS"
      createHypertable: true
      writeMode: "INSERT"
      batchSize: 1000
`,
    }).run(RUN, {
      env: loginOf(db),
      input: jsonLines({ at: 1790000000123, name: 'a', celsius: 3.5 }, { name: 'b' }),
    });
    expect(code).toBe(3);
    expect(logs.at(-1).msg).toMatch(/1 row written.*1 rejected.*dead-letters\.jsonl/);
    expect(await db.rows('SELECT extract(epoch FROM at), name FROM fridges')).toEqual([
      ['1790000000.123000', 'a'],
    ]);
    expect(await db.count('timescaledb_information.hypertables')).toBe(1);
  });
});

describe.skipIf(!hasServer('postgres') || !hasServer('mariadb'))('graphs', () => {
  const [pg, maria] = [suiteDatabase('postgres'), suiteDatabase('mariadb')];
  const dagOf = dagMaker(pg, maria);
  const run = (dag: object, files = {}) => workspace({ 'dag.yaml': dag, ...files }).run(RUN);

  test('fan-out gives every row to each sink', async () => {
    await pg.query('CREATE TABLE left_copy (id int)');
    await maria.query('CREATE TABLE right_copy (id int)');
    const source = pg.source('read', series(1, 2500), 'left_copy', 'right_copy', 'out');
    const { code, records, logs } = await run(
      dagOf([source, pg.sink('left_copy'), maria.sink('right_copy'), stdout]),
    );
    expect([code, records.length, await pg.count('left_copy'), await maria.count('right_copy')]).toEqual([
      0, 2500, 2500, 2500,
    ]);
    expect(logs.at(-1)).toMatchObject({ event: 'total', written: 7500 });
  });

  test('fan-in joins sources of different databases', async () => {
    await pg.query('CREATE TABLE joined (id int PRIMARY KEY)');
    const sources = [
      pg.source('a', series(1, 2), 'joined'),
      maria.source('b', { query: 'SELECT 3 AS id' }, 'joined'),
    ];
    expect((await run(dagOf([...sources, pg.sink('joined')]))).code).toBe(0);
    expect(await pg.rows('SELECT id FROM joined ORDER BY id')).toEqual([['1'], ['2'], ['3']]);
  });

  test('`after` orders branches, and one failure hides no other result', async () => {
    await pg.query(`
      CREATE TABLE parents (id int PRIMARY KEY); CREATE TABLE children (id int REFERENCES parents);
      CREATE TABLE orphans (id int); CREATE TABLE others (id int)`);
    const branch = (table: string, after: string[], config = series(1, 3)) => [
      { ...pg.source(`read ${table}`, config, table), after },
      pg.sink(table),
    ];
    const slow = { query: 'SELECT generate_series(1, 3) AS id FROM pg_sleep(0.2)' };
    const branches = [
      branch('children', ['parents']),
      branch('parents', [], slow),
      branch('absent', []),
      branch('orphans', ['absent']),
      branch('others', []),
    ];
    const { code, logs } = await run(dagOf(branches.flat(), { maxParallel: 2 }));
    const lines = logs.filter(({ event }) => event === 'summary');
    expect(code).toBe(1);
    expect(Object.fromEntries(lines.map(({ sink, level, written }) => [sink, [level, written]]))).toEqual({
      children: ['info', 3],
      parents: ['info', 3],
      absent: ['error', 0],
      orphans: ['error', 0],
      others: ['info', 3],
    });
  });
});

test("a transform's module is found beside the DAG, and its timer does not hold the process", async () => {
  const split = {
    id: 'split',
    commandName: 'transform',
    config: { module: './split.mjs' },
    outputs: ['out'],
  };
  const { code, records } = await workspace({
    'jobs/dag.yaml': { dag: [stdin('split'), split, stdout] },
    'jobs/split.mjs':
      'setInterval(() => {}, 1000); export default ({ tags }) => tags.map((tag) => ({ tag }));',
  }).run(['run', 'jobs/dag.yaml'], { input: jsonLines({ tags: ['a', 'b'] }, { tags: [] }) });
  expect({ code, records }).toEqual({ code: 0, records: [{ tag: 'a' }, { tag: 'b' }] });
});
