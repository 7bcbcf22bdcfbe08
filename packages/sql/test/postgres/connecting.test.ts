import { warningsOnly } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { openDatabase } from '@rowline/sql';
import {
  canStartServers,
  createTestDatabase,
  hasServer,
  startPgBouncer,
  startProxy,
} from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const context = { log: warningsOnly, signal: new AbortController().signal };

describe.skipIf(!hasServer('postgres'))('connecting to PostgreSQL', () => {
  let db;
  beforeAll(async () => {
    db = await createTestDatabase('postgres');
  });
  afterAll(() => db.drop());

  const url = (properties, host = `${db.host}:${db.port}`) =>
    `jdbc:postgresql://${host}/${db.database}?${properties}`;
  const connect = async (jdbcUrl, more = {}) =>
    (await openDatabase({ jdbcUrl, credentials: db.credentials, ...more })).connect(context);
  async function usesTls(jdbcUrl) {
    const session = await connect(jdbcUrl);
    const { rows } = await session.query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()');
    await session.close();
    return rows[0][0] === 't';
  }

  test('each sslmode means what it does in the JDBC driver', async ({ skip }) => {
    if (!db.caFile) skip('the server has no known certificate');
    expect(await usesTls(url(''))).toBe(true);
    expect(await usesTls(url('sslmode=disable'))).toBe(false);
    expect(await usesTls(url('sslmode=allow'))).toBe(false);
    expect(await usesTls(url('sslmode=require'))).toBe(true);
    expect(await usesTls(url('channelBinding=require'))).toBe(true);
    await expect(usesTls(url('channelBinding=require&sslmode=disable'))).rejects.toThrow(/channel binding/);
    expect(await usesTls(url(`ssl=true&sslrootcert=${db.caFile}`))).toBe(true);
    await expect(usesTls(url('ssl=true&sslrootcert=system'))).rejects.toThrow(/certificate/);

    const otherName = await startProxy(db, { host: '127.0.0.2' });
    const host = `127.0.0.2:${otherName.port}`;
    expect(await usesTls(url(`sslmode=verify-ca&sslrootcert=${db.caFile}`, host))).toBe(true);
    await expect(usesTls(url(`sslmode=verify-full&sslrootcert=${db.caFile}`, host))).rejects.toThrow(
      /does not match/,
    );
    await otherName.close();
  });

  test('a host list passes over a host that is down', async () => {
    const down = await startProxy(db);
    await down.close();
    const session = await connect(
      url('targetServerType=primary', `127.0.0.1:${down.port},${db.host}:${db.port}`),
    );
    expect((await session.query('SELECT 1')).rows).toEqual([['1']]);
    await session.close();
    await expect(connect(url('targetServerType=secondary'))).rejects.toThrow(/no host .* secondary/);
  });

  test('a wrong password is fatal, and appears nowhere', async () => {
    const credentials = { username: 'hunter2', password: 'hunter2' };
    const error = await connect(db.jdbcUrl, { credentials }).catch((thrown) => thrown);
    expect(error).toMatchObject({
      kind: 'fatal',
      message: expect.stringMatching(/password authentication failed/),
    });
    expect(JSON.stringify([error, error.stack, error.cause])).not.toContain('hunter2');
  });

  test('a statement timeout does not end a read', async () => {
    const source = jdbcSource({
      jdbcUrl: url('options=-c+statement_timeout=200'),
      credentials: db.credentials,
      query: 'SELECT 1 AS n FROM pg_sleep(0.4)',
    });
    const records = [];
    for await (const record of source) records.push(record);
    expect(records).toEqual([{ n: 1 }]);
  });

  test('a slow query is left alone, and a silent peer is noticed', async () => {
    const proxy = await startProxy(db);
    const session = await connect(url('connectTimeout=1', `${proxy.host}:${proxy.port}`), { silenceMs: 200 });
    await session.query('SELECT pg_sleep(1)');
    proxy.silence();
    await expect(session.query('SELECT 1')).rejects.toThrow(/stopped answering/);
    await proxy.close();
  });

  test.skipIf(!canStartServers())('streams and upserts through PgBouncer in transaction mode', async () => {
    await db.query(`CREATE TABLE src AS SELECT i AS id, make_interval(days => i) AS span FROM generate_series(1, 3000) i;
      CREATE TABLE copied (id int, span interval); CREATE TABLE merged (id int PRIMARY KEY, span interval)`);
    const pooler = await startPgBouncer(db);
    const via = { jdbcUrl: db.jdbcUrlVia(pooler), credentials: db.credentials };
    try {
      for (const [tableName, writeMode] of [
        ['copied', 'INSERT'],
        ['merged', 'UPSERT'],
      ]) {
        const source = jdbcSource({
          ...via,
          query: 'SELECT * FROM src WHERE id > :watermark',
          watermarkColumn: 'id',
        });
        await pipe(source, jdbcSink({ ...via, tableName, writeMode, batchSize: 500 }), { once: true });
        expect(await db.rows(`SELECT count(*) FROM ${tableName} NATURAL JOIN src`)).toEqual([['3000']]);
      }
    } finally {
      await pooler.stop();
    }
  });

  test.skipIf(!canStartServers()).for(['REJECT_ROW', 'STOP'])(
    "gives PgBouncer's connection back after bad rows under %s",
    async (onRowError) => {
      const tableName = onRowError.toLowerCase();
      await db.query(`CREATE TABLE ${tableName} (id int CHECK (id % 100 <> 1), pad text)`);
      const pooler = await startPgBouncer(db, { settings: { default_pool_size: 1, query_wait_timeout: 3 } });
      onTestFinished(() => pooler.stop());
      const via = { jdbcUrl: db.jdbcUrlVia(pooler), credentials: db.credentials };
      const sink = jdbcSink({ ...via, tableName, onRowError });
      onTestFinished(() => sink.close());
      // So wide that rows are still on their way when the server refuses the second.
      const records = Array.from({ length: 300 }, (_, id) => ({ id, pad: 'x'.repeat(2000) }));
      for (let round = 0; round < 5; round++) {
        await expect(sink.write(records)).rejects.toMatchObject({ kind: 'row' });
        const other = await connect(via.jdbcUrl);
        expect((await other.query('SELECT 1')).rows).toEqual([['1']]);
      }
    },
  );
});
