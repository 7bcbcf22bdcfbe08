import {
  canStartServers,
  createTestDatabase,
  hasServer,
  runInRoot,
  startPgBouncer,
  startProxy,
  startServer,
} from '@rowline/testkit/servers';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';

async function database(on) {
  const db = await createTestDatabase(on);
  onTestFinished(() => db.drop());
  return db;
}

async function clientVia(listener, db) {
  const { username: user, password } = db.credentials;
  const client = new pg.Client({
    host: listener.host,
    port: listener.port,
    database: db.database,
    user,
    password,
  });
  client.on('error', () => {});
  await client.connect();
  return client;
}

for (const kind of ['postgres', 'mariadb'] as const) {
  it.skipIf(!hasServer(kind))(`${kind}: a test database has text results, sessions and users`, async () => {
    const db = await database(kind);
    expect(await db.query('CREATE TABLE t (n bigint, s text)')).toEqual([]);
    expect(await db.query('INSERT INTO t VALUES (9007199254740993, NULL); SELECT * FROM t')).toEqual([
      { n: '9007199254740993', s: null },
    ]);
    const reader = await db.connect(await db.createUser({ grants: ['SELECT ON t'], password: "it's\\" }));
    expect(await reader.query('SELECT count(*) AS n FROM t')).toEqual([{ n: '1' }]);
    await expect(reader.query('DELETE FROM t')).rejects.toThrow(/denied/);
    await (await db.connect()).query('BEGIN; DELETE FROM t');
    expect(await db.rows('SELECT count(*) FROM t')).toEqual([['1']]);
  });
}

describe.skipIf(!canStartServers())('private servers', () => {
  it.each(['postgres', 'mariadb'] as const)('%s keeps committed rows through a crash', async (kind) => {
    const server = await startServer(kind, { settings: { max_connections: 33 } });
    onTestFinished(() => server.stop());
    const db = await createTestDatabase(server);
    await db.query('CREATE TABLE t (n int); INSERT INTO t VALUES (1)');
    await server.crash();
    await expect(db.query('SELECT 1')).rejects.toThrow();
    await server.restart();
    const setting = kind === 'postgres' ? "current_setting('max_connections')" : '@@max_connections';
    expect(await db.rows(`SELECT n, ${setting} FROM t`)).toEqual([['1', '33']]);
  });

  it('names the releases that it has', async () => {
    await expect(startServer('postgres', { release: '9' })).rejects.toThrow('there is 13, 15, 17, 18');
  });

  it.skipIf(!hasServer('postgres'))('PgBouncer lets two clients share one session', async () => {
    const db = await database('postgres');
    const pooler = await startPgBouncer(db, { settings: { default_pool_size: 1 } });
    onTestFinished(() => pooler.stop());
    const clients = [await clientVia(pooler, db), await clientVia(pooler, db)];
    const [first, second] = await Promise.all(
      clients.map((client) => client.query('SELECT pg_backend_pid()')),
    );
    expect(first.rows).toEqual(second.rows);
  });

  it('runs a program of the root', async () => {
    expect(await runInRoot('sh', ['-c', 'cat; exit 3'], { input: 'é' })).toEqual({
      code: 3,
      stdout: 'é',
      stderr: '',
    });
  });
});

describe.skipIf(!hasServer('postgres'))('the proxy', () => {
  async function proxied() {
    const db = await database('postgres');
    const proxy = await startProxy(db);
    onTestFinished(() => proxy.close());
    return { db, proxy, client: await clientVia(proxy, db) };
  }

  it('lets a COMMIT through and drops its reply', async () => {
    const { db, proxy, client } = await proxied();
    const cut = proxy.cutAfterCommit({ skip: 1 });
    await client.query('BEGIN; CREATE TABLE t (n int); COMMIT');
    await client.query('BEGIN ISOLATION LEVEL READ COMMITTED; INSERT INTO t VALUES (1)');
    await expect(client.query('COMMIT')).rejects.toThrow(/terminated|ECONNRESET/);
    await cut;
    expect(await db.rows('SELECT n FROM t')).toEqual([['1']]);
  });

  it('holds traffic while silent, and cuts connections', async () => {
    const { db, proxy, client } = await proxied();
    proxy.silence();
    const created = client.query('CREATE TABLE t (n int)');
    expect(await db.rows("SELECT to_regclass('t') FROM pg_sleep(0.1)")).toEqual([[null]]);
    proxy.resume();
    await created;
    proxy.cut();
    await expect(client.query('SELECT 1')).rejects.toThrow();
  });

  it('delays and throttles without changing the bytes', async () => {
    const { proxy, client } = await proxied();
    proxy.delay(25);
    proxy.throttle(50e6);
    const start = performance.now();
    const { rows } = await client.query("SELECT repeat('x', 10000000) AS s");
    expect(rows[0].s === 'x'.repeat(10e6)).toBe(true);
    expect(performance.now() - start).toBeGreaterThan(240);
  });
});
