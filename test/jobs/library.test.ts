import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';

const ids = (count, from = 1) => Array.from({ length: count }, (_, at) => ({ id: from + at }));

async function* passOn(records) {
  for await (const record of records) yield record;
}

for (const kind of ['postgres', 'mariadb', 'mysql']) {
  describe.skipIf(!hasServer(kind))(`a program on ${kind}`, () => {
    const isPostgres = kind === 'postgres';
    let db;
    let tables = 0;
    const login = () => ({ jdbcUrl: db.jdbcUrl, credentials: db.credentials });
    const count = async (table) => Number((await db.rows(`SELECT count(*) FROM ${table}`))[0][0]);
    async function table(columns = 'id int PRIMARY KEY') {
      await db.query(`CREATE TABLE t${++tables} (${columns})`);
      return `t${tables}`;
    }
    const address = () => {
      const { host, port, database, credentials } = db;
      return { host, port, database, user: credentials.username, password: credentials.password };
    };
    /** With settings that would change what Rowline's own queries send and get. */
    async function connect() {
      const connection = isPostgres
        ? new pg.Client({ ...address(), query_timeout: 60_000, options: '-c IntervalStyle=sql_standard' })
        : await mysql.createConnection({ ...address(), namedPlaceholders: true, charset: 'latin1' });
      if (isPostgres) await connection.connect();
      onTestFinished(() => connection.end());
      return connection;
    }
    beforeAll(async () => {
      db = await createTestDatabase(kind);
    });
    afterAll(() => db.drop());

    describe('with its own connection', () => {
      test.each(['COMMIT', 'ROLLBACK'])('writes inside its transaction, which ends in %s', async (ending) => {
        const [connection, tableName] = [await connect(), await table()];
        const sink = jdbcSink({ connection, tableName });
        await connection.query('BEGIN');
        await connection.query(`INSERT INTO ${tableName} VALUES (0)`);
        expect(await sink.write(ids(3000))).toEqual({ written: 3000, rejected: 0 });
        await expect(sink.write([...ids(2500, 5000), { id: 7 }])).rejects.toThrow(/refused row 2501/);
        await expect(jdbcSink({ connection, tableName: 'absent' }).write(ids(1))).rejects.toThrow(
          /not exist/,
        );
        const lenient = jdbcSink({ connection, tableName, onRowError: 'REJECT_ROW', onReject() {} });
        const merging = jdbcSink({ connection, tableName, writeMode: 'UPSERT' });
        expect(await Promise.all([lenient.write(ids(2, 3000)), merging.write(ids(2, 3001))])).toEqual([
          { written: 1, rejected: 1 },
          { written: 2, rejected: 0 },
        ]);
        await sink.close();
        expect(await count(tableName)).toBe(0);
        await connection.query(ending);
        expect(await count(tableName)).toBe(ending === 'COMMIT' ? 3003 : 0);
      });

      test.each([true, false])('changes no value and no setting, in a transaction: %s', async (inside) => {
        const connection = await connect();
        const tableName = await table(
          `id int, note text, at ${isPostgres ? 'timestamptz' : 'timestamp NULL'}`,
        );
        if (!isPostgres)
          await connection.query("SET sql_mode = 'NO_BACKSLASH_ESCAPES', time_zone = '+05:00'");
        const settings = async () => {
          if (isPostgres) return (await connection.query('SELECT name, setting FROM pg_settings')).rows;
          const [rows] = await connection.query('SHOW SESSION VARIABLES');
          return rows.filter((row) => !/timestamp|rand_seed|gtid|statement_id/.test(row.Variable_name));
        };
        if (inside) await connection.query('BEGIN');
        const before = await settings();
        const record = { note: "größe 表 😀 \\ ' ? :name", at: '2026-07-23T14:02:11Z' };
        const sink = jdbcSink({ connection, tableName });
        for (const rows of [1, 100]) await sink.write(ids(rows).map((id) => ({ ...id, ...record })));
        expect(await settings()).toEqual(before);
        expect((connection.connection ?? connection).listenerCount('error')).toBeLessThan(3);
        if (inside) await connection.query('COMMIT');
        const stored = [];
        for await (const row of jdbcSource({
          ...login(),
          query: `SELECT DISTINCT note, at FROM ${tableName}`,
        }))
          stored.push(row);
        expect(stored).toEqual([record]);
      });

      test('never commits the transaction to make a table', async () => {
        const [connection, tableName] = [await connect(), await table()];
        await connection.query('BEGIN');
        await connection.query(`INSERT INTO ${tableName} VALUES (0)`);
        const writing = jdbcSink({ connection, tableName: 'made', createTable: true }).write(ids(1));
        if (isPostgres) await writing;
        else await expect(writing).rejects.toThrow(/would commit your transaction/);
        await connection.query('ROLLBACK');
        expect(await count(tableName)).toBe(0);
      });

      test('is told if it gives a pool', () => {
        const pool = isPostgres ? new pg.Pool(address()) : mysql.createPool(address());
        onTestFinished(() => pool.end());
        expect(() => jdbcSink({ connection: pool, tableName: 't' })).toThrow(/is a pool/);
      });
    });

    if (kind === 'mysql') return;

    test('replaces the rows at each call or pipeline with OVERWRITE, and keeps them if that fails', async () => {
      const tableName = await table();
      await using sink = jdbcSink({ ...login(), tableName, writeMode: 'OVERWRITE' });
      await Promise.all([sink.write(ids(5)), sink.write(ids(3))]);
      async function* failing() {
        yield ids(2000);
        throw new Error('cut short');
      }
      await expect(pipeline(failing, sink)).rejects.toThrow('cut short');
      expect(await count(tableName)).toBe(3);
      expect(await pipeline(ids(2500), sink)).toEqual({ written: 2500, rejected: 0 });
      await sink.write([]);
      expect(await count(tableName)).toBe(0);
    });

    test('is not kept alive by an idle sink, which `await using` closes', async () => {
      const sockets = () =>
        process.getActiveResourcesInfo().filter((name) => name === 'TCPSocketWrap').length;
      const sink = jdbcSink({ ...login(), tableName: await table() });
      const before = sockets();
      {
        await using scoped = sink;
        for (const id of [1, 2]) await scoped.write([{ id }]);
        expect(sockets()).toBeLessThanOrEqual(before);
      }
      await expect(sink.write(ids(1))).rejects.toMatchObject({ code: 'SINK_CLOSED' });
    });

    test('sends a large call in pieces, and it is still all or nothing', async () => {
      const tableName = await table('id int CHECK (id <> 24000)');
      await using sink = jdbcSink({ ...login(), tableName });
      await expect(sink.write([...ids(23_000), { id: 'x' }])).rejects.toThrow(/refused row 23001/);
      await expect(sink.write(ids(25_000))).rejects.toThrow(/refused row 24000/);
      expect(await sink.write(ids(23_000))).toEqual({ written: 23_000, rejected: 0 });
      expect(await count(tableName)).toBe(23_000);
    });

    describe.each([
      ['straight', []],
      ['through generators', [passOn, passOn]],
    ])('following a table %s into a sink', (_, stages) => {
      /** A source that has one row and then waits, and a way to know that its read has ended. */
      async function follow() {
        const name = await table();
        await db.query(`INSERT INTO ${name} VALUES (1)`);
        const query = `SELECT id FROM ${name} WHERE id > :watermark ORDER BY id`;
        const source = jdbcSource({ ...login(), query, watermarkColumn: 'id', pollIntervalMs: 20 });
        const { plan } = source;
        const closed = vi.fn();
        source.plan = async (...given) => {
          const made = await plan(...given);
          return { ...made, close: async () => closed(await made.close?.()) };
        };
        return { source, untilClosed: () => vi.waitUntil(() => closed.mock.calls.length > 0, 20_000) };
      }

      test('stops at its signal', async () => {
        const [{ source, untilClosed }, tableName] = [await follow(), await table()];
        const stop = new AbortController();
        const piping = pipeline(source, ...stages, jdbcSink({ ...login(), tableName }), {
          signal: stop.signal,
        });
        await vi.waitUntil(async () => (await count(tableName)) === 1, 20_000);
        stop.abort();
        await expect(piping).rejects.toMatchObject({ name: 'AbortError' });
        await untilClosed();
      });

      test('closes the source when the sink fails', async () => {
        const [{ source, untilClosed }, tableName] = [await follow(), await table('id int CHECK (id > 1)')];
        await expect(pipeline(source, ...stages, jdbcSink({ ...login(), tableName }))).rejects.toThrow(
          /refused/,
        );
        await untilClosed();
      });
    });

    test('has a silent stream destroyed when the sink fails', async () => {
      const stream = new PassThrough({ objectMode: true });
      stream.write({ id: 'x' });
      await expect(pipeline(stream, jdbcSink({ ...login(), tableName: await table() }))).rejects.toThrow(
        /refused/,
      );
      expect(stream.destroyed).toBe(true);
    });

    test('keeps the types of columns through generators that copy, change and gather records', async () => {
      const from = await table('id int, big bigint, price decimal(9,2), day date, doc json, n int');
      await db.query(
        `INSERT INTO ${from} VALUES (1, 2, 1.50, '2026-07-23', '"5"', 1), (2, 3, 2, NULL, '[1]', 2)`,
      );
      const source = jdbcSource({ ...login(), query: `SELECT * FROM ${from}` });
      async function* copying(records) {
        for await (const record of records) yield { ...record, n: record.n + 0.5 };
      }
      async function* gathering(records) {
        const all = [];
        for await (const record of records) all.push(Object.assign(record, { n: record.n + 0.5 }));
        yield all;
      }
      const shapeOf = async (name) => [
        await db.rows(`SELECT column_name, data_type FROM information_schema.columns
          WHERE table_name = '${name}' AND column_name <> 'n' AND ${isPostgres ? 'true' : 'table_schema = DATABASE()'} ORDER BY 1`),
        await db.rows(`SELECT id, big, price, day, doc FROM ${name} ORDER BY id`),
      ];
      for (const stage of [copying, gathering]) {
        await pipeline(source, stage, jdbcSink({ ...login(), tableName: stage.name, createTable: true }));
        expect(await shapeOf(stage.name)).toEqual(await shapeOf(from));
        expect((await db.rows(`SELECT n FROM ${stage.name} ORDER BY id`)).flat().map(Number)).toEqual([
          1.5, 2.5,
        ]);
      }
    });
  });
}
