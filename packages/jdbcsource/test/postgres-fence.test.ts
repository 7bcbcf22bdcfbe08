import { canStartServers, createTestDatabase, startServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CROWD, crowdedTable, forgetWhatCanBe } from './crowd';

describe.skipIf(!canStartServers())('the fence beside two-phase commits and maintenance', () => {
  let server;
  let db;
  beforeAll(async () => {
    server = await startServer('postgres', { settings: { max_prepared_transactions: 4 } });
    db = await createTestDatabase(server);
  });
  afterAll(() => server.stop());

  test.each(['before', 'after'])('outlasts a transaction that is prepared %s it was noted', async (when) => {
    const { table, source, insert, crowd, slow } = await crowdedTable(db, 'at');
    const prepare = () => slow.query(`PREPARE TRANSACTION '${table}'`);
    await slow.query(`BEGIN; ${insert}`);
    await crowd();
    if (when === 'before') await prepare();
    await source.poll();
    await forgetWhatCanBe(source);
    if (when === 'after') await prepare();
    await forgetWhatCanBe(source);
    await db.query(`COMMIT PREPARED '${table}'`);
    expect(await source.ids()).toEqual([1]);
  });

  test('is not held back by a VACUUM of its table', async () => {
    const { table, source, crowd, slow } = await crowdedTable(db, 'at');
    await db.query(`INSERT INTO ${table} SELECT FROM generate_series(1, 100000); DELETE FROM ${table}`);
    await crowd();
    await slow.query('SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1');
    const vacuum = slow.query(`VACUUM ${table}`).catch((error) => error.message);
    const running = `FROM pg_stat_progress_vacuum WHERE relid = '${table}'::regclass`;
    await expect.poll(() => db.rows(`SELECT 1 ${running}`)).toHaveLength(1);
    await source.poll();
    await forgetWhatCanBe(source);
    expect(source.remembered()).toBeLessThan(CROWD);
    await db.query(`SELECT pg_cancel_backend(pid) ${running}`);
    expect(await vacuum).toMatch(/canceling statement/);
  });
});
