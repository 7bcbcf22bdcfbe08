import { Readable } from 'node:stream';
import { warningsOnly } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { pipe } from '@rowline/runner';
import { stdinSource } from '@rowline/stdio';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { beforeAll, describe, expect, it } from 'vitest';

const log = { ...warningsOnly, warn() {}, error() {} };
const CSV = { encodingType: 'CSV' };
const UUID = '123e4567-e89b-42d3-a456-426614174000';

/** A column's first cell, the types that it shows, and a later cell that only text holds. */
const CASES = [
  ['-5', 'bigint', 'bigint', '007'],
  ['19.95', 'numeric', 'decimal', '1,5'],
  ['true', 'boolean', 'tinyint', 'f'],
  ['2026-07-23', 'date', 'date', '2026-02-30'],
  ['14:02:10', 'time without time zone', 'time', '25:00:00'],
  ['2026-07-23T14:02:10.5', 'timestamp without time zone', 'datetime', '2026-07-23T14:02:11Z'],
  ['2026-07-23T14:02:10Z', 'timestamp with time zone', 'datetime', '2026-07-23T14:02:11.123456789Z'],
  [UUID, 'uuid', 'char', 'none'],
  ['+44', 'text', 'longtext', '5'],
  ['12e3', 'text', 'longtext', '5'],
];

describe.each(['postgres', 'mariadb', 'mysql'].filter(hasServer))('types from values, on %s', (kind) => {
  const isPostgres = kind === 'postgres';
  let db;
  beforeAll(async () => {
    db = await createTestDatabase(kind);
    return () => db.drop();
  });
  const sink = (tableName, options) =>
    jdbcSink({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, tableName, createTable: true, ...options });
  const load = (table, text, options = {}, format = CSV) =>
    pipe(stdinSource(format, Readable.from([text])), sink(table, options), { log });
  const typesOf = async (table) => {
    const schema = isPostgres ? 'current_schema()' : 'database()';
    const where = `table_schema = ${schema} AND table_name = '${table}'`;
    return (
      await db.rows(
        `SELECT data_type FROM information_schema.columns WHERE ${where} ORDER BY ordinal_position`,
      )
    ).flat();
  };

  it('are narrow at first, and become text that keeps the earlier values', async () => {
    const line = (part) => `${CASES.map((each) => `"${each[part]}"`).join()}\n`;
    const header = `${CASES.map((_, index) => `c${index}`).join()}\n`;
    await load('each', header + line(0));
    expect(await typesOf('each')).toEqual(CASES.map((each) => each[isPostgres ? 1 : 2]));
    await load('each', header + line(3));
    const rows = await db.rows(`SELECT * FROM ${isPostgres ? 'each' : '`each`'} ORDER BY c2 DESC`);
    expect(rows).toEqual([CASES.map((each) => each[0]), CASES.map((each) => each[3])]);
  });

  it('widen step by step within one load, in a key too', async () => {
    const lines = Array.from({ length: 1500 }, (_, id) => `${id},${id % 2 ? 'NA' : id},2026-07-23\n`);
    const text = `id,n,day\n${lines.join('')}1500,9223372036854775808.5,2026-07-23 14:02\n1.0,1,\n1.00,2,\n`;
    await load('steps', text, { writeMode: 'UPSERT', upsertKeyColumns: 'id', batchSize: 1000 });
    expect(await typesOf('steps')).toEqual(
      isPostgres ? ['text', 'numeric', 'timestamp without time zone'] : ['varchar', 'decimal', 'datetime'],
    );
    expect(await db.rows('SELECT count(*) AS a, count(n) AS b FROM steps')).toEqual([['1503', '753']]);
  });

  it('are given to records and to added columns', async () => {
    const records = sink('records', { addColumns: true });
    await records.write([{ n: 1, digits: '5', day: '2026-07-23' }]);
    await records.write([{ n: 1.5, more: 2n }]);
    expect(await typesOf('records')).toEqual(
      isPostgres ? ['numeric', 'text', 'date', 'bigint'] : ['decimal', 'longtext', 'date', 'bigint'],
    );
    await records.write([{ more: { a: 1 } }, { more: '02' }]);
    await records.close();
    expect((await db.rows('SELECT more FROM records WHERE more IS NOT NULL')).flat().sort()).toEqual([
      '02',
      '2',
      '{"a":1}',
    ]);
  });

  it('never widen a column that the user declared or changed, nor without createTable', async () => {
    await db.query('CREATE TABLE declared (n bigint)');
    await expect(load('declared', 'n\n1\nx\n')).rejects.toThrow('is not a number');
    await load('made', 'n\n1\n');
    await expect(load('made', 'n\nx\n', { createTable: false })).rejects.toThrow('is not a number');
    await db.query(`ALTER TABLE made ${isPostgres ? 'ALTER n TYPE' : 'MODIFY n'} int`);
    await expect(load('made', 'n\nx\n')).rejects.toThrow('is not a number');
  });

  it('are not given with inferTypes off', async () => {
    await load('plain', 'n\n1\n', { inferTypes: false });
    expect(await typesOf('plain')).toEqual([isPostgres ? 'text' : 'longtext']);
  });

  it('serve a file with no header, whose cells go by their places', async () => {
    await db.query(
      'CREATE TABLE placed (name varchar(9), twice int GENERATED ALWAYS AS (2) STORED, id int PRIMARY KEY)',
    );
    const headerless = { ...CSV, header: false };
    await load('placed', 'ann,1\nbo,1\n', { createTable: false, writeMode: 'UPSERT' }, headerless);
    expect(await db.rows('SELECT * FROM placed')).toEqual([['bo', '2', '1']]);
    await expect(load('placed', 'cy\n', {}, headerless)).rejects.toThrow('set columns to name them');
  });

  it('serve a header that is too long for a name', async () => {
    const question = 'How likely are you to recommend our product to a friend or a colleague';
    for (const answer of ['5', 'very'])
      await load('survey', `${question} now?,${question} later?\n${answer},1\n`);
    expect((await db.rows('SELECT * FROM survey')).sort()).toEqual([
      ['5', '1'],
      ['very', '1'],
    ]);
  });
});
