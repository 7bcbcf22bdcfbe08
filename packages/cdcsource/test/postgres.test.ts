import { cdcSource } from '@rowline/cdcsource';
import { warningsOnly } from '@rowline/core';
import { resetState } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeEveryLog } from './every-log';
import { login, onLoggingServer, pair } from './support';

const ITEMS = 'CREATE TABLE items (id int PRIMARY KEY, n int);\nINSERT INTO items VALUES (1, 1)';
const DOCUMENTS =
  'CREATE TABLE documents (id int PRIMARY KEY, n int, body text);\nALTER TABLE documents ALTER body SET STORAGE EXTERNAL';
const LONG = "repeat('toast', 2000)";
const context = { log: warningsOnly, signal: new AbortController().signal };
const slotOf = async (source) =>
  (
    await source.rows(
      'SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND NOT temporary',
    )
  )[0]?.[0];

const WITH_CODECS = {
  bool: ['true', 'false'],
  int2: ['-32768'],
  int8: ['9223372036854775807', '-1'],
  oid: ['4294967295'],
  float4: ['1.2345678', 'NaN', '-0'],
  float8: ['1e-320', '-Infinity', '0.1'],
  numeric: ['1.500', 'NaN', '-123456789012345678901234567890.000000001'],
  text: ['', 'é€😀\\\t"'],
  'char(5)': ['a'],
  bytea: ['\\x00ff', ''],
  json: ['{"b": 1,  "a": 2, "a": 3}', 'null'],
  jsonb: ['[1.10, "x"]', '"text"'],
  uuid: ['a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'],
  date: ['0044-03-15 BC', 'infinity', '20000-01-01'],
  time: ['24:00:00', '01:02:03.000004'],
  timestamp: ['2026-03-29 02:30:00.123456', '-infinity'],
  timestamptz: ['1800-01-01 00:00:00+00', '2026-10-25 02:30:00.5+02'],
  'int4[]': ['{{1,2},{3,NULL}}', '{}', '[0:1]={1,2}'],
  'text[]': ['{"a,b","NULL",NULL,"\\\\"}'],
  'timestamptz[]': ['{"2026-01-01 00:00:00+03"}'],
  mood: ['sad'],
  positive: ['3'],
};
const WITHOUT_CODECS = {
  interval: ['1 year -2 days 00:00:00.5'],
  timetz: ['01:02:03+05:30'],
  money: ['-1234.56'],
  'money[]': ['{1234.5}'],
  inet: ['10.0.0.1', '::1/64'],
  'bit(3)': ['101'],
  varbit: [''],
  '"char"': ['x'],
  point: ['(1.5,2)'],
  tstzrange: ['[2026-01-01,)', 'empty'],
  tsvector: ['a b'],
  xml: ['<a>b</a>'],
  place: ['(,)', '("a b",2)'],
  'interval[]': ['{"1 day"}'],
};

onLoggingServer('postgres', (home) => {
  describeEveryLog(home, 'postgres');

  test.for([
    ['binary', WITH_CODECS],
    ['text', { ...WITH_CODECS, ...WITHOUT_CODECS }],
  ])(
    'values in %s equal those of a first load, and find their row in a table with no key',
    async ([, types]) => {
      const schema = `CREATE TYPE mood AS ENUM ('sad');\nCREATE DOMAIN positive AS int CHECK (VALUE > 0);\nCREATE TYPE place AS (name text, n int);
      CREATE TABLE cells (id int, ${Object.keys(types).map((type, at) => `c${at} ${type}`)});\nALTER TABLE cells REPLICA IDENTITY FULL`;
      const { source, write, catchUp, expectEqual } = await pair(home, schema, { targetSchema: schema });
      await write(
        `ALTER DATABASE ${source.database} SET timezone = 'Europe/Amsterdam';\nALTER DATABASE ${source.database} SET datestyle = 'German'`,
      );
      const cell = (value) => (value === undefined ? 'NULL' : `'${value}'`);
      const insert = `INSERT INTO cells VALUES ${[0, 1, 2, 3].map((row) => `(${row}, ${Object.values(types).map((values) => cell(values[row]))})`)}`;
      await write(insert);
      await catchUp();
      const records = [];
      for await (const { record } of cdcSource(login(source))) {
        if (records.push(record) === 4) await write(insert);
        if (records.length === 8) break;
      }
      expect(records.slice(4)).toEqual(records.slice(0, 4));
      await write(
        'UPDATE cells SET id = id + 10;\nDELETE FROM cells WHERE ctid IN (SELECT min(ctid) FROM cells GROUP BY id)',
      );
      await catchUp();
      await expectEqual('cells');
    },
  );

  test('a type with no binary codec may turn up in the backlog', async () => {
    const { write, catchUp, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write(
      `ALTER TABLE items ADD gap interval;\nINSERT INTO items VALUES (2, 2, '1 day');\nALTER TABLE items DROP gap`,
    );
    await catchUp();
    await expectEqual('items');
  });

  test.for(['postgres', 'mariadb'])('a large value that the log leaves out survives in %s', async (to) => {
    const { write, catchUp, expectEqual } = await pair(
      home,
      `${DOCUMENTS};\nINSERT INTO documents VALUES (1, 0, ${LONG}), (2, 0, ${LONG})`,
      { to },
    );
    await catchUp();
    await write(`INSERT INTO documents VALUES (3, 0, ${LONG}), (4, 0, ${LONG});
      UPDATE documents SET n = 1;
      UPDATE documents SET id = id + 10 WHERE id IN (2, 4);
      ALTER TABLE documents REPLICA IDENTITY FULL;
      UPDATE documents SET id = 21, n = 2 WHERE id = 1`);
    await catchUp();
    await expectEqual('documents');
  });

  test.for([
    'CREATE TABLE t (n int)',
    'CREATE TABLE t (n int PRIMARY KEY DEFERRABLE)',
    'CREATE TABLE t (n int PRIMARY KEY);\nALTER TABLE t REPLICA IDENTITY NOTHING',
    'CREATE TABLE t (n int) PARTITION BY LIST (n);\nALTER TABLE t REPLICA IDENTITY FULL;\nCREATE TABLE p PARTITION OF t DEFAULT',
  ])('a table whose updates would fail is not published: %s', async (schema) => {
    const { write, source, catchUp } = await pair(home, `${schema};\nINSERT INTO t VALUES (1)`);
    await expect(catchUp()).rejects.toThrow(/run ALTER TABLE \w REPLICA IDENTITY FULL/);
    await write('UPDATE t SET n = 2');
    expect(await slotOf(source)).toBeUndefined();
  });

  test('a table that loses its key is published no more, and is copied again once it has one', async () => {
    const { write, catchUp, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write('ALTER TABLE items DROP CONSTRAINT items_pkey');
    await expect(catchUp()).rejects.toThrow(/give it a primary key/);
    await write('UPDATE items SET n = 2;\nALTER TABLE items ADD PRIMARY KEY (id)');
    await catchUp();
    await expectEqual('items');
  });

  test.for([
    'ALTER TABLE items ALTER n TYPE int USING n * 100',
    'ALTER TABLE items ADD d int DEFAULT 7;\nALTER TABLE items ALTER d DROP DEFAULT;\nVACUUM FULL items',
    'ALTER TABLE items DROP n;\nALTER TABLE items ADD n int',
    'ALTER TABLE items RENAME TO other;\nUPDATE other SET n = 5;\nALTER TABLE other RENAME TO items',
    'ALTER TABLE items RENAME n TO m;\nUPDATE items SET m = 5;\nALTER TABLE items RENAME m TO n',
  ])('the old rows match after %s', async (change) => {
    const { write, catchUp, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write(change);
    await catchUp();
    await expectEqual('items');
  });

  test('partitions reach one table, which is copied again only when they change its rows unseen', async () => {
    const { write, catchUp, expectEqual, loads } = await pair(
      home,
      `CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id);
      CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);\nINSERT INTO t VALUES (1), (2)`,
    );
    await catchUp();
    const steps = [
      'CREATE TABLE mid PARTITION OF t FOR VALUES FROM (10) TO (20);\nUPDATE t SET id = 11 WHERE id = 1',
      'CREATE TABLE high (LIKE t); INSERT INTO high VALUES (21); ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (20) TO (30)',
      'TRUNCATE low',
      'DROP TABLE mid',
    ];
    for (const [index, step] of steps.entries()) {
      await write(step);
      await catchUp();
      await expectEqual('t');
      expect(loads('t')).toBe(index + 1);
    }
  });

  test('a generated column is computed by the target, or refused', async () => {
    const schema = 'CREATE TABLE t (id int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED)';
    const { write, target, catchUp, expectEqual } = await pair(
      home,
      `${schema};\nINSERT INTO t VALUES (1, 1)`,
      { targetSchema: 'CREATE TABLE t (id int PRIMARY KEY, n int, twice int)' },
    );
    await expect(catchUp()).rejects.toThrow(/computes the column "twice"/);
    await target.query(`DROP TABLE t; ${schema}`);
    await catchUp();
    await write('UPDATE t SET n = 4');
    await catchUp();
    await expectEqual('t');
  });

  test.for([true, false])(
    'foreign keys hold and triggers add nothing, as superuser: %s',
    async (isSuperuser) => {
      const schema = `CREATE TABLE parents (id int PRIMARY KEY GENERATED ALWAYS AS IDENTITY);
      CREATE TABLE children (id int PRIMARY KEY, parent int REFERENCES parents ON DELETE CASCADE)`;
      const { write, target, catchUp, expectEqual } = await pair(
        home,
        `${schema};\nINSERT INTO parents DEFAULT VALUES;\nINSERT INTO children VALUES (1, 1), (2, 1)`,
        { targetSchema: schema },
      );
      const sink = isSuperuser
        ? {}
        : {
            credentials: await target.createUser({
              grants: ['ALL ON parents, children', 'ALL ON SCHEMA public'],
            }),
          };
      if (isSuperuser) {
        await target.query(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE division_by_zero; END';
        CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON children FOR EACH ROW EXECUTE FUNCTION refuse()`);
      }
      await catchUp({}, sink);
      await write(
        'INSERT INTO parents DEFAULT VALUES;\nUPDATE children SET parent = 2 WHERE id = 1;\nDELETE FROM parents WHERE id = 1',
      );
      await catchUp({}, sink);
      await expectEqual('parents', 'children');
      await write('ALTER TABLE parents ADD filled int DEFAULT 1');
      await target.query('ALTER TABLE parents ADD filled int');
      await catchUp({}, sink);
      await expectEqual('parents', 'children');
    },
  );

  test('the slot keeps up while only another database is written', async () => {
    const { source, follow, untilEqual } = await pair(home, ITEMS);
    follow();
    await untilEqual('items');
    const { source: elsewhere } = await pair(home, ITEMS);
    const [[end]] = await elsewhere.rows('SELECT pg_current_wal_lsn()');
    const hasPassed = `SELECT 1 FROM pg_replication_slots WHERE slot_name = '${await slotOf(source)}' AND confirmed_flush_lsn >= '${end}'`;
    await vi.waitUntil(async () => (await source.rows(hasPassed)).length > 0, { timeout: 30_000 });
  });

  test('a locked target does not cost the stream its connection', async () => {
    const { source, target, write, follow, untilEqual } = await pair(home, DOCUMENTS);
    await write(`ALTER DATABASE ${source.database} SET wal_sender_timeout = '1s'`);
    const { stop } = follow();
    await untilEqual('documents');
    const locker = await target.connect();
    await locker.query('BEGIN; LOCK documents');
    await write(`INSERT INTO documents SELECT i, 0, ${LONG} FROM generate_series(1, 4000) i`);
    await locker.query('SELECT pg_sleep(2); COMMIT');
    await untilEqual('SELECT count(*) FROM documents');
    expect(await stop()).toMatchObject({ retries: 0, error: undefined });
  });

  test.for([
    ['dropped', "SELECT pg_drop_replication_slot('$')", /is gone/],
    ['advanced', "SELECT pg_replication_slot_advance('$', pg_current_wal_lsn())", /ahead of the checkpoint/],
    [
      'made again',
      "SELECT pg_drop_replication_slot('$');\nSELECT pg_create_logical_replication_slot('$', 'pgoutput')",
      /ahead of the checkpoint/,
    ],
    [
      'left with an altered publication',
      "ALTER PUBLICATION $ SET (publish = 'insert')",
      /leaves changes out/,
    ],
  ])('a slot that was %s stops the job, and a reload mends it', async ([, damage, cause]) => {
    const { source, write, catchUp, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write('DELETE FROM items;\nINSERT INTO items VALUES (2, 2)');
    const slot = await slotOf(source);
    await vi.waitFor(() => write(damage.replaceAll('$', slot)), 10_000);
    await expect(catchUp()).rejects.toMatchObject({
      code: 'LOG_LOST',
      message: expect.stringMatching(cause),
    });
    await catchUp({ reload: '*' });
    await write('INSERT INTO items VALUES (3, 3)');
    await catchUp();
    await expectEqual('items');
  });

  test('a slot that the server invalidated stops the job, and a reload mends it', async () => {
    const { source, write, catchUp, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write('DELETE FROM items;\nALTER SYSTEM SET max_slot_wal_keep_size = 0;\nSELECT pg_reload_conf()');
    const status = `SELECT wal_status FROM pg_replication_slots WHERE slot_name = '${await slotOf(source)}'`;
    await vi.waitFor(async () => {
      await write('SELECT pg_switch_wal();\nCHECKPOINT');
      expect(await source.rows(status)).toEqual([['lost']]);
    }, 30_000);
    await write('ALTER SYSTEM RESET max_slot_wal_keep_size;\nSELECT pg_reload_conf()');
    await expect(catchUp()).rejects.toMatchObject({
      code: 'LOG_LOST',
      message: expect.stringMatching(/has removed log/),
    });
    await catchUp({ reload: '*' });
    await write('INSERT INTO items VALUES (3, 3)');
    await catchUp();
    await expectEqual('items');
  });

  test('a publication that is newer than the changes is explained', async () => {
    const { source, write, catchUp, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write(`DROP PUBLICATION ${await slotOf(source)};\nINSERT INTO items VALUES (2, 2)`);
    await expect(catchUp()).rejects.toThrow(/publication did not exist/);
    await catchUp({ reload: '*' });
    await expectEqual('items');
  });

  test('state reset removes the slot and the publication', async () => {
    const { source, catchUp, graph, options } = await pair(home, ITEMS);
    await catchUp();
    const slot = await slotOf(source);
    const [{ removed }] = await vi.waitFor(() => resetState(graph(), options), 10_000);
    expect(removed).toEqual([`the replication slot ${slot}`, `the publication ${slot}`]);
    expect([await slotOf(source), await source.rows('TABLE pg_publication')]).toEqual([undefined, []]);
  });

  test('the statements that check prints are enough', async () => {
    const { source, write, catchUp, expectEqual } = await pair(home, '');
    const [owner, credentials] = [await source.createUser(), await source.createUser()];
    await write(`${ITEMS};\nALTER TABLE items OWNER TO ${owner.username}`);
    const { problems } = await cdcSource({ ...login(source), credentials }).check(context);
    for (const { message } of problems) await source.query(message.split('; run ')[1]);
    await catchUp({ credentials });
    await expectEqual('items');
  });
});

test.skipIf(!hasServer('timescale'))('check names wal_level, hypertables and unlogged tables', async () => {
  const db = await createTestDatabase('timescale');
  onTestFinished(() => db.drop());
  await db.query(
    `CREATE TABLE h (at timestamptz PRIMARY KEY); SELECT create_hypertable('h', 'at'); CREATE UNLOGGED TABLE u (id int PRIMARY KEY)`,
  );
  const { problems } = await cdcSource(login(db)).check(context);
  const causes = [/ALTER SYSTEM SET wal_level = logical/, /"h" .* hypertable/, /ALTER TABLE u SET LOGGED/];
  expect(problems.map(({ message }) => message)).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});
