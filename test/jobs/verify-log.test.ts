import { setTimeout as sleep } from 'node:timers/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { verify, verifyFlows } from '@rowline/verify';
import { expect, onTestFinished, test } from 'vitest';
import { login, onLoggingServer, pair } from '../../packages/cdcsource/test/support';

const SCHEMA = `CREATE TABLE accounts (id int PRIMARY KEY, balance int);
  CREATE TABLE entries (account int, amount int);
  ALTER TABLE entries REPLICA IDENTITY FULL;
  INSERT INTO accounts SELECT n, 0 FROM generate_series(1, 200) n;
  INSERT INTO entries VALUES (0, 0)`;

const counts = ({ tables }) => tables.map(({ missing, extra, changed }) => [missing, extra, changed]);

onLoggingServer('postgres', (home) => {
  async function copied(options) {
    const job = await pair(home, SCHEMA, options);
    await job.catchUp();
    const ends = { from: login(job.source), to: login(job.target), logger: job.options.log };
    return { ...job, verify: (more) => verify({ ...ends, ...more }) };
  }

  test('verify finds and repairs damage while the log is followed, and nothing else', async () => {
    const { source, target, follow, verify, untilEqual } = await copied({ to: 'mariadb' });
    await target.query(`UPDATE accounts SET balance = -1 WHERE id = 200; DELETE FROM accounts WHERE id = 199;
      INSERT INTO entries VALUES (-1, -1)`);
    const { job } = follow();
    const writer = await source.connect();
    let isWriting = true;
    const writing = (async () => {
      for (let n = 1; isWriting; n++) {
        await writer.query(`UPDATE accounts SET balance = balance + 1 WHERE id IN (1, ${(n % 100) + 2});
          INSERT INTO accounts VALUES (${1000 + n}, 0); DELETE FROM accounts WHERE id = ${997 + n};
          INSERT INTO entries VALUES (${n}, 1)`);
        await sleep(5);
      }
    })();
    const stopWriting = () => {
      isWriting = false;
      return writing;
    };
    onTestFinished(stopWriting);
    const report = await verify({ repair: true, settleMs: 4000 });
    expect(report.tables.map(({ status, repair }) => [status, ...Object.values(repair)])).toEqual([
      ['equal', 1, 1, 0],
      ['equal', 0, 0, 1],
    ]);
    await stopWriting();
    await untilEqual('accounts', 'entries');
    expect(job.progress().flows[0].error).toBeUndefined();
  });

  test('verify says that a stopped job is behind, and does not write what it would repeat', async () => {
    const { write, verify, logged, catchUp, expectEqual } = await copied();
    await write('INSERT INTO entries VALUES (1, 1)');
    const report = await verify({ repair: true, settleMs: 100 });
    expect([counts(report)[1], report.tables[1].refusal]).toEqual([
      [1, 0, 0],
      expect.stringContaining('behind'),
    ]);
    expect(logged).toContainEqual(expect.stringContaining('may yet deliver'));
    await catchUp();
    await expectEqual('entries');
  });

  test('verify passes over rows that are marked as deleted', async () => {
    const sink = { deletedColumn: 'deleted_at' };
    const { source, target, write, catchUp } = await copied({ sink });
    await write('DELETE FROM accounts WHERE id < 3');
    await catchUp();
    await target.query('UPDATE accounts SET deleted_at = now() WHERE id = 3');
    const flow = { source: login(source), sink: jdbcSink({ ...login(target), ...sink }) };
    const report = await verifyFlows([flow], { repair: true, settleMs: 0 });
    expect(counts(report)).toEqual([
      [1, 0, 0],
      [0, 0, 0],
    ]);
    expect(await target.rows('SELECT count(*) FROM accounts')).toEqual([['200']]);
  });
});
