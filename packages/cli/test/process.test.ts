import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, test } from 'vitest';
import { workspace } from './support/command';
import { dagMaker, following, jsonLines, series, stdin, stdout, suiteDatabase } from './support/dags';

const RUN = ['run', 'dag.yaml'];
const ECHO = { 'dag.yaml': { dag: [stdin('out'), stdout] } };

test('all of stdout reaches a reader that is slow to start', async () => {
  const input = jsonLines({ text: 'x'.repeat(100) }).repeat(5000);
  const job = workspace(ECHO).start(RUN, { input });
  job.child.stdout.pause();
  await delay(500);
  job.child.stdout.resume();
  await job.ended;
  expect([job.code, job.stdout === input]).toEqual([0, true]);
});

test('--log-level and --log-format choose what is said and how', async () => {
  const run = (...flags: string[]) => workspace(ECHO).run([...RUN, ...flags], { input: '{"a":1}\n' });
  expect((await run('--log-level', 'warn')).stderr).toBe('');
  expect((await run('--log-format', 'text')).stderr).toMatch(/^in -> out.*: 1 row written in .*s\n$/);
});

test('a signal interrupts a job that waits for input', async () => {
  const job = workspace(ECHO).start(RUN);
  job.child.stdin.write('{"a":1}\n');
  await job.until(({ records }) => records.length === 1);
  expect(await job.stop()).toMatchObject({
    code: 1,
    errors: [expect.stringMatching(/interrupted, with 1 row committed/)],
  });
});

describe.skipIf(!hasServer('postgres'))('with PostgreSQL', () => {
  const db = suiteDatabase('postgres');
  const dagOf = dagMaker(db);

  test('a reader that leaves, as `head` does, ends the job quietly', async () => {
    const job = workspace({ 'dag.yaml': dagOf([db.source('read', series(1, 1e9), 'out'), stdout]) }).start(
      RUN,
    );
    await once(job.child.stdout, 'data');
    job.child.stdout.destroy();
    expect(await job.ended).toMatchObject({ code: 0, stderr: '' });
  });

  test('metrics carry the tags, and are served on loopback', async () => {
    await db.query('CREATE TABLE watched AS SELECT generate_series(1, 7) AS id; CREATE TABLE seen (id int)');
    const nodes = [db.source('read', following('watched'), 'seen'), db.sink('seen')];
    const folder = workspace({ 'dag.yaml': dagOf(nodes, { metricTags: { team: 'sales', rack: 12 } }) });
    const job = folder.start([...RUN, '--metrics-port', '0']);
    const { port } = await job.until(({ logs }) => logs.find(({ event }) => event === 'metrics'));
    const get = (path: string) => fetch(`http://127.0.0.1:${port}${path}`);
    await expect
      .poll(async () => (await get('/metrics')).text(), { timeout: 30_000 })
      .toMatch(/^rowline_rows_written_total\{(?=.*team="sales")(?=.*rack="12").*\} 7$/m);
    expect((await get('/health')).status).toBe(200);

    const clash = await folder.run([...RUN, '--metrics-port', String(port)]);
    expect(clash).toMatchObject({ code: 2, errors: [expect.stringContaining(String(port))] });
    expect((await job.stop()).code).toBe(0);
  });

  /** A job that has been sent SIGTERM while its first batch waits for a row lock. */
  async function stoppedInMidBatch(table: string) {
    await db.query(`CREATE TABLE ${table} (id int PRIMARY KEY)`);
    const rival = await db.connect();
    await rival.query(`BEGIN; INSERT INTO ${table} VALUES (1)`);
    const nodes = [db.source('read', series(1, 1e6), table), db.sink(table, { batchSize: 10 })];
    const job = workspace({ 'dag.yaml': dagOf(nodes) }).start(RUN);
    // The first try has sent its COMMIT too, and soon gives way to one that has not.
    const waiting = `pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'
      AND query LIKE 'COPY%'`;
    await job.until(() => db.count(waiting));
    job.child.kill('SIGTERM');
    await job.until(({ logs }) => logs.some(({ signal }) => signal === 'SIGTERM'));
    return { job, release: () => rival.query('ROLLBACK') };
  }

  test('a signal lets the batch in hand commit', async () => {
    const { job, release } = await stoppedInMidBatch('finished');
    await release();
    expect(await job.ended).toMatchObject({ code: 1, errors: [expect.stringMatching(/10 rows committed/)] });
    expect(await db.count('finished')).toBe(10);
  });

  test('a second signal exits at once', async () => {
    const { job, release } = await stoppedInMidBatch('abandoned');
    expect(await job.stop('SIGINT')).toMatchObject({ code: 1, errors: [expect.stringMatching(/at once/)] });
    await release();
    expect(await db.count('abandoned')).toBe(0);
  });
});
