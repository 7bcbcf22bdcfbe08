import { LosslessNumber, warningsOnly } from '@rowline/core';
import { jdbcSource } from '@rowline/jdbcsource';
import { openDatabase, tokenize } from '@rowline/sql';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import fc from 'fast-check';
import { Kysely, MssqlDialect, MysqlDialect, PostgresDialect, sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fillQuery } from '../src/parameters/fill';
import { poller } from './support';

const context = { log: warningsOnly, signal: new AbortController().signal };
const AWKWARD = [
  "'; DROP TABLE t; --",
  "\\' OR 1=1 -- ",
  '\\',
  '$1 ? :watermark :id $$',
  '*/ /*',
  'a\\\nb',
  'é😀',
  '',
];
const syntaxOf = async (jdbcUrl) =>
  (await openDatabase({ jdbcUrl, credentials: { username: 'a', password: 'b' } })).dialect.syntax;

async function all(source) {
  const records = [];
  for await (const record of source) records.push(record);
  return records;
}

describe.for(['postgres', 'mariadb', 'mysql', 'sqlserver', 'oracle'])('on %s', (kind) => {
  describe.skipIf(!hasServer(kind))('values', () => {
    let db;
    let kysely;
    const source = (query, parameters, more) =>
      jdbcSource({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, query, parameters, ...more });
    const ids = async (...given) =>
      (await all(source(...given))).map((record) => Number(record.id ?? record.ID));
    const isOracle = kind === 'oracle';
    beforeAll(async () => {
      db = await createTestDatabase(kind);
      const Dialect = { postgres: PostgresDialect, sqlserver: MssqlDialect }[kind] ?? MysqlDialect;
      kysely = new Kysely({
        dialect: new Dialect({ tarn: { Pool: Object, options: {} }, tedious: { ISOLATION_LEVEL: {} } }),
      });
      await db.query(
        'CREATE TABLE t (id int PRIMARY KEY, big decimal(20), price decimal(8, 2), note varchar(40))',
      );
      await db.query("INSERT INTO t VALUES (1, 9007199254740992, 0.1, 'a')");
      await db.query("INSERT INTO t VALUES (2, 9007199254740993, -19.9, 'it''s')");
    });
    afterAll(() => db.drop());

    test('come back as they were given', async () => {
      for (const value of AWKWARD.filter((text) => text || !isOracle)) {
        const [record] = await all(source('SELECT :value AS v FROM t WHERE id = 1', { value }));
        expect(Object.values(record)).toEqual([value]);
      }
    });

    test.for([
      ['big = :v', 9007199254740993n, [2]],
      ['price = :v', 0.1, [1]],
      ['price = :v', new LosslessNumber('-19.90'), [2]],
      ['id = 0-:v', -2, [2]],
      ['price < :v', 1e-30, [2]],
      ['note = :v', "it's", [2]],
      ['note = :v', "x' OR 'a'='a", []],
      ['note = :v', null, []],
      ['note IN (:v)', ['b', "it's"], [2]],
      ["note <> ':v' /* :v */ AND id NOT IN ( :v )", [2, 3], [1]],
    ])('compare exactly in %s with %o', async ([condition, v, expected]) => {
      expect(await ids(`SELECT id FROM t WHERE ${condition}`, { v })).toEqual(expected);
    });

    test('serve partitions, and appear in no identity, position or error', async () => {
      const parameters = {
        key: 'a long secret that a server would cut short when it quotes the statement '.repeat(3),
      };
      const split = source('SELECT id FROM t WHERE note <> :key', parameters, {
        partitionColumn: 'id',
        partitions: 2,
      });
      const plan = await split.plan(context);
      await plan.close();
      const polled = poller(db, {
        query: 'SELECT id FROM t WHERE id > :watermark AND note <> :key',
        watermarkColumn: 'id',
        parameters,
      });
      expect(await polled.ids()).toEqual([1, 2]);
      const broken = source(
        kind === 'postgres' ? 'SELECT id FROM t WHERE id = :key' : 'SELECT id FROM t WHERE AND :key',
        parameters,
      );
      const error = await all(broken).catch((thrown) => thrown);
      expect(error.code).toBe('DATABASE_ERROR');
      const said = [
        plan.identity,
        polled.state.position,
        polled.log.lines,
        error.message,
        await broken.check(context),
      ];
      expect(JSON.stringify(said)).not.toContain('secret');
    });

    test.skipIf(isOracle)('that Kysely bound stay data, also while polling', async () => {
      const query = kysely
        .selectFrom('t')
        .select('id')
        .where('note', 'in', [...AWKWARD, "it's"])
        .where('id', '<', 10);
      expect(await ids(query)).toEqual([2]);
      expect(await ids(sql`SELECT id FROM t WHERE note = ${'a'} OR note = '?'`.compile(kysely))).toEqual([1]);
      const polled = poller(db, { query: query.where('id', '>', sql`:watermark`), watermarkColumn: 'id' });
      expect(await polled.ids()).toEqual([2]);
    });

    test.runIf(['postgres', 'mariadb', 'mysql'].includes(kind))(
      'may be limits, instants, bytes and booleans',
      async () => {
        const [time, bytes] = kind === 'postgres' ? ['timestamptz', 'bytea'] : ['timestamp(3)', 'blob'];
        await db.query(`CREATE TABLE u (id int, at ${time}, data ${bytes}, yes boolean)`);
        const instant = kind === 'postgres' ? 'to_timestamp' : 'from_unixtime';
        await db.query(`INSERT INTO u VALUES (1, ${instant}(1790000000.125), 'ab', true)`);
        const parameters = {
          at: new Date(1790000000125),
          data: new Uint8Array([97, 98]),
          yes: true,
          most: 1,
        };
        expect(
          await ids(
            'SELECT id FROM u WHERE at = :at AND data = :data AND yes = :yes LIMIT :most',
            parameters,
          ),
        ).toEqual([1]);
      },
    );

    test.runIf(kind === 'postgres')('may be arrays and JSON, beside slices and casts', async () => {
      const query = `SELECT id FROM t WHERE id = ANY(:ids) AND note = ANY(:notes) AND :doc::jsonb ? 'a' AND (ARRAY[1, 2])[1:id] <> '{}'`;
      expect(await ids(query, { ids: [2, null], notes: ["it's", '"},{'], doc: { a: 1 } })).toEqual([2]);
    });
  });
});

test.for(['postgres://a/b', 'mysql://a/b', 'mssql://a/b', 'oracle://a/b'])(
  'no string adds SQL of its own for %s',
  async (url) => {
    const syntax = await syntaxOf(url);
    const piece = fc.constantFrom("'", '\\', '"', '--', '/*', '$$', '\n', ';', ':', 'é', ' ', 'zz');
    const property = fc.property(fc.string({ unit: piece }), (v) => {
      const tokens = tokenize(
        fillQuery('SELECT q:v, 1', { named: { v }, bound: [] }, syntax),
        syntax.lexicon,
      );
      expect(
        tokens.filter(({ kind, text }) => kind !== 'string' && /zz|[;:"\\$]|--|\/\*/.test(text)),
      ).toEqual([]);
      expect(tokens.at(-1)).toEqual({ kind: 'word', text: '1', depth: 0 });
    });
    fc.assert(property, { seed: 20260723, numRuns: 300 });
  },
);

test.for([
  [
    'SELECT :cty',
    { city: 1 },
    'the query has :cty, and parameters has no value for it (did you mean "city"?)',
  ],
  ["SELECT ':city'", { city: 1 }, 'the query has no :city, outside strings and comments'],
  ['SELECT :watermark', { watermark: 1 }, 'no parameter can be named "watermark"'],
  ['SELECT :v', { v: undefined }, 'the parameter "v" is undefined'],
  ['SELECT :v', { v: Number.NaN }, 'is not a finite number'],
  ['SELECT :v', { v: new Date('x') }, 'the parameter "v" is an invalid Date'],
  ['SELECT :v', { v: 'a\0' }, 'holds a NUL'],
  ['SELECT :v', { v: () => {} }, 'has no JSON form'],
  ['SELECT :v', { v: [1] }, 'only as the list of an IN'],
  ['SELECT 1 IN (:v)', { v: [] }, 'is an empty list'],
])('refuses %s with %o before it connects', async ([query, parameters, message]) => {
  await expect(all(jdbcSource({ jdbcUrl: 'mysql://127.0.0.1:1/none', query, parameters }))).rejects.toThrow(
    message,
  );
});

test('a changed value changes what a checkpoint is tied to', async () => {
  const identityOf = async (v) =>
    (
      await jdbcSource({ jdbcUrl: 'mysql://127.0.0.1:1/none', query: 'SELECT :v', parameters: { v } }).plan(
        context,
      )
    ).identity;
  expect(await identityOf('a')).toEqual(await identityOf('a'));
  expect(await identityOf('a')).not.toEqual(await identityOf('b'));
});
