import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { login } from './support';

const log = { debug() {}, info() {}, warn() {}, error() {} };

/** Leaves rows without their source's bytes, so that they take the general path. */
const decoding = {
  role: 'transform',
  apply: async (batch) => ({
    ...batch,
    changes: batch.changes.map(({ rows, ...change }) => {
      const plain = (data) => ({
        ...{ columns: data.columns, length: data.length, bytes: data.bytes },
        rows: () => data.rows(),
        slice: (start, end) => plain(data.slice(start, end)),
      });
      return { ...change, rows: plain(rows) };
    }),
  }),
};

describe.skipIf(!hasServer('postgres') || !hasServer('mariadb'))('a fast path', () => {
  const db = {};
  let tables = 0;
  async function table(kind, columns) {
    const name = `t${++tables}`;
    await db[kind].query(`CREATE TABLE ${name} (${columns})`);
    return name;
  }
  function sinkFor(tableName, options = {}) {
    const sink = jdbcSink({ ...login(db.postgres), tableName, ...options });
    onTestFinished(() => sink.close());
    return sink;
  }
  beforeAll(async () => {
    for (const kind of ['postgres', 'mariadb']) db[kind] = await createTestDatabase(kind);
  });
  afterAll(() => Promise.all(Object.values(db).map((each) => each.drop())));

  const long = (count) => `repeat('é', ${count})`;
  const TIMES = [
    "'2026-07-23 14:02:11.5'",
    "'1999-12-31 23:59:59.999999'",
    "'2024-02-29'",
    "'0001-01-01'",
    "'9999-12-31'",
  ];
  const CASES = {
    postgres: [
      ['bigint', 'bigint', '0', '-1', '9007199254740993', '9223372036854775807', '-9223372036854775808'],
      ['bigint', 'bigint unsigned', '-1', '9223372036854775807'],
      ['int', 'tinyint', '127', '128', '-128', '-129'],
      ['smallint', 'smallint unsigned', '-1', '32767'],
      ['boolean', 'boolean', 'true', 'false'],
      ['float8', 'double', '0.1', "'-0'", "'NaN'", '1e308'],
      ['real', 'float', '0.1', '3.4028235e38', "'Infinity'"],
      ['numeric', 'decimal(5,2)', '0', '-0.05', '999.99', '1000', '-1000.1', '1.005', "'NaN'", '1e300'],
      ['text', 'varchar(3)', "''", "'abc'", "'abcd'", "'é表😀'"],
      ['text', 'mediumtext', long(125), long(126), long(40_000)],
      ['bytea', 'varbinary(2)', "'\\x00ff'", "'\\x000000'"],
      ['jsonb', 'json', `'{"a": [1.50, null]}'`, "'null'"],
      ['uuid', 'uuid', "'123e4567-e89b-12d3-a456-426614174000'"],
      ['date', 'date', "'1999-12-31'", "'0001-01-01'", "'0001-12-31 BC'", "'10000-01-01'", "'infinity'"],
      ['timestamp', 'datetime(6)', ...TIMES, "'-infinity'"],
      ['timestamptz', 'datetime(0)', ...TIMES],
      ['timestamptz', 'timestamp(6) NULL', ...TIMES],
    ],
    mariadb: [
      ['bigint', 'bigint', '-1', '9223372036854775807', '-9223372036854775808'],
      ['bigint unsigned', 'bigint', '9223372036854775807', '9223372036854775808'],
      ['bigint', 'int', '-2147483648', '2147483648', '-9223372036854775808'],
      ['int unsigned', 'bigint', '4294967295'],
      ['mediumint', 'smallint', '-32768', '32768'],
      ['tinyint unsigned', 'smallint', '255'],
      ['year', 'int', '2026'],
      ['tinyint', 'boolean', '0', '1', '2', '-1'],
      ['double', 'float8', '0.1', '-1e308'],
      ['float', 'real', '0.1', '-3.4e38'],
      ['decimal(9,3)', 'numeric', '0', '-123456.789'],
      ['decimal(9,3) zerofill', 'numeric(9,3)', '1.5'],
      ['text', 'varchar(3)', "''", "'abc '", "'é表😀'", 'char(0)'],
      ['mediumtext', 'text', long(125), long(126), long(40_000)],
      ['blob', 'bytea', "X'00ff'"],
      ['json', 'jsonb', `'{"a": 1.50}'`],
      ['uuid', 'uuid', "'123e4567-e89b-12d3-a456-426614174000'"],
      ['date', 'date', "'2024-02-29'", "'0000-00-00'", "'2026-00-10'", "'0001-01-01'"],
      ['datetime(6)', 'timestamptz', ...TIMES, "'0000-00-00'"],
      ['timestamp(6) NULL', 'timestamp(0)', ...TIMES.slice(0, 3)],
    ],
  };

  test.each([
    ['postgres', 'mariadb'],
    ['mariadb', 'postgres'],
  ])('from %s to %s stores and refuses just what the general path does', async (from, to) => {
    const stateDir = mkdtempSync(join(tmpdir(), 'rowline-paths-'));
    onTestFinished(() => rmSync(stateDir, { recursive: true }));
    for (const [fromType, toType, ...values] of CASES[from]) {
      const source = await table(from, `v ${fromType}, id int`);
      await db[from].query(
        `INSERT INTO ${source} VALUES ${['NULL', ...values].map((value, id) => `(${value}, ${id})`)}`,
      );
      const outcomes = [];
      for (const transforms of [[], [decoding]]) {
        const tableName = await table(to, `v ${toType}, id int`);
        // One row a batch, or one odd value would send the others down the general path too.
        const sink = jdbcSink({ ...login(db[to]), tableName, onRowError: 'REJECT_ROW', batchSize: 1 });
        const read = jdbcSource({ ...login(db[from]), query: `SELECT * FROM ${source}` });
        const { rejected } = await pipe(read, sink, { stateDir, log, transforms });
        outcomes.push([fromType, rejected, await db[to].rows(`SELECT * FROM ${tableName} ORDER BY id`)]);
      }
      expect(outcomes[0]).toEqual(outcomes[1]);
      expect(outcomes[0][2].length).toBeGreaterThan(1);
    }
    expect(readFileSync(join(stateDir, 'dead-letters.jsonl'), 'utf8')).not.toBe('');
  });

  /** Writes the records in one call, and one by one, and expects the same rows and the same refusals. */
  async function expectAsOneByOne(columns, writeMode, samples) {
    const outcomes = [];
    for (const isAtOnce of [true, false]) {
      const name = await table('postgres', columns);
      const refused = [];
      const onReject = ({ record, error }) => refused.push([record, error.replaceAll(name, '')]);
      const sink = sinkFor(name, { writeMode, onRowError: 'REJECT_ROW', onReject });
      const states = [];
      for (const records of samples) {
        for (const call of isAtOnce ? [records] : records.map((record) => [record])) await sink.write(call);
        states.push(await db.postgres.rows(`SELECT * FROM ${name} ORDER BY id`));
      }
      outcomes.push({ states, refused });
    }
    expect(outcomes[0]).toEqual(outcomes[1]);
    expect(outcomes[0].refused.length).toBeGreaterThan(0);
  }

  const samples = (fields) =>
    fc.sample(fc.array(fc.record(fields), { minLength: 8, maxLength: 16 }), { seed: 3, numRuns: 10 });
  const parents = async () => {
    const name = await table('postgres', 'id int PRIMARY KEY');
    await db.postgres.query(`INSERT INTO ${name} SELECT generate_series(0, 8)`);
    return name;
  };

  test('for rows that break constraints ends as the rows would one by one', async () => {
    const columns = `id int PRIMARY KEY, n int CHECK (n <> 3), parent int REFERENCES ${await parents()}, note text`;
    const note = fc.constantFrom("it's $$ \\ 表", null);
    await expectAsOneByOne(
      columns,
      'INSERT',
      samples({ id: fc.nat(200), n: fc.nat(9), parent: fc.option(fc.nat(9)), note }),
    );
  });

  test.each(['', 'REFERENCES'])('for keys that repeat ends as the rows would one by one %s', async (key) => {
    const columns = `id int PRIMARY KEY, n int CHECK (n <> 30), parent int ${key && `${key} ${await parents()}`}`;
    await expectAsOneByOne(columns, 'UPSERT', samples({ id: fc.nat(3), n: fc.nat(30), parent: fc.nat(9) }));
  });

  const transactionsOf = async (name) =>
    Number((await db.postgres.rows(`SELECT count(DISTINCT xmin::text) FROM ${name}`))[0]);

  test('needs no savepoint for each bad row', async () => {
    const name = await table('postgres', 'id int CHECK (id % 10 <> 7)');
    const sink = sinkFor(name, { onRowError: 'REJECT_ROW', onReject() {} });
    const records = Array.from({ length: 3000 }, (_, id) => ({ id }));
    expect(await sink.write(records)).toEqual({ written: 2700, rejected: 300 });
    expect(await transactionsOf(name)).toBe(1);
  });

  test('stores few versions of a key that comes many times', async () => {
    const name = await table('postgres', 'id int PRIMARY KEY, n int');
    await sinkFor(name, { writeMode: 'UPSERT' }).write(
      Array.from({ length: 5000 }, (_, n) => ({ id: n % 2, n })),
    );
    expect(await db.postgres.rows(`SELECT n, pg_relation_size('${name}') FROM ${name} ORDER BY id`)).toEqual([
      ['4998', '8192'],
      ['4999', '8192'],
    ]);
  });

  test('sends no COMMIT ahead of a COPY that has to wait', async () => {
    const name = await table('postgres', 'id int PRIMARY KEY');
    const other = await db.postgres.connect();
    await other.query(`BEGIN; INSERT INTO ${name} VALUES (1)`);
    const writing = sinkFor(name).write([{ id: 1 }]);
    const waiting = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE 'COPY%'`;
    await vi.waitUntil(async () => (await db.postgres.rows(waiting)).length > 0, 20_000);
    await other.query('ROLLBACK');
    expect(await writing).toEqual({ written: 1, rejected: 0 });
  });

  test('sends no data to a column whose type has changed', async () => {
    const name = await table('postgres', 'n bigint');
    const sink = sinkFor(name);
    await sink.write([{ n: 1 }]);
    await db.postgres.query(`ALTER TABLE ${name} ALTER n TYPE float8`);
    await sink.write([{ n: 2 }]);
    expect(await db.postgres.rows(`SELECT n FROM ${name} ORDER BY n`)).toEqual([['1'], ['2']]);
  });
});
