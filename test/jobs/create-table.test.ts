import { pipeline } from 'node:stream/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { columns, runJob } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

async function database(kind, sql?: string) {
  const db = await createTestDatabase(kind);
  onTestFinished(() => db.drop());
  if (sql) await db.query(sql);
  return db;
}

const login = ({ jdbcUrl, credentials }) => ({ jdbcUrl, credentials });

async function copy(from, query, to, tableName, options = {}) {
  const warnings = [];
  const logger = { debug() {}, info() {}, error() {}, warn: (_, message) => warnings.push(message) };
  const sink = jdbcSink({ ...login(to), tableName, createTable: true, logger, ...options });
  await pipeline(jdbcSource({ ...login(from), query }), sink);
  return warnings;
}

const column = async (db, sql) => (await db.rows(sql)).flat();

describe.skipIf(!hasServer('postgres'))('createTable within PostgreSQL', () => {
  const SHOP = `CREATE TYPE size AS ENUM ('small', 'large');
    CREATE TABLE item (id int PRIMARY KEY, name char(20) NOT NULL, size size, host inet, price money, code text COLLATE "C", tags text[]);
    INSERT INTO item VALUES (1, 'English', 'large', '10.0.0.10', 10, 'a', '{x,y}'), (2, 'French', 'small', '10.0.0.9', 9, 'B', '{}');
    CREATE TABLE sale (item_id int NOT NULL, n int NOT NULL); INSERT INTO sale VALUES (1, 1), (1, 2);
    CREATE TABLE base (id int PRIMARY KEY); CREATE TABLE heir () INHERITS (base);
    INSERT INTO base VALUES (1); INSERT INTO heir VALUES (1)`;
  const typesOf = (table) => `SELECT format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull
    FROM pg_attribute WHERE attrelid = '${table}'::regclass AND attnum > 0 ORDER BY attnum`;
  let shop;
  beforeAll(async () => {
    shop = await createTestDatabase('postgres');
    await shop.query(SHOP);
  });
  afterAll(() => shop.drop());

  it("keeps each column's own type, so that queries answer alike", async () => {
    const to = await database('postgres');
    await copy(shop, 'TABLE item', to, 'item');
    expect(await to.rows(typesOf('item'))).toEqual(await shop.rows(typesOf('item')));
    expect(await column(to, `SELECT id FROM item WHERE name = 'English'`)).toEqual(['1']);
    expect(await column(to, 'SELECT id FROM item ORDER BY size')).toEqual(['2', '1']);
  });

  it('keeps types and the key under new names', async () => {
    const to = await database('postgres');
    const renamed = columns({ rename: { id: 'name', name: 'id' }, exclude: ['tags'] });
    await runJob([
      { id: 'read', node: jdbcSource({ ...login(shop), query: 'TABLE item' }), outputs: ['rename'] },
      { id: 'rename', node: renamed, outputs: ['write'] },
      { id: 'write', node: jdbcSink({ ...login(to), tableName: 'item', createTable: true }) },
    ]);
    expect(await to.rows(typesOf('item'))).toEqual((await shop.rows(typesOf('item'))).slice(0, -1));
    await expect(to.query(`INSERT INTO item (name, id) VALUES (1, 'x')`)).rejects.toThrow(/item_pkey/);
  });

  it('gives text for a type that the role may not make', async () => {
    const from = await database(
      'postgres',
      `CREATE SCHEMA kinds; CREATE TYPE kinds.mood AS ENUM ('ok'); CREATE TABLE t AS SELECT 'ok'::kinds.mood AS mood`,
    );
    const to = await database('postgres');
    const credentials = await to.createUser({ grants: ['CREATE ON SCHEMA public'] });
    await copy(from, 'TABLE t', { ...to, credentials }, 't');
    expect(await to.rows('SELECT mood, pg_typeof(mood) FROM t')).toEqual([['ok', 'text']]);
  });

  it.each([
    [
      'SELECT id AS n, name, upper(code) FROM item WHERE id IN (SELECT item_id FROM sale) ORDER BY 1',
      ['n'],
      ['n', 'name'],
    ],
    ['SELECT name FROM item', [], ['name']],
    ['SELECT id, n FROM item JOIN sale ON (item_id = id)', [], ['id', 'n']],
    ['SELECT a.id FROM item a, item b', [], ['id']],
    ['SELECT id, n FROM item LEFT JOIN sale ON item_id = id', [], []],
    ['SELECT id, unnest(tags) FROM item', [], []],
    ['SELECT id FROM (SELECT id, unnest(tags) FROM item) q', [], []],
    ['SELECT id FROM item GROUP BY ROLLUP (id)', [], []],
    ['SELECT id FROM item UNION ALL SELECT NULL', [], []],
    ['TABLE base', [], ['id']],
  ])('knows the key and NOT NULLs of %s', async (query, key, notNull) => {
    await shop.query('DROP TABLE IF EXISTS made');
    await copy(shop, query, shop, 'made');
    const having = (condition) =>
      column(
        shop,
        `SELECT attname FROM pg_attribute WHERE attrelid = 'made'::regclass AND attnum > 0 AND ${condition} ORDER BY attnum`,
      );
    expect(await having('attnum IN (SELECT unnest(indkey) FROM pg_index WHERE indrelid = attrelid)')).toEqual(
      key,
    );
    expect(await having('attnotnull')).toEqual(notNull);
  });
});

describe.for(['mariadb', 'mysql'])('createTable with %s', (kind) => {
  const test = it.skipIf(!hasServer(kind) || !hasServer('postgres'));

  test("keeps each column's own type and collation", async () => {
    const db = await database(
      kind,
      `CREATE TABLE t (id mediumint unsigned PRIMARY KEY, name char(9) CHARACTER SET latin1 NOT NULL, size enum('s', 'l'),
         tags set('a', 'b'), born year, at timestamp(3) NULL, note text COLLATE utf8mb4_bin, doc json);
       INSERT INTO t VALUES (1, 'é', 'l', 'a,b', 1999, '2026-01-01', 'x', '[]')`,
    );
    await copy(db, 'SELECT * FROM t', db, 'u');
    const definition = (name) =>
      db.rows(`SELECT column_type, collation_name, is_nullable, column_key FROM information_schema.columns
        WHERE table_schema = database() AND table_name = '${name}' ORDER BY ordinal_position`);
    expect(await definition('u')).toEqual(await definition('t'));
  });

  test('stays within the size of a row, and compares text as PostgreSQL does', async () => {
    const names = Array.from({ length: 65 }, (_, at) => `c${at} varchar(255)`);
    const from = await database(
      'postgres',
      `CREATE TABLE t (${names}); INSERT INTO t (c0) VALUES ('a'), ('A'), ('a ')`,
    );
    const to = await database(kind);
    await copy(from, 'TABLE t', to, 't');
    expect(await column(to, `SELECT c0 FROM t WHERE c0 = 'a'`)).toEqual(['a']);
  });

  test('adds columns within the size of a row', async () => {
    const names = Array.from({ length: 6 }, (_, at) => `c${at} varchar(4000)`);
    const from = await database(
      'postgres',
      `CREATE TABLE t (id int, ${names}); INSERT INTO t (c5) VALUES ('a')`,
    );
    const to = await database(kind, 'CREATE TABLE t (id int)');
    await copy(from, 'TABLE t', to, 't', { addColumns: true });
    expect(await column(to, 'SELECT c5 FROM t')).toEqual(['a']);
  });

  test('shortens long names, and holds long times, in PostgreSQL', async () => {
    const [first, second] = ['а', 'б'].map((end) => `${'я'.repeat(40)}${end}`);
    const from = await database(
      kind,
      `CREATE TABLE t (${first} int PRIMARY KEY, ${second} time); INSERT INTO t VALUES (1, '838:59:59')`,
    );
    const to = await database('postgres');
    const options = { writeMode: 'UPSERT', upsertKeyColumns: first };
    expect(await copy(from, 'SELECT * FROM t', to, 't', options)).toEqual(
      Array(2).fill(expect.stringContaining('is too long')),
    );
    await copy(from, 'SELECT * FROM t', to, 't', options);
    expect(await to.rows('TABLE t')).toEqual([['1', '838:59:59']]);
  });
});
