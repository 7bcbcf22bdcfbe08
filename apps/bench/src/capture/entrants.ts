import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestDatabase } from '@rowline/testkit/servers';
import type { Family } from '../datasets';
import type { Entrant } from '../job';
import type { Lab } from '../lab';
import { measure, type Sample } from '../measure';
import type { Backlog } from './backlogs';
import { type Pair, withPair } from './pair';

const POLL_MS = 20;
const WRITERS = 4;

async function runAll(database: TestDatabase, statements: readonly string[]): Promise<void> {
  for (const sql of statements) await database.query(sql);
}

async function until(database: TestDatabase, query: string): Promise<void> {
  while ((await database.rows(query)).length === 0) await sleep(POLL_MS);
}

/** Runs a command that is not the one being timed, and so is not profiled. */
function untimed(lab: Lab, pair: Pair, ...words: string[]): Promise<Sample> {
  const command = pair.command(...words);
  return measure(lab, { ...command, args: command.args.filter((arg) => !arg.startsWith('--cpu-prof')) });
}

/** Writes the backlog, and times how `drain` brings it to the target. */
async function timeDrain(
  label: string,
  pair: Pair,
  write: string,
  drain: () => Promise<Sample>,
): Promise<Sample> {
  const { source, target } = pair;
  await source.query(write);
  if (source.kind === 'postgres') for (const database of [source, target]) await database.query('CHECKPOINT');
  const before = pair.targetCpu();
  const sample = await drain();
  // A session's time counts once it has ended.
  await sleep(200);
  console.error(`  ${label}: ${(pair.targetCpu() - before).toFixed(2)} s of CPU on the target`);
  return sample;
}

async function timed(task: () => Promise<unknown>): Promise<Sample> {
  const start = performance.now();
  await task();
  return { seconds: (performance.now() - start) / 1000 };
}

/** `rowline sync --follow --once`, after a first load. */
export function following(kind: Family, backlog: Backlog): Entrant {
  return {
    label: 'Rowline',
    run: (lab, rows) =>
      withPair(lab, kind, async (pair) => {
        const { source } = pair;
        await runAll(source, backlog.setUp(source, rows));
        await untimed(lab, pair, 'sync', '--follow', '--once');
        const drain = (): Promise<Sample> => measure(lab, pair.command('sync', '--follow', '--once'));
        const sample = await timeDrain('Rowline', pair, backlog.write(source, rows), drain);
        await untimed(lab, pair, 'verify');
        await untimed(lab, pair, 'state', 'reset', '--follow');
        return sample;
      }),
  };
}

/** PostgreSQL's own logical replication, in binary, with its default asynchronous commit. */
export function subscription(backlog: Backlog): Entrant {
  return {
    label: 'subscription',
    run: (lab, rows) =>
      withPair(lab, 'postgres', async (pair) => {
        const { source, target } = pair;
        const { host, port, database, credentials } = source;
        for (const each of [source, target]) await runAll(each, backlog.setUp(each, rows));
        const link = `host=${host} port=${port} dbname=${database} user=${credentials.username} password=${credentials.password} sslmode=disable`;
        await runAll(source, ['CREATE TABLE done (id int)', 'CREATE PUBLICATION bench FOR ALL TABLES']);
        await runAll(target, [
          'CREATE TABLE done (id int)',
          `CREATE SUBSCRIPTION bench CONNECTION '${link}' PUBLICATION bench WITH (copy_data = false, enabled = false, binary)`,
        ]);
        const sample = await timeDrain('subscription', pair, backlog.write(source, rows), async () => {
          await source.query('INSERT INTO done VALUES (1)');
          await target.query('ALTER SUBSCRIPTION bench ENABLE');
          // The launcher may take seconds to start the worker.
          await until(target, 'SELECT 1 FROM pg_stat_subscription WHERE pid IS NOT NULL');
          return timed(() => until(target, 'SELECT 1 FROM done'));
        });
        await runAll(target, ['DROP SUBSCRIPTION bench']);
        await untimed(lab, pair, 'verify');
        return sample;
      }),
  };
}

/** MariaDB's own replica, with its default of one applier. */
export function replica(backlog: Backlog): Entrant {
  return {
    label: 'replica',
    run: (lab, rows) =>
      withPair(lab, 'mariadb', async (pair) => {
        const { source, target } = pair;
        const { host, port, credentials } = source;
        for (const each of [source, target]) await runAll(each, backlog.setUp(each, rows));
        const end = async (): Promise<(string | null)[]> =>
          (await source.rows('SHOW MASTER STATUS'))[0] ?? [];
        const [file, position] = await end();
        await runAll(target, [
          `SET GLOBAL replicate_rewrite_db = '${source.database}->${target.database}'`,
          `CHANGE MASTER TO MASTER_HOST = '${host}', MASTER_PORT = ${port}, MASTER_USER = '${credentials.username}',
           MASTER_PASSWORD = '${credentials.password}', MASTER_SSL = 0, MASTER_USE_GTID = no,
           MASTER_LOG_FILE = '${file}', MASTER_LOG_POS = ${position}`,
        ]);
        const sample = await timeDrain('replica', pair, backlog.write(source, rows), async () => {
          const [lastFile, last] = await end();
          return timed(() => runAll(target, ['START SLAVE', `DO MASTER_POS_WAIT('${lastFile}', ${last})`]));
        });
        await runAll(target, ['STOP SLAVE', 'RESET SLAVE ALL']);
        await untimed(lab, pair, 'verify');
        return sample;
      }),
  };
}

/** Its seconds are those within which 99% of 1,000 transactions a second are committed in the target. */
export const latency: Entrant = {
  label: 'Rowline',
  run: (lab, rows) =>
    withPair(lab, 'postgres', async (pair) => {
      const { source, target } = pair;
      await source.query('CREATE TABLE beats (id int PRIMARY KEY, sent timestamptz)');
      await untimed(lab, pair, 'sync', '--follow', '--once');
      const { file, args, env } = pair.command('sync', '--follow');
      const job = spawn(file, args, { env, stdio: 'ignore' });
      const ended = once(job, 'close');
      const arrival = (count: number): Promise<unknown> =>
        Promise.race([
          until(target, `SELECT 1 FROM beats HAVING count(*) = ${count}`),
          ended.then(() => Promise.reject(new Error('The job has ended'))),
        ]);
      const write = async (writer: number): Promise<unknown> =>
        (await source.connect()).query(`DO $$ DECLARE start timestamptz = clock_timestamp(); BEGIN
          FOR i IN ${writer}..${rows} BY ${WRITERS} LOOP
            PERFORM pg_sleep_until(start + i * interval '1 ms');
            INSERT INTO beats VALUES (i, clock_timestamp()); COMMIT;
          END LOOP; END $$`);
      try {
        await source.query('INSERT INTO beats VALUES (0, NULL)');
        await arrival(1);
        await Promise.all(Array.from({ length: WRITERS }, (_, index) => write(index + 1)));
        await arrival(rows + 1);
      } finally {
        job.kill();
        await ended;
      }
      await untimed(lab, pair, 'state', 'reset', '--follow');
      const delay = 'extract(epoch FROM pg_xact_commit_timestamp(xmin) - sent)';
      const found = await target.rows(
        `SELECT percentile_cont(0.99) WITHIN GROUP (ORDER BY ${delay}) FROM beats`,
      );
      return { seconds: Number(found[0]?.[0]) };
    }),
};
