import { fileURLToPath } from 'node:url';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { classifyBySqlState } from '../src/standard/errors';

const driverClassName = fileURLToPath(new URL('./support/standard-dialect.ts', import.meta.url));

describe.skipIf(!hasServer('postgres'))('a dialect of defaults, on PostgreSQL', () => {
  let db;
  let login;
  beforeAll(async () => {
    db = await createTestDatabase('postgres');
    login = { jdbcUrl: db.jdbcUrl, credentials: db.credentials, driverClassName };
    await db.query('CREATE DOMAIN clob AS text');
  });
  afterAll(() => db.drop());

  test('creates a table, and copies values into it unchanged, in partitions', async () => {
    await db.query(`CREATE TABLE given (id bigint, yes boolean, price numeric(30,10), single real, twice float8,
      note text, day date, clock time, local timestamp, instant timestamptz);
      INSERT INTO given VALUES (-9223372036854775808, true, -12345678901234567890.0123456789, 0.1, 5e-324,
        'it''s T -- \\ "é"', '0001-01-01', '23:59:59.999999', '2026-07-23 14:02:11.5', '2026-07-23 14:02:11.5+12:45'),
        (7, false, 0, 'NaN', '-0', '', NULL, NULL, NULL, NULL)`);
    const source = jdbcSource({
      ...login,
      query: 'SELECT * FROM given',
      partitionColumn: 'id',
      partitions: 2,
    });
    await pipe(source, jdbcSink({ ...login, tableName: 'made "here"', createTable: true }));
    expect(await db.rows('SELECT * FROM "made ""here""" ORDER BY id')).toEqual(
      await db.rows('SELECT * FROM given ORDER BY id'),
    );
  });

  test('upserts, ignores, and finds a bad row behind savepoints', async () => {
    await db.query('CREATE TABLE stock (id int PRIMARY KEY, sku text UNIQUE, n int NOT NULL CHECK (n >= 0))');
    const write = async (options, records) => {
      const sink = jdbcSink({ ...login, tableName: 'stock', onRowError: 'REJECT_ROW', ...options });
      return sink.write(records).finally(() => sink.close());
    };
    const first = [
      { id: 1, sku: 'a', n: 1 },
      { id: 2, sku: 'b', n: -1 },
      { id: 3, sku: 'c', n: 3 },
    ];
    await expect(write({}, first)).rejects.toThrow('2 records were committed, and 1 refused: row 2');
    await write({ writeMode: 'UPSERT', upsertKeyColumns: 'id' }, [
      { id: 1, sku: 'z' },
      { id: 4, sku: 'd', n: 4 },
    ]);
    const ignored = [
      { id: 3, sku: 'x', n: 0 },
      { id: 9, sku: 'd', n: 0 },
      { id: 5, sku: 'e', n: 5 },
    ];
    expect(await write({ writeMode: 'INSERT_IGNORE' }, ignored)).toMatchObject({ written: 1, skipped: 2 });
    expect((await db.rows('SELECT * FROM stock ORDER BY id')).map(String)).toEqual([
      '1,z,1',
      '3,c,3',
      '4,d,4',
      '5,e,5',
    ]);
  });
});

test.for([
  [{ code: '40001' }, 'transient'],
  [{ sqlState: '08S01', code: 'ER_NET' }, 'transient'],
  [{ code: 'EPIPE' }, 'transient'],
  [{ state: '23505' }, 'row'],
  [{ sqlstate: '42S02' }, 'fatal'],
  [{ code: 23000 }, 'fatal'],
])('an error with %o is %s', ([fields, kind]) => {
  expect(classifyBySqlState(Object.assign(new Error('failed'), fields)).kind).toBe(kind);
});
