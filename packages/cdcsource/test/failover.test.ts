import { canStartServers, hasServer, startReplicatedServers } from '@rowline/testkit/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { postgresClient } from '../../testkit/src/servers/clients/postgres';
import { pair } from './support';

const ITEMS = 'CREATE TABLE items (id int PRIMARY KEY);\nINSERT INTO items VALUES (1)';

test.runIf(canStartServers() && hasServer('postgres'))(
  'a promoted standby is followed only if it has the slot, and all that the target has',
  { timeout: 180_000 },
  async ({ skip }) => {
    const { primary, replica, replicated, stop } = await startReplicatedServers('postgres');
    onTestFinished(stop);
    for (const server of [primary, replica]) await server.restart({ settings: { wal_level: 'logical' } });
    const { source: admin } = await pair({ server: primary }, '');
    if (Number((await admin.rows('SHOW server_version_num'))[0]) < 170_000) skip('slots fail over from 17');
    const [kept, ahead, late] = await Promise.all([0, 1, 2].map(() => pair({ server: primary }, ITEMS)));
    await Promise.all([kept.catchUp(), ahead.catchUp()]);
    await replicated();

    const standby = await postgresClient.connect({ ...replica, database: kept.source.database });
    const [{ primary_conninfo: link }] = await standby.query('SHOW primary_conninfo');
    await standby.query(`ALTER SYSTEM SET primary_conninfo = $$${link} dbname=postgres$$`);
    await standby.query('ALTER SYSTEM SET sync_replication_slots = on');
    await standby.query('SELECT pg_reload_conf()');
    await vi.waitFor(async () => {
      // A slot is kept on the standby only once it has passed what the standby has already let go.
      await admin.query('SELECT txid_current(), pg_log_standby_snapshot()');
      await Promise.all([kept.catchUp(), ahead.catchUp()]);
      await replicated();
      expect(await standby.query('SELECT 1 FROM pg_replication_slots WHERE NOT temporary')).toHaveLength(2);
    }, 90_000);
    await kept.write('INSERT INTO items VALUES (2)');
    await replicated();
    await standby.query('SELECT pg_promote()');
    await standby.query('INSERT INTO items VALUES (3)');
    await ahead.write('INSERT INTO items VALUES (4)');
    await Promise.all([ahead.catchUp(), late.catchUp()]);

    const afterFailover = ({ source, catchUp }) => catchUp({ jdbcUrl: source.jdbcUrlVia(replica) });
    await afterFailover(kept);
    expect(await kept.target.rows('SELECT id FROM items ORDER BY id')).toEqual([['1'], ['2'], ['3']]);
    await expect(afterFailover(ahead)).rejects.toThrow(/lacks changes that the target has/);
    await expect(afterFailover(late)).rejects.toThrow(/left behind by a failover/);
  },
);
