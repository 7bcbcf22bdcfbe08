import { pipeline } from 'node:stream/promises';
import { ByteWriter, jsonEncoder } from '@rowline/core/internal';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const sample = (arbitrary) => fc.sample(arbitrary, { seed: 11, numRuns: 200 });
const digits = (maxLength) => fc.stringMatching(new RegExp(`^[0-9]{1,${maxLength}}$`));
const decimals = fc
  .tuple(fc.constantFrom('', '-'), digits(30), digits(30))
  .map(([sign, whole, part]) => `${sign}${whole}.${part}`);
const moments = fc
  .tuple(
    fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-30'), noInvalidDate: true }),
    digits(6),
  )
  .map(([date, more]) => `${date.toISOString().slice(0, -1)}${more}`);

/** For each type, texts that the server reads itself, so that it is the judge of every codec. */
const TEXTS = {
  numeric: [...sample(decimals), '0', '0.000', '10000', '0.00001', '1e400', 'NaN', 'Infinity', '-Infinity'],
  int8: sample(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })).map(String),
  float8: [...sample(fc.double()).map(String), '-0'],
  float4: sample(fc.float()).map(String),
  timestamp: [
    ...sample(moments),
    'infinity',
    '-infinity',
    '4713-01-01 BC',
    '0001-12-31 23:59:59.999999 BC',
    '294276-12-31 23:59:59.999999',
  ],
  timestamptz: sample(moments).map((text) => `${text}+05:45`),
  date: ['4713-01-01 BC', '0001-02-29 BC', '1582-10-10', '5874897-12-31', 'infinity', '-infinity'],
  time: ['00:00', '24:00', '23:59:59.999999'],
  text: [
    ...sample(fc.string({ unit: 'binary' })).filter((text) => !text.includes('\0')),
    '\\N',
    '\\.',
    'a\tb\r\n',
  ],
  bytea: ['', '\\x005c0a'],
  json: ['null', '"a"', '{"n":9007199254740993}', '[1.50]'],
  jsonb: ['null', '{"a":\n"b\\n"}'],
  'int4[]': ['{}', '{{1,NULL},{3,4}}', '[0:1]={1,2}'],
  'text[]': ['{"NULL",NULL,"a\\"b\\\\",""}'],
  'numeric[]': ['{0.12345678901234567891}'],
  'timestamptz[]': ['{"0044-03-15 12:00:00.000001+00 BC"}'],
  'bytea[]': ['{"\\\\x00ff"}'],
  'mood[]': ['{ok,"not so"}'],
  'inet[]': ['{10.0.0.1,::1/64}'],
  mood: ['not so'],
  positive: ['12.50'],
  pair: ['(,)', '(1,"a b")'],
  interval: ['-1 year +2 days -03:00:00.000001'],
  'bit(3)': ['010'],
  'char(3)': ['a'],
  oid: ['4294967295'],
  '"char"': ['a', ''],
  money: ['1234.50'],
  inet: ['10.0.0.1'],
  tstzrange: ['[2026-01-02 03:04:05+00,)', 'empty', '["0044-03-15 12:00+00 BC",infinity]'],
  daterange: ['(,12345-01-02)', '[-infinity,2026-01-02)'],
  datemultirange: ['{}', '{[2026-01-02,2026-01-05),[2026-03-04,)}'],
  'tsrange[]': ['{"[2026-01-02 03:04:05.5,)",empty,NULL}'],
  'date[]': ['[0:2]={2026-01-02,NULL,"0044-03-15 BC"}'],
};

describe.skipIf(!hasServer('postgres'))('PostgreSQL values', () => {
  let db;
  let login;
  let version;
  beforeAll(async () => {
    db = await createTestDatabase('postgres');
    login = { jdbcUrl: db.jdbcUrl, credentials: db.credentials };
    version = Math.floor((await db.rows('SHOW server_version_num'))[0][0] / 10_000);
    await db.query(`CREATE TYPE mood AS ENUM ('ok', 'not so'); CREATE DOMAIN positive AS numeric(6,2) CHECK (VALUE > 0);
      CREATE TYPE pair AS (n int, s text); ALTER DATABASE ${db.database} SET DateStyle = 'SQL, DMY';
      ALTER DATABASE ${db.database} SET TimeZone = 'Asia/Kathmandu'; ALTER DATABASE ${db.database} SET IntervalStyle = sql_standard`);
  });
  afterAll(() => db.drop());

  const skipIfLacking = (type, context) => context.skip(version < 14 && type.endsWith('multirange'));
  const differences = (a, b) =>
    db.rows(
      `SELECT id, a.v::text, b.v::text FROM ${a} a FULL JOIN ${b} b USING (id) WHERE a.v::text IS DISTINCT FROM b.v::text OR a.id IS NULL OR b.id IS NULL`,
    );
  async function fill(table, type, texts) {
    const values = texts.map((text, id) => `(${id}, $t$${text}$t$)`);
    await db.query(
      `CREATE TABLE ${table} (id int PRIMARY KEY, v ${type}); INSERT INTO ${table} VALUES (-1, NULL), ${values}`,
    );
  }

  test.for(Object.keys(TEXTS).map((type, index) => [type, `t${index}`]))(
    '%s is the same passed through or decoded, copied or upserted',
    async ([type, table], context) => {
      skipIfLacking(type, context);
      const hasInfinity = type !== 'numeric' || version >= 14;
      await fill(
        table,
        type,
        TEXTS[type].filter((text) => hasInfinity || !text.endsWith('Infinity')),
      );
      await db.query(`CREATE TABLE ${table}_to (LIKE ${table} INCLUDING ALL)`);
      const source = jdbcSource({ ...login, query: `SELECT * FROM ${table}` });
      for await (const data of source.rowSets()) {
        const [out, writeNextCell] = [new ByteWriter(), data.jsonCells()];
        const plain = data
          .rows()
          .flatMap((row) =>
            row.map((cell, at) => (cell === null ? 'null' : jsonEncoder(data.columns[at].type)(cell))),
          );
        const printed = plain.map(() => {
          writeNextCell(out);
          return out.take().toString();
        });
        expect(printed).toEqual(plain);
      }
      const decoded = async function* () {
        yield* source;
      };
      for (const writeMode of ['INSERT', 'UPSERT']) {
        for (const input of [source, decoded]) {
          await pipeline(input, jdbcSink({ ...login, tableName: `${table}_to`, writeMode }));
          expect(await differences(table, `${table}_to`)).toEqual([]);
          await db.query(`DELETE FROM ${table}_to`);
        }
      }
    },
  );

  test.each([
    [
      'timestamp',
      TEXTS.timestamp
        .slice(0, 200)
        .concat('2026-01-01T00:00:00.0000005', '2026-01-01T00:00:00.0000015', '1999-12-31T23:59:59.9999995'),
    ],
    ['timestamp(2)', TEXTS.timestamp.slice(0, 50)],
    ['numeric(40,3)', TEXTS.numeric.slice(0, 200)],
  ])('%s rounds as the server rounds the same text', async (type, texts) => {
    const table = `r${type.replace(/\W/g, '')}`;
    await fill(table, type, texts);
    await db.query(`CREATE TABLE ${table}_to (LIKE ${table})`);
    const sink = jdbcSink({ ...login, tableName: `${table}_to` });
    await sink.write([{ id: -1, v: null }, ...texts.map((v, id) => ({ id, v }))]);
    await sink.close();
    expect(await differences(table, `${table}_to`)).toEqual([]);
  });

  let literals = 0;
  async function writeLiteral(type, v) {
    const tableName = `literal${++literals}`;
    await db.query(`CREATE TABLE ${tableName} (v ${type})`);
    const sink = jdbcSink({ ...login, tableName, timeZone: 'Europe/Berlin' });
    await sink.write([{ v }]).finally(() => sink.close());
    return tableName;
  }

  test.each([
    ['date[]', '{ 13/04/2026, NULL, "Jul 3, 2026"}', '{2026-04-13,NULL,2026-07-03}'],
    ['timestamptz[]', '{{2026-01-02 10:00}}', '{{2026-01-02 09:00Z}}'],
    ['daterange', '[04/13/2026, 2026-05-01]', '[2026-04-13,2026-05-02)'],
    ['tsrange', '[2026-01-02T10:00+05:00,)', '[2026-01-02 06:00,)'],
    ['daterange[]', '{"[13.04.2026,)"}', '{"[2026-04-13,)"}'],
  ])('the times in the %s %s are read as in a time column', async (type, given, meant) => {
    const table = await writeLiteral(type, given);
    expect(await db.rows(`SELECT v = '${meant}' FROM ${table}`)).toEqual([['t']]);
  });

  test.for([
    ['date[]', '{03/04/2026}', /"03\/04\/2026"/],
    ['date[]', '{2026-03-04 10:00}', /has a time of day/],
    ['timestamp[]', '[0:0]={tomorrow}', /"tomorrow" is not/],
    ['daterange', '[03/04/2026,)', /"03\/04\/2026"/],
    ['tstzmultirange', '{[2026-01-01,"03/04/2026 10:00")}', /"03\/04\/2026 10:00"/],
    ['daterange[]', '{"[03/04/2026,)"}', /"03\/04\/2026"/],
  ])('the server is not left to guess at the %s %s', async ([type, given, reason], context) => {
    skipIfLacking(type, context);
    await expect(writeLiteral(type, given)).rejects.toThrow(reason);
  });

  test('an infinite numeric is written, or before PostgreSQL 14 is a bad row', async () => {
    await db.query('CREATE TABLE endless (id int PRIMARY KEY, v numeric)');
    const rejected = version < 14 ? 1 : 0;
    for (const writeMode of ['INSERT', 'UPSERT']) {
      const sink = jdbcSink({
        ...login,
        tableName: 'endless',
        writeMode,
        onRowError: 'REJECT_ROW',
        onReject() {},
      });
      const records = ['1', 'Infinity', 'NaN'].map((v, id) => ({ id, v }));
      expect(await sink.write(records).finally(() => sink.close())).toMatchObject({
        written: 3 - rejected,
        rejected,
      });
    }
  });

  test.for([
    ['UPSERT', 'c'],
    ['INSERT_IGNORE', 'a'],
  ])('%s matches a key WITHOUT OVERLAPS, and an overlap is a bad row', async ([writeMode, kept], context) => {
    if (version < 18) context.skip('needs PostgreSQL 18');
    const tableName = `stays_${writeMode.toLowerCase()}`;
    await db.query(`CREATE EXTENSION IF NOT EXISTS btree_gist;
      CREATE TABLE ${tableName} (room int, nights int4range, guest text, PRIMARY KEY (room, nights WITHOUT OVERLAPS))`);
    const options = {
      writeMode,
      upsertKeyColumns: ['room', 'nights'],
      onRowError: 'REJECT_ROW',
      onReject() {},
    };
    const sink = jdbcSink({ ...login, tableName, ...options });
    const stay = (nights, guest) => ({ room: 1, nights, guest });
    await sink.write([stay('[1,3)', 'a'), stay('[1,3)', 'b')]);
    const result = await sink.write([stay('[1,3)', 'c'), stay('[2,4)', 'd'), stay('[3,5)', 'e')]);
    await sink.close();
    expect(result.rejected).toBe(1);
    expect(await db.rows(`SELECT guest FROM ${tableName} ORDER BY nights`)).toEqual([[kept], ['e']]);
  });

  test('bytes do not pass through into a column whose type has changed', async () => {
    await db.query('CREATE TABLE retyped (v int8)');
    const sink = jdbcSink({ ...login, tableName: 'retyped' });
    await sink.write([{ v: 1n }]);
    await db.query('ALTER TABLE retyped ALTER v TYPE float8');
    await pipeline(jdbcSource({ ...login, query: 'SELECT 2::int8 AS v' }), sink);
    expect(await db.rows('SELECT v FROM retyped ORDER BY v')).toEqual([['1'], ['2']]);
  });
});

test('PGlite reads, writes and upserts in process', async () => {
  const jdbcUrl = 'jdbc:pglite:';
  const to = { jdbcUrl, tableName: 't', createTable: true, writeMode: 'UPSERT', upsertKeyColumns: 'id' };
  await pipeline(
    jdbcSource({ jdbcUrl, query: "SELECT i AS id, 'old' AS v FROM generate_series(1, 5000) i" }),
    jdbcSink(to),
  );
  await pipeline(jdbcSource({ jdbcUrl, query: "SELECT id + 2500 AS id, 'new' AS v FROM t" }), jdbcSink(to));
  const counts = [];
  for await (const row of jdbcSource({
    jdbcUrl,
    query: 'SELECT v, count(*) AS n FROM t GROUP BY v ORDER BY v',
  }))
    counts.push(row);
  expect(counts).toEqual([
    { v: 'new', n: 5000n },
    { v: 'old', n: 2500n },
  ]);
});
