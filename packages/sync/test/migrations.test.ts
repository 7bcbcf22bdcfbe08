import { planSync, sync } from '@rowline/sync';
import { describe, expect, it } from 'vitest';
import { column, database, ends, errorOf, lacks, leftOutOf, synced } from './support';

describe.for(['mariadb', 'mysql'])('from %s to PostgreSQL', (kind) => {
  const test = it.skipIf(lacks(kind, 'postgres'));

  test('shortens names that are too long, and keeps indexes whose names clash', async () => {
    const [first, second] = ['1', '2'].map((end) => `${'c'.repeat(63)}${end}`);
    const { to, report } = await synced(
      kind,
      'postgres',
      `CREATE TABLE a (${first} int, ${second} int, KEY idx_name (${first}), KEY only_here (${second}));
       CREATE TABLE b (name int, KEY idx_name (name)); INSERT INTO a VALUES (1, 2)`,
    );
    expect(await to.rows('TABLE a')).toEqual([['1', '2']]);
    expect(report.notes.filter((note) => note.includes('too long'))).toHaveLength(2);
    const indexes = `SELECT indexname FROM pg_indexes WHERE tablename IN ('a', 'b') ORDER BY 1`;
    expect(await column(to, indexes)).toEqual(['b_idx_name', 'idx_name', 'only_here']);
  });

  test('holds unsigned keys, a TINYINT(1) of 2, long times and enums in their order', async () => {
    const { to } = await synced(
      kind,
      'postgres',
      `CREATE TABLE parent (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, flag tinyint(1), span time,
         size enum('small', 'large', 'it''s 😀'));
       CREATE TABLE child (parent_id bigint unsigned, FOREIGN KEY (parent_id) REFERENCES parent (id));
       INSERT INTO parent VALUES (9223372036854775000, 2, '-100:00:00', 'large'), (1, 0, NULL, 'small'), (2, 1, NULL, 3);
       INSERT INTO child VALUES (9223372036854775000)`,
    );
    expect(await to.rows('SELECT * FROM parent ORDER BY size')).toEqual([
      ['1', '0', null, 'small'],
      ['9223372036854775000', '2', '-100:00:00', 'large'],
      ['2', '1', null, "it's 😀"],
    ]);
    expect(await column(to, 'INSERT INTO parent DEFAULT VALUES RETURNING id')).toEqual([
      '9223372036854775001',
    ]);
    await expect(to.query('INSERT INTO child VALUES (7)')).rejects.toThrow(/foreign key/);
  });

  test('gives the same defaults, and lists ON UPDATE', async () => {
    const { to, report } = await synced(
      kind,
      'postgres',
      `CREATE TABLE t (id int, at datetime(6) DEFAULT current_timestamp(6) ON UPDATE current_timestamp(6),
         a varchar(9) DEFAULT 'text', b varchar(9) DEFAULT NULL, c varchar(9) DEFAULT 'NULL', d varchar(9) DEFAULT 'a''\\\\b',
         e decimal(4,2) DEFAULT -1.5, f text DEFAULT ('x'), twice int AS (id * 2) STORED, CHECK (id > 0))`,
    );
    const insert = `INSERT INTO t (id) VALUES (4) RETURNING at > now() - interval '1 day', a, b, c, d, e, f, twice`;
    expect(await to.rows(insert)).toEqual([['t', 'text', null, 'NULL', "a'\\b", '-1.50', 'x', '8']]);
    await expect(to.query('INSERT INTO t (id) VALUES (0)')).rejects.toThrow(/check/);
    expect(leftOutOf(report)).toMatch(/^ON UPDATE clause .*"at"$/);
  });

  test('computes a formula in as many bits as the source does', async () => {
    const sql = `CREATE TABLE t (n smallint, square int AS (n * n) STORED, doc json DEFAULT (json_array()));
      INSERT INTO t (n) VALUES (30000)`;
    const { to, report } = await synced(kind, 'postgres', sql);
    expect([await to.rows('TABLE t'), report.leftOut]).toEqual([[['30000', '900000000', '[]']], []]);
  });

  test('names zero dates in the plan, and relaxes their column when they become NULL', async () => {
    const from = await database(
      kind,
      `SET sql_mode = ''; CREATE TABLE t (day date NOT NULL DEFAULT '0000-00-00', fine date NOT NULL);
       INSERT INTO t VALUES ('0000-00-00', '2026-01-01'), ('2026-01-02', '2026-01-01')`,
    );
    const to = await database('postgres');
    const { problems } = await errorOf(sync(ends(from, to)));
    expect(problems).toEqual([expect.stringMatching(/"day" holds zero dates/)]);
    await sync(ends(from, to, { zeroDates: 'NULL' }));
    expect(await column(to, 'SELECT day FROM t ORDER BY 1')).toEqual(['2026-01-02', null]);
    await expect(to.query('INSERT INTO t DEFAULT VALUES')).rejects.toThrow(/"fine".*not-null/);
  });

  test('takes types by source type and by column', async () => {
    const sql = `CREATE TABLE t (a tinyint(1) DEFAULT 1, b tinyint(1), c tinyint); INSERT INTO t VALUES (0, 2, 3)`;
    const options = { types: { 'TINYINT(1)': 'boolean' }, columnTypes: { 't.b': 'bigint' } };
    const { from, to } = await synced(kind, 'postgres', sql, options);
    await to.query('INSERT INTO t DEFAULT VALUES');
    expect(await to.rows('SELECT a, pg_typeof(b) b, pg_typeof(c) c FROM t ORDER BY a')).toEqual([
      ['f', 'bigint', 'smallint'],
      ['t', 'bigint', 'smallint'],
    ]);
    const misspelt = { types: { tinyit: 'boolean' }, columnTypes: { 't.bb': 'bigint', 't.a': 'bolean' } };
    expect((await errorOf(planSync(ends(from, to, misspelt)))).problems).toHaveLength(3);
  });
});

describe.for(['mariadb', 'mysql'])('from PostgreSQL to %s', (kind) => {
  const test = it.skipIf(lacks(kind, 'postgres'));

  test('tells case and trailing spaces apart, except in padded text', async () => {
    const { to } = await synced(
      'postgres',
      kind,
      `CREATE TABLE t (code text UNIQUE, name char(20)); INSERT INTO t VALUES ('a', 'English'), ('A', 'english'), ('a ', NULL)`,
    );
    expect(await column(to, `SELECT code FROM t WHERE code = 'a' OR name = 'English'`)).toEqual(['a']);
    expect(await column(to, 'SELECT count(*) FROM t')).toEqual(['3']);
    await expect(to.query(`INSERT INTO t (code) VALUES ('A')`)).rejects.toThrow(/Duplicate/);
  });

  test('stays within the limits on rows and keys', async () => {
    const columns = (count, type) => Array.from({ length: count }, (_, at) => `c${at} ${type}`).join();
    const { to, report } = await synced(
      'postgres',
      kind,
      `CREATE TABLE long_ones (${columns(65, 'varchar(255)')}); CREATE TABLE short_ones (${columns(90, 'varchar(60)')});
       CREATE TABLE keyed (a text, b varchar(900), c int, d text, PRIMARY KEY (a, b, c)); CREATE INDEX ON keyed (d, a);
       INSERT INTO short_ones SELECT ${Array(90).fill(`repeat('😀', 60)`)};
       INSERT INTO keyed VALUES (repeat('x', 382), 'b', 1, 'd')`,
    );
    expect(await column(to, 'SELECT char_length(c89) FROM short_ones')).toEqual(['60']);
    expect(await column(to, 'SELECT char_length(a) FROM keyed')).toEqual(['382']);
    expect(report.leftOut).toEqual([]);
    expect(report.notes).toContainEqual(
      expect.stringMatching(/"b" is part of a key.*at most 382 characters/),
    );
  });

  test('joins keys of different types', async () => {
    const { to } = await synced(
      'postgres',
      kind,
      `CREATE TABLE parent (id bigint PRIMARY KEY, code char(3) UNIQUE); INSERT INTO parent VALUES (1, 'abc');
       CREATE TABLE child (id smallint REFERENCES parent, code text REFERENCES parent (code)); INSERT INTO child VALUES (1, 'abc')`,
    );
    await expect(to.query(`INSERT INTO child VALUES (1, 'ABC')`)).rejects.toThrow(/child_code_fkey/);
  });

  test('refuses at planning what the target could not make', async () => {
    const from = await database('postgres', 'CREATE TABLE t (a int, "A" int)');
    const to = await database(kind);
    const credentials = await to.createUser({ grants: [`SELECT ON ${to.database}.*`] });
    const { problems } = await errorOf(
      sync(ends(from, { ...to, credentials }, { types: { integer: 'intt' } })),
    );
    expect(problems).toEqual(
      [/but for case/, /may not make tables/, /no type "intt"/].map((text) => expect.stringMatching(text)),
    );
  });

  test('refuses at planning a key whose values are too long', async () => {
    const from = await database(
      'postgres',
      `CREATE TABLE t (url text PRIMARY KEY); INSERT INTO t VALUES (repeat('x', 768))`,
    );
    const { problems } = await errorOf(sync(ends(from, await database(kind))));
    expect(problems).toEqual([expect.stringMatching(/at most 767 characters.*has longer values/)]);
  });

  test('translates defaults, formulas and checks, and lists what has no equal', async () => {
    const { to, report } = await synced(
      'postgres',
      kind,
      `CREATE TYPE mood AS ENUM ('sad', 'happy');
       CREATE TABLE t (id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now(), note text DEFAULT 'a''\\b',
         ok boolean DEFAULT true, tags text[] DEFAULT '{}', doc jsonb DEFAULT '{"a": 1}', mood mood DEFAULT 'happy',
         price numeric(6,2) DEFAULT 1.5 CHECK (price >= 0), doubled numeric GENERATED ALWAYS AS (price * 2) STORED,
         key uuid DEFAULT gen_random_uuid(), odd text DEFAULT md5('x') CHECK (odd ~ '^[0-9a-f]+$'));
       INSERT INTO t DEFAULT VALUES`,
    );
    await to.query(`SET time_zone = '+05:00'; INSERT INTO t () VALUES ()`);
    const row = ['1', "a'\\b", '1', '[]', '{"a": 1}', 'happy', '1', '36'];
    const select = `SELECT at < utc_timestamp(6), note, ok, tags, doc, mood, doubled = 3, length(\`key\`) FROM t`;
    expect(await to.rows(select)).toEqual([row, row]);
    await expect(to.query('INSERT INTO t (price) VALUES (-1)')).rejects.toThrow(/t_price_check/);
    expect(report.leftOut.map(({ kind }) => kind)).toEqual(['default', 'check']);
  });
});

describe.for([
  ['postgres', 'postgres'],
  ['postgres', 'mysql'],
  ['mysql', 'mariadb'],
  ['mariadb', 'postgres'],
])('from %s to %s', ([fromKind, toKind]) => {
  const test = it.skipIf(lacks(fromKind, toKind));
  const id = fromKind === 'postgres' ? 'id serial PRIMARY KEY' : 'id int AUTO_INCREMENT PRIMARY KEY';

  test("sets each sequence to the source's next value", async () => {
    const tables = ['filled', 'unused', 'pruned'];
    const { to } = await synced(
      fromKind,
      toKind,
      `${tables.map((name) => `CREATE TABLE ${name} (${id}, n int);`).join('')}
       INSERT INTO filled (n) VALUES (1), (2); INSERT INTO pruned (n) VALUES (1), (2), (3); DELETE FROM pruned WHERE n > 1`,
    );
    for (const name of tables) await to.query(`INSERT INTO ${name} (n) VALUES (9)`);
    const next = tables.map((name) => `(SELECT id FROM ${name} WHERE n = 9) AS ${name}`);
    expect(await column(to, `SELECT ${next}`)).toEqual(['3', '1', '4']);
  });

  test('copies tables that refer to each other, and names the key that an orphan breaks', async () => {
    const unchecked =
      fromKind === 'postgres' ? 'SET session_replication_role = replica' : 'SET foreign_key_checks = 0';
    const from = await database(
      fromKind,
      `CREATE TABLE a (id int PRIMARY KEY, b_id int); CREATE TABLE b (id int PRIMARY KEY, a_id int);
       ALTER TABLE a ADD CONSTRAINT a_to_b FOREIGN KEY (b_id) REFERENCES b (id);
       ALTER TABLE b ADD CONSTRAINT b_to_a FOREIGN KEY (a_id) REFERENCES a (id) ON DELETE CASCADE;
       ${unchecked}; INSERT INTO a VALUES (1, 1), (2, 99); INSERT INTO b VALUES (1, 1)`,
    );
    const to = await database(toKind);
    const { report } = await errorOf(sync(ends(from, to)));
    expect(report.failures.map(({ subject }) => subject)).toEqual([expect.stringContaining('"a_to_b"')]);
    expect(await column(to, 'SELECT id FROM a UNION ALL SELECT id FROM b')).toHaveLength(3);
    await expect(to.query('INSERT INTO b VALUES (2, 99)')).rejects.toThrow(/b_to_a/);

    await expect(sync(ends(from, to))).rejects.toThrow(/a_to_b/);
    for (const db of [from, to]) await db.query('DELETE FROM a WHERE id = 2');
    expect((await sync(ends(from, to))).failures).toEqual([]);
  });
});

it.skipIf(lacks('postgres', 'mysql'))(
  'keeps a partial unique key in MySQL, and makes a partial index whole',
  async () => {
    const { to, report } = await synced(
      'postgres',
      'mysql',
      `CREATE TABLE t (code varchar(9), live boolean); INSERT INTO t VALUES ('a', true), ('a', false), ('a', NULL);
     CREATE UNIQUE INDEX one_live ON t (code) WHERE live IS TRUE; CREATE INDEX odd ON t (live) WHERE code ~ 'x'`,
    );
    expect(report.leftOut).toEqual([]);
    await to.query(`INSERT INTO t VALUES ('a', false)`);
    await expect(to.query(`INSERT INTO t VALUES ('a', true)`)).rejects.toThrow(/one_live/);
  },
);
