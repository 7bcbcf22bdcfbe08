import { setTimeout as sleep } from 'node:timers/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe, startJob } from '@rowline/runner';
import { expect, onTestFinished, test, vi } from 'vitest';
import { between, brief, login, series, silent } from './support';

between(
  [
    ['postgres', 'postgres'],
    ['postgres', 'mariadb'],
  ],
  (ends) => {
    const { to, both } = ends;

    test('reports no row in flight while a job runs, and repairs beside it', async () => {
      await both('CREATE TABLE busy (id int PRIMARY KEY, version bigint, n int)');
      await ends.source.query(`CREATE SEQUENCE versions;
      INSERT INTO busy SELECT seq, nextval('versions'), 0 FROM ${series('postgres', 300)}`);
      const query = 'SELECT * FROM busy WHERE version > :watermark ORDER BY version';
      const source = jdbcSource({
        ...login(ends.source),
        query,
        watermarkColumn: 'version',
        pollIntervalMs: 150,
      });
      const sink = jdbcSink({ ...login(ends.target), tableName: 'busy', writeMode: 'UPSERT' });
      const stop = new AbortController();
      const graph = [
        { id: 'read', node: source, outputs: ['write'] },
        { id: 'write', node: sink },
      ];
      const job = startJob(graph, { signal: stop.signal, log: silent });
      await vi.waitUntil(() => job.progress().written === 300, { timeout: 30_000 });

      const writer = await ends.source.connect();
      let isWriting = true;
      const writing = (async () => {
        // Row 1 changes all the time, and so differs at every look.
        for (let at = 0; isWriting; at++) {
          await writer.query(`UPDATE busy SET n = n + 1, version = nextval('versions') WHERE id IN (1, ${(at % 200) + 2});
          INSERT INTO busy VALUES (${1000 + at}, nextval('versions'), 0)`);
          await sleep(5);
        }
      })();
      const stopWriting = () => {
        isWriting = false;
        return writing;
      };
      onTestFinished(() =>
        stopWriting()
          .then(() => stop.abort())
          .then(() => job.result),
      );

      // It finds the job by its checkpoint, and need not wait once every row has come right.
      const calm = await vi.waitUntil(
        async () => {
          const table = await ends.table('busy');
          return (table.inFlight > 0 || table.status !== 'equal') && table;
        },
        { timeout: 30_000 },
      );
      expect(calm).toMatchObject({ status: 'equal', differences: [] });

      await ends.target.query('UPDATE busy SET n = -1 WHERE id = 250');
      await ends.target.query('DELETE FROM busy WHERE id = 251');
      await ends.target.query('INSERT INTO busy VALUES (-5, 0, 0)');
      const repaired = await ends.table('busy', { repair: true, settleMs: 3000 });
      expect(repaired).toMatchObject({ status: 'equal', repair: { inserted: 1, updated: 1, deleted: 1 } });
      await stopWriting();
      const rows = (db) => db.rows('SELECT * FROM busy ORDER BY id');
      await vi.waitFor(async () => expect(await rows(ends.target)).toEqual(await rows(ends.source)), {
        timeout: 30_000,
      });
    });

    test('never writes an older value over a newer one', async () => {
      await both('CREATE TABLE raced (id int PRIMARY KEY, n int)');
      await ends.source.query('INSERT INTO raced VALUES (1, 1)');
      await ends.target.query('INSERT INTO raced VALUES (1, 0), (2, 0)');
      // A job's transaction, which delivers newer rows after the comparison has read the older ones.
      const job = await ends.target.connect();
      await job.query('BEGIN');
      await job.query('UPDATE raced SET n = 2');
      const repairing = ends.table('raced', { repair: true, settleMs: 0 });
      const waits =
        to === 'postgres'
          ? `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
          : `SELECT 1 FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND INFO LIKE 'DELETE%'`;
      await vi.waitUntil(async () => (await ends.target.rows(waits)).length > 0, { timeout: 30_000 });
      await ends.source.query('UPDATE raced SET n = 2; INSERT INTO raced VALUES (2, 2)');
      await job.query('COMMIT');
      // A stale write would be mended by the next round, and show in the counts.
      expect(await repairing).toMatchObject({
        status: 'equal',
        repair: { inserted: 0, updated: 1, deleted: 0 },
      });
    });

    test.for(['one', 'many'])(
      'leaves to a stopped job of %s the rows that it has yet to insert',
      async (name) => {
        await both(`CREATE TABLE ${name} (id int)`);
        await ends.source.query(`INSERT INTO ${name} VALUES (1), (2)`);
        const query = 'SELECT * FROM one WHERE id > :watermark ORDER BY id';
        const [read, write] = name === 'one' ? [{ query }, { tableName: name }] : [{ tables: name }, {}];
        const source = jdbcSource({ ...login(ends.source), ...read, watermarkColumn: 'id' });
        const catchUp = () =>
          pipe(source, jdbcSink({ ...login(ends.target), ...write }), { once: true, log: silent });
        onTestFinished(() => ends.target.query('DELETE FROM rowline_checkpoints'));
        await catchUp();
        await ends.source.query(`INSERT INTO ${name} VALUES (10)`);
        await ends.target.query(`DELETE FROM ${name} WHERE id = 1`);
        const table = await ends.table(name, { repair: true, settleMs: 0 });
        expect([brief(table), table.refusal]).toEqual([
          ['missing 10'],
          expect.stringContaining('run the job'),
        ]);
        await catchUp();
        expect(await ends.target.rows(`SELECT id FROM ${name} ORDER BY id`)).toEqual([['1'], ['2'], ['10']]);
      },
    );

    test('waits for rows of a table with no key, and still reports those that never come', async () => {
      await both('CREATE TABLE bag (n int)');
      await ends.source.query('INSERT INTO bag VALUES (1), (1), (2)');
      const logger = { ...silent, info: () => void ends.target.query('INSERT INTO bag VALUES (1), (9)') };
      const table = await ends.table('bag', { settleMs: 1500, logger });
      expect([brief(table), table.inFlight]).toEqual([['missing 1', 'missing 2'], 1]);
    });
  },
);
