import { canStartServers, createTestDatabase, startServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { blockedUntil, poller } from './support';

describe.skipIf(!canStartServers())('the fence beside two-phase commits and maintenance', () => {
  let server;
  let db;
  let tables = 0;
  beforeAll(async () => {
    server = await startServer('postgres', { settings: { max_prepared_transactions: 4 } });
    db = await createTestDatabase(server);
  });
  afterAll(() => server.stop());

  async function setUp(watermarkColumn) {
    const table = `t${++tables}`;
    await db.query(`CREATE TABLE ${table} (id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now())`);
    const credentials = await db.createUser({ grants: [`SELECT ON ${table}`] });
    const query = `SELECT * FROM ${table} WHERE ${watermarkColumn} > :watermark`;
    const source = poller(db, { credentials, query, watermarkColumn });
    return { table, source, insert: `INSERT INTO ${table} DEFAULT VALUES`, other: await db.connect() };
  }

  test.each([
    ['id', 'before'],
    ['id', 'during'],
    ['at', 'before'],
    ['at', 'during'],
  ])('watermark %s waits for a transaction prepared %s the poll', async (watermark, when) => {
    const { table, source, insert, other } = await setUp(watermark);
    const prepare = () => other.query(`PREPARE TRANSACTION '${table}'`);
    await other.query(`BEGIN; ${insert}`);
    await db.query(insert);
    if (when === 'before') await prepare();
    const release = async () => {
      if (when === 'during') await prepare();
      // Long enough for several looks at the locks.
      await db.query('SELECT pg_sleep(0.5)');
      await db.query(`COMMIT PREPARED '${table}'`);
    };
    expect(await blockedUntil(source, release)).toEqual([1, 2]);
    await other.close();
  });

  test.each(['id', 'at'])('watermark %s does not wait for a VACUUM of its table', async (watermark) => {
    const { table, source, other } = await setUp(watermark);
    await db.query(`INSERT INTO ${table} SELECT FROM generate_series(1, 100000)`);
    await db.query(`DELETE FROM ${table} WHERE id > 1`);
    await other.query('SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1');
    const vacuum = other.query(`VACUUM ${table}`).catch((error) => error.message);
    const running = `FROM pg_stat_progress_vacuum WHERE relid = '${table}'::regclass`;
    await expect.poll(() => db.rows(`SELECT 1 ${running}`)).toHaveLength(1);
    expect(await source.ids()).toEqual([1]);
    await db.query(`SELECT pg_cancel_backend(pid) ${running}`);
    expect(await vacuum).toMatch(/canceling statement/);
    await other.close();
  });
});
