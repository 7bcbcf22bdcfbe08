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
