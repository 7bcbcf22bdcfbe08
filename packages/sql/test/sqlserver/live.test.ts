import { LosslessNumber } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ORDERED_QUERIES, PRICES } from './queries';
import { isBabelfish } from './server';
import { connect, readAll } from './session';

describe.skipIf(!hasServer('sqlserver'))('what is particular to SQL Server', () => {
  let db;
  let login;
  beforeAll(async () => {
    db = await createTestDatabase('sqlserver');
    login = { jdbcUrl: db.jdbcUrl, credentials: db.credentials };
  });
  afterAll(() => db.drop());

  async function write(tableName, options, records) {
    const sink = jdbcSink({ ...login, tableName, onReject: () => {}, ...options });
    return sink.write(records).finally(() => sink.close());
  }

  it('keeps the order of a query whose decimals are read as text', async () => {
    await db.query('CREATE TABLE prices (id int, amount decimal(30,2), label varchar(5))');
    await db.query(`INSERT INTO prices VALUES ${PRICES}`);
    const session = await connect(db);
    for (const [sql, , ids] of ORDERED_QUERIES) {
      const found = await readAll(session, sql);
      expect
        .soft(
          found.map(([id]) => id),
          sql,
        )
        .toEqual(ids);
    }
  });

  it.each(['rowversion', 'datetime'])('follows a %s watermark without reading a row twice', async (type) => {
    const [from, to] = [`from_${type}`, `to_${type}`];
    await db.query(`CREATE TABLE ${from} (id int PRIMARY KEY, w ${type}); CREATE TABLE ${to} (id int)`);
    const query = `SELECT id, w FROM ${from} WHERE w > :watermark ORDER BY w`;
    for (const [id, fraction] of ['003', '007'].entries()) {
      await db.query(
        `INSERT INTO ${from} ${type === 'datetime' ? `VALUES (${id}, '2026-01-01T00:00:00.${fraction}')` : `(id) VALUES (${id})`}`,
      );
      const sink = jdbcSink({ ...login, tableName: to, ignoreUnknownFields: true });
      await pipe(jdbcSource({ ...login, query, watermarkColumn: 'w' }), sink, { once: true });
    }
    expect(await db.rows(`SELECT id FROM ${to} ORDER BY id`)).toEqual([['0'], ['1']]);
  });

  it.each([
    ['UPSERT', '4'],
    ['INSERT_IGNORE', '1'],
  ])('applies in order the keys that only the collation makes equal, in %s', async (writeMode, kept) => {
    const table = `cased_${writeMode}`;
    await db.query(`CREATE TABLE ${table} (k nvarchar(9) COLLATE Latin1_General_CI_AS PRIMARY KEY, v int)`);
    const records = ['ab', 'c', 'AB', 'Ab'].map((k, index) => ({ k, v: index + 1 }));
    await write(table, { writeMode, upsertKeyColumns: 'k' }, records);
    expect(await db.rows(`SELECT k, v FROM ${table} ORDER BY k`)).toEqual([
      ['ab', kept],
      ['c', '2'],
    ]);
  });

  it.each([
    ['UPSERT', ['a', 'a ', 'b']],
    ['INSERT_IGNORE', ['a', 'a ', 'b']],
    ['UPSERT', ['AQ==', 'AQA=', 'Ag=='].map((text) => Buffer.from(text, 'base64'))],
  ])('does not merge keys that differ only in padding, in %s of %j', async (writeMode, keys) => {
    const table = `padded_${writeMode}_${typeof keys[0]}`;
    const options = { writeMode, upsertKeyColumns: 'k', createTable: true, onRowError: 'REJECT_ROW' };
    const result = await write(
      table,
      options,
      keys.map((k, v) => ({ k, v: `${v}` })),
    );
    const stored = (await db.rows(`SELECT v FROM ${table} ORDER BY v`)).flat();
    expect([stored, result.rejected]).toEqual([['0', '2'], 1]);
  });

  it('copies the offset of a datetimeoffset, and gives records its instant', async () => {
    await db.query('CREATE TABLE zoned (id int, v datetimeoffset(1))');
    await write('zoned', {}, [
      { id: 1, v: '2026-01-01T00:30:00.5+05:45' },
      { id: 2, v: '2026-01-01T00:00:00Z' },
    ]);
    const source = jdbcSource({ ...login, query: 'SELECT * FROM zoned ORDER BY id' });
    await pipe(source, jdbcSink({ ...login, tableName: 'zoned_copy', createTable: true }));
    const offsets = await db.rows('SELECT RIGHT(CAST(v AS varchar(40)), 6) AS o FROM zoned_copy ORDER BY id');
    expect(offsets).toEqual([['+05:45'], ['+00:00']]);
    const instants = [];
    for await (const { v } of source) instants.push(v);
    expect(instants).toEqual(['2025-12-31T18:45:00.5Z', '2026-01-01T00:00:00Z']);
  });

  it('writes XML that declares an encoding', async () => {
    await db.query('CREATE TABLE documents (v xml)');
    await write('documents', {}, [{ v: '<?xml version="1.0" encoding="UTF-8"?><a>é語</a>' }]);
    expect(await readAll(await connect(db), 'SELECT v FROM documents')).toEqual([['<a>é語</a>']]);
  });

  it('reads each value of a sql_variant as its own type', async () => {
    const values = [
      ['CAST(1 AS bit)', true],
      ['CAST(9007199254740993 AS bigint)', 9007199254740993n],
      ['CAST(0.12345678901234567891 AS decimal(38,20))', new LosslessNumber('0.12345678901234567891')],
      ['CAST(-0.0001 AS money)', new LosslessNumber('-0.0001')],
      ['CAST(0.30000000000000004 AS float)', 0.1 + 0.2],
      ['CAST(0.5 AS real)', 0.5],
      ['CAST(0x00ff AS varbinary(2))', Buffer.from([0, 255])],
      ["CAST('2026-01-02' AS date)", '2026-01-02'],
      ["CAST('2026-01-02T03:04:05.997' AS datetime)", '2026-01-02T03:04:05.997'],
      ["CAST('2026-01-02 03:04:05.123456 +02:00' AS datetimeoffset)", '2026-01-02T01:04:05.123456Z'],
      ["CAST(N'1:語' AS nvarchar(9))", '1:語'],
      ['NULL', null],
    ];
    await db.query('CREATE TABLE variants (id int, v sql_variant)');
    for (const [id, [sql]] of values.entries()) await db.query(`INSERT INTO variants VALUES (${id}, ${sql})`);
    const rows = await readAll(await connect(db), 'SELECT v FROM variants ORDER BY id');
    expect(rows).toEqual(values.map(([, cell]) => [cell]));
  });

  it('gives a sql_variant the type of each value', async () => {
    await db.query('CREATE TABLE typed (id int, v sql_variant)');
    const values = [true, 5, new LosslessNumber('1.50'), 0.1, 'a:5', null];
    if (!isBabelfish) values.push(Buffer.from([1, 0]));
    await write(
      'typed',
      {},
      values.map((v, id) => ({ id, v })),
    );
    const rows = await readAll(await connect(db), 'SELECT v FROM typed ORDER BY id');
    expect(rows).toEqual(values.map((cell) => [cell]));
  });

  it.skipIf(isBabelfish)('reads and writes the meaning of its CLR types', async () => {
    await db.query(
      'CREATE TABLE places (node hierarchyid, place geography); CREATE TABLE texts (node nvarchar(99), place nvarchar(99))',
    );
    await write('places', {}, [{ node: '/1/-2.18/', place: { type: 'Point', coordinates: [139.5, 35.5] } }]);
    expect(await db.rows('SELECT node.ToString() AS n, place.Lat AS y FROM places')).toEqual([
      ['/1/-2.18/', '35.5'],
    ]);
    await pipe(
      jdbcSource({ ...login, query: 'SELECT * FROM places' }),
      jdbcSink({ ...login, tableName: 'texts' }),
    );
    expect(await db.rows('SELECT * FROM texts')).toEqual([['/1/-2.18/', 'SRID=4326;POINT(139.5 35.5)']]);
  });

  it('keeps the good rows when a bad one ends the transaction', async () => {
    await db.query('CREATE TABLE doomed (id int, at smalldatetime)');
    const records = ['2020', '2021', '2090', '2022'].map((year, id) => ({ id, at: `${year}-01-01` }));
    expect(await write('doomed', { onRowError: 'REJECT_ROW' }, records)).toMatchObject({
      written: 3,
      rejected: 1,
    });
    expect((await db.rows('SELECT id FROM doomed ORDER BY id')).flat()).toEqual(['0', '1', '3']);
  });

  it('refuses to give a row that exists another identity', async () => {
    await db.query(
      'CREATE TABLE numbered (id int IDENTITY, k int PRIMARY KEY); INSERT INTO numbered (k) VALUES (1)',
    );
    const options = { writeMode: 'UPSERT', upsertKeyColumns: 'k', keepIdentity: true };
    await write('numbered', options, [{ id: 1, k: 1 }]);
    await expect(write('numbered', options, [{ id: 9, k: 1 }])).rejects.toThrow(/IDENTITY/);
  });

  it('writes as a login with no rights but on the table', async () => {
    await db.query('CREATE TABLE granted (k int PRIMARY KEY, v int)');
    const credentials = await db.createUser({ grants: ['SELECT, INSERT, UPDATE ON granted'] });
    for (const v of [1, 2])
      await write('granted', { credentials, writeMode: 'UPSERT', upsertKeyColumns: 'k' }, [{ k: 1, v }]);
    expect(await db.rows('SELECT k, v FROM granted')).toEqual([['1', '2']]);
  });

  it.skipIf(isBabelfish)('moves a sequence past the ids that were kept', async () => {
    await db.query('CREATE SEQUENCE numbers AS int START WITH 1');
    await db.query('CREATE TABLE drawn (id int PRIMARY KEY DEFAULT (NEXT VALUE FOR numbers), v int)');
    await write('drawn', { keepIdentity: true }, [{ id: 7, v: 1 }]);
    await write('drawn', {}, [{ v: 2 }]);
    expect((await db.rows('SELECT id FROM drawn ORDER BY id')).flat()).toEqual(['7', '8']);
  });

  it.skipIf(isBabelfish).each([
    ['id', 'SELECT alone', /already written/],
    ['id', 'VIEW SERVER STATE', /writing to the table/],
    ['version', 'SELECT alone', /MIN_ACTIVE_ROWVERSION/],
  ])('fences %s with %s', async (name, rights, guarantee) => {
    const from = `fenced_${name}_${rights.length}`;
    await db.query(`CREATE TABLE ${from} (id int IDENTITY PRIMARY KEY, version rowversion)`);
    const credentials =
      rights === 'SELECT alone' ? await db.createUser({ grants: [`SELECT ON ${from}`] }) : db.credentials;
    const session = await connect({ ...login, credentials });
    const query = `SELECT ${name} FROM ${from}`;
    const [watermark] = await session.describe(query);
    const table = await session.table(watermark.origin.table);
    const fence = await session.run((connection) =>
      session.dialect.fence(connection, { watermark, table, query }),
    );
    expect(fence.guarantee).toMatch(guarantee);

    const writer = await db.connect();
    await writer.query(`BEGIN TRANSACTION; INSERT INTO ${from} DEFAULT VALUES`);
    const barrier = await fence.raise(query);
    expect(await barrier.blockers()).toHaveLength(1);
    await writer.query('COMMIT');
    expect(await barrier.blockers()).toEqual([]);
  });
});
