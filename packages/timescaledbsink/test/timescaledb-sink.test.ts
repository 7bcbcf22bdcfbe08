import { pipeline } from 'node:stream/promises';
import { LosslessNumber } from '@rowline/core';
import { jdbcSource } from '@rowline/jdbcsource';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

test('refuses another kind of URL, and UPSERT without a key', () => {
  const options = { jdbcUrl: 'jdbc:postgresql://h/d', tableName: 't', timeColumn: 'ts' };
  expect(() => timescaleDbSink({ ...options, jdbcUrl: 'postgres://h/d' })).not.toThrow();
  expect(() => timescaleDbSink({ ...options, jdbcUrl: 'mysql://h/d' })).toThrow(
    'jdbcUrl must start with jdbc:postgresql:',
  );
  expect(() => timescaleDbSink({ ...options, writeMode: 'UPSERT' })).toThrow('upsertKeyColumns is required');
});

describe.skipIf(!hasServer('timescale'))('timescaleDbSink', () => {
  let db;
  let tables = 0;
  beforeAll(async () => {
    db = await createTestDatabase('timescale');
  });
  afterAll(() => db.drop());

  const sinkFor = (tableName, options) =>
    timescaleDbSink({
      jdbcUrl: db.jdbcUrl,
      credentials: db.credentials,
      tableName,
      timeColumn: 'ts',
      ...options,
    });
  async function write(table, records, options = {}) {
    const sink = sinkFor(table, options);
    return sink.write(records).finally(() => sink.close());
  }
  async function newTable(extra = '') {
    await db.query(`CREATE TABLE m${++tables} (ts timestamptz NOT NULL, n int${extra})`);
    return `m${tables}`;
  }
  const times = async (table) =>
    (
      await db.rows(
        `SELECT to_char(ts AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US') FROM ${table} ORDER BY n`,
      )
    ).flat();
  const isHypertable = async (table) =>
    (await db.rows(`SELECT FROM timescaledb_information.hypertables WHERE hypertable_name = $n$${table}$n$`))
      .length === 1;

  test.each([
    [
      undefined,
      [1753280531123, 1753280531123.456, -1],
      ['2025-07-23 14:22:11.123000', '2025-07-23 14:22:11.123456', '1969-12-31 23:59:59.999000'],
    ],
    [
      'SECONDS',
      [1753280531, 1753280531.000001, -0.000001],
      ['2025-07-23 14:22:11.000000', '2025-07-23 14:22:11.000001', '1969-12-31 23:59:59.999999'],
    ],
    [
      'MICROSECONDS',
      [1753280531123457, 253402300799999999n],
      ['2025-07-23 14:22:11.123457', '9999-12-31 23:59:59.999999'],
    ],
    [
      'NANOSECONDS',
      [new LosslessNumber('1753280531123457000'), -1000n],
      ['2025-07-23 14:22:11.123457', '1969-12-31 23:59:59.999999'],
    ],
    [
      'SECONDS',
      ['2026-07-23T14:02:11.000001Z', '2026-07-23 14:02:11', '2026-07-23T14:02:11-02:30', new Date(5)],
      [
        '2026-07-23 14:02:11.000001',
        '2026-07-23 14:02:11.000000',
        '2026-07-23 16:32:11.000000',
        '1970-01-01 00:00:00.005000',
      ],
    ],
  ])('times in %s are exact to the microsecond (%#)', async (timeUnit, given, expected) => {
    const table = await newTable();
    await write(
      table,
      given.map((ts, n) => ({ ts, n })),
      { timeUnit },
    );
    expect(await times(table)).toEqual(expected);
    expect(await isHypertable(table)).toBe(true);
  });

  test('a record without a valid time is refused alone, even under STOP', async () => {
    const table = await newTable();
    const cases = [
      [undefined, /no value for "ts"/],
      [null, /no value for "ts"/],
      [true, /is a boolean/],
      ['1753280531000', /string of digits/],
      ['2026-02-30T00:00:00Z', /not a date that exists/],
      ['infinity', /outside the years/],
      [1753280531, /looks like seconds/],
      [1753280531123457, /is timeUnit right/],
      [Number.NaN, /not a number/],
    ];
    const errors = [];
    const result = await write(table, [...cases.map(([ts]) => ({ ts, n: 1 })), { ts: 0, n: 2 }], {
      onReject: ({ error }) => errors.push(error),
    });
    expect(result).toEqual({ written: 1, rejected: cases.length });
    expect(errors).toEqual(cases.map(([, message]) => expect.stringMatching(message)));
  });

  test('typed times pass as they are, and a NULL among them is refused alone', async () => {
    const table = await newTable();
    const query =
      "SELECT * FROM (VALUES ('2026-01-01 00:00:00.000001Z'::timestamptz, 1), (NULL, 2)) v(ts, n)";
    const source = jdbcSource({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, query });
    expect(await pipeline(source, sinkFor(table, { onReject: () => {} }))).toEqual({
      written: 1,
      rejected: 1,
    });
    expect(await times(table)).toEqual(['2026-01-01 00:00:00.000001']);
  });

  test('upserts into a hypertable with awkward names', async () => {
    await db.query(
      `CREATE SCHEMA "S s"; CREATE TABLE "S s"."it's.M" ("T s" timestamptz, d text, a int NOT NULL, b int, UNIQUE (d, "T s"))`,
    );
    const options = { schemaName: 'S s', timeColumn: 'T s', writeMode: 'UPSERT', upsertKeyColumns: 'd, T s' };
    await write(
      "it's.M",
      [
        { 'T s': 0, d: 'x', a: 1, b: 1 },
        { 'T s': '1970-01-01T00:00:00Z', d: 'x', b: 2 },
      ],
      options,
    );
    expect(await db.rows(`SELECT a, b FROM "S s"."it's.M"`)).toEqual([['1', '2']]);
    expect(await isHypertable("it's.M")).toBe(true);
  });

  test('a plain table with rows needs migrateData', async () => {
    const table = await newTable();
    await db.query(`INSERT INTO ${table} VALUES (now(), 0)`);
    await expect(write(table, [{ ts: 0 }])).rejects.toThrow(/migrateData: true/);
    await write(table, [{ ts: 0, n: 1 }], { migrateData: true });
    expect([await isHypertable(table), (await times(table)).length]).toEqual([true, 2]);
  });

  test('a role without DDL rights writes with createHypertable: false', async () => {
    const table = await newTable();
    const credentials = await db.createUser({ grants: [`INSERT ON ${table}`] });
    await expect(write(table, [{ ts: 0 }], { credentials })).rejects.toThrow(/only the owner/);
    expect(await write(table, [{ ts: 0 }], { credentials, createHypertable: false })).toEqual({
      written: 1,
      rejected: 0,
    });
    expect(await isHypertable(table)).toBe(false);
  });

  test('a bigint of nanoseconds is written exactly, from numbers and from times', async () => {
    await db.query('CREATE TABLE nanos (ts bigint NOT NULL, n int)');
    const given = [
      1753280531123456789n,
      new LosslessNumber('-1'),
      '2025-07-23T16:22:11.000000001+02:00',
      new Date(5),
      7,
    ];
    const records = given.map((ts, n) => ({ ts, n }));
    await expect(write('nanos', records)).rejects.toThrow(/is bigint; set timeUnit/);
    await write('nanos', records, { timeUnit: 'NANOSECONDS' });
    const errors = [];
    const onReject = ({ error }) => errors.push(error);
    await write(
      'nanos',
      [{ ts: 2n ** 60n + 1n, n: 5 }, { ts: new Date(0) }, { ts: 1.5 }, { ts: 1753280531123 * 1e6, n: 6 }],
      {
        onReject,
      },
    );
    await write('nanos', [{ ts: new Date(1) }, { ts: 'infinity' }], { onReject, timeUnit: 'SECONDS' });
    expect((await db.rows('SELECT ts FROM nanos ORDER BY n')).flat()).toEqual([
      ...[
        '1753280531123456789',
        '-1',
        '1753280531000000001',
        '5000000',
        '7',
        '1152921504606846977',
        '1753280531123000000',
      ],
    ]);
    const causes = [
      /set timeUnit/,
      /1\.5/,

      /not a whole number of SECONDS/,
      /cannot hold infinity/,
    ];
    expect(errors).toEqual(causes.map((cause) => expect.stringMatching(cause)));
    expect(
      await db.rows(
        "SELECT integer_interval FROM timescaledb_information.dimensions WHERE hypertable_name = 'nanos'",
      ),
    ).toEqual([['604800000000000']]);
  });

  test.for(['UPSERT', 'INSERT_IGNORE', 'INSERT'])(
    '%s reaches into 101 compressed segments',
    async (writeMode, { skip }) => {
      const [[license]] = await db.rows('SHOW timescaledb.license');
      skip(license === 'apache', 'this TimescaleDB has no compression');
      const table = await newTable(', device int, UNIQUE (device, ts)');
      await db.query(
        `SELECT create_hypertable('${table}', 'ts');
       INSERT INTO ${table} SELECT to_timestamp(s * 2), 0, d FROM generate_series(0, 999) s, generate_series(0, 100) d;
       ALTER TABLE ${table} SET (timescaledb.compress, timescaledb.compress_segmentby = 'device');
       SELECT compress_chunk(show_chunks('${table}'))`,
      );
      const ts = new Date(writeMode === 'UPSERT' ? 500_000 : 501_000);
      const records = Array.from({ length: 101 }, (_, device) => ({ ts, device, n: 1 }));
      await write(table, records, {
        writeMode,
        upsertKeyColumns: writeMode === 'UPSERT' ? 'device, ts' : undefined,
      });
      const rows = writeMode === 'UPSERT' ? '101000' : '101101';
      expect(await db.rows(`SELECT count(*), sum(n) FROM ${table}`)).toEqual([[rows, '101']]);
    },
  );

  test('never creates the table', async () => {
    await expect(write('absent', [{ ts: 0 }])).rejects.toThrow(/"absent" does not exist.*create it first/);
  });
});
