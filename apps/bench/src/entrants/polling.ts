import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { jdbcSource } from '@rowline/jdbcsource';
import type { TestDatabase } from '@rowline/testkit/servers';
import type { Dataset, Family } from '../datasets';
import { expectSame, sourceTable } from '../fixtures';
import type { Entrant } from '../job';
import type { Lab } from '../lab';
import { measure, rowlineCommand, type Sample } from '../measure';
import { inCheckout } from '../paths';

const ROWS_PER_SECOND = 5000;
const WRITES_PER_SECOND = 10;
/** Of a steady stream's rows, those of the last ten minutes are there at its start, and a minute's more follow. */
const LIVE_SHARE = 1 / 11;
const SAMPLE_EVERY_MS = 10;
const IDLE_POLLS = 40;

/** The mean time of a running stream's poll that finds nothing, once it has checked its record after the start. */
export function idleStream(data: Dataset, label = 'Rowline'): Entrant {
  return {
    label,
    async run(lab, rows) {
      const source = jdbcSource({
        jdbcUrl: await lab.url('postgres'),
        credentials: (await lab.database('postgres')).credentials,
        query: `SELECT * FROM ${await sourceTable(lab, 'postgres', data, rows)} WHERE id > :watermark`,
        watermarkColumn: 'id',
        pollIntervalMs: 0,
      });
      const stop = new AbortController();
      const ignore = (): void => {};
      const context = {
        log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
        signal: stop.signal,
      };
      const ends: number[] = [];
      const onStatus = (status: string): void => {
        if (status === 'caught-up' && ends.push(performance.now()) > 2 * IDLE_POLLS) stop.abort();
      };
      let read = 0;
      try {
        for (const part of (await source.plan(context)).parts) {
          for await (const { changes } of part.read(context, { batchRows: 1000, onStatus }))
            for (const change of changes) read += 'rows' in change ? change.rows.length : 0;
        }
      } catch (error) {
        if (!stop.signal.aborted) throw error;
      }
      expectSame(read, rows);
      return { seconds: ((ends.at(-1) as number) - (ends[IDLE_POLLS] as number)) / IDLE_POLLS / 1000 };
    },
  };
}

const liveSeconds = (rows: number): number => Math.max(1, (rows * LIVE_SHARE) / ROWS_PER_SECOND);

/** What the source's time is a share of. */
export const elapsed: Entrant = {
  label: 'the time that passes',
  run: async (_lab, rows) => ({ seconds: liveSeconds(rows) }),
};

/** Follows a table that gains 5,000 rows a second, polling each second. Its time is that of its queries in the source. */
export const steadyStream: Entrant = {
  label: 'Rowline',
  async run(lab, rows) {
    const database = await lab.database('postgres');
    const [from, to] = await eventTables(lab, 'postgres');
    const add = (count: number): Promise<unknown> =>
      database.query(
        `INSERT INTO ${from} (at, note) SELECT now() - (${count} - i) * interval '1 s' / ${ROWS_PER_SECOND}, md5(i::text)
         FROM generate_series(1, ${count}) AS i`,
      );
    await add(Math.round(rows * (1 - LIVE_SHARE)));
    await database.query(`VACUUM ANALYZE ${from}`);
    const dag = await dagFile(lab, 'postgres', from, to, 'INSERT');
    await follow(lab, dag);

    const seconds = liveSeconds(rows);
    const watcher = await database.connect();
    const active = `SELECT 1 FROM pg_stat_activity WHERE usename = '${dag.reader}' AND state = 'active' AND leader_pid IS NULL`;
    const looks: number[] = [];
    const sample = await beside(follow(lab, dag, seconds), [
      every(1000 / WRITES_PER_SECOND, () => add(ROWS_PER_SECOND / WRITES_PER_SECOND)),
      every(SAMPLE_EVERY_MS, async () => looks.push((await watcher.query(active)).length)),
    ]);
    await follow(lab, dag);
    await verifyAndDrop(database, from, to);
    return { ...sample, seconds: (seconds * looks.reduce((sum, count) => sum + count, 0)) / looks.length };
  },
};

/** The first load of a MariaDB table that gets 100 updates a second. */
export function busyFirstLoad(label = 'Rowline'): Entrant {
  return {
    label,
    async run(lab, rows) {
      const database = await lab.database('mariadb');
      const [from, to] = await eventTables(lab, 'mariadb');
      await database.query(
        `INSERT INTO ${from} (at, note) SELECT now(6) - INTERVAL (${rows} - seq) SECOND, md5(seq) FROM seq_1_to_${rows}`,
      );
      const dag = await dagFile(lab, 'mariadb', from, to, 'UPSERT');
      let updates = 0;
      const update = (): Promise<unknown> =>
        database.query(`UPDATE ${from} SET at = now(6) WHERE id = ${1 + ((++updates * 7919) % rows)}`);
      const sample = await beside(follow(lab, dag), [every(10, update)]);
      await follow(lab, dag);
      await verifyAndDrop(database, from, to);
      return sample;
    },
  };
}

async function eventTables(lab: Lab, family: Family): Promise<[string, string]> {
  const [id, time] =
    family === 'postgres' ? ['bigserial', 'timestamptz'] : ['bigint AUTO_INCREMENT', 'datetime(6)'];
  const [from, to] = [lab.newName('events'), lab.newName('target')];
  await (await lab.database(family)).query(
    `CREATE TABLE ${from} (id ${id} PRIMARY KEY, at ${time} NOT NULL, note text); CREATE INDEX ${from}_at ON ${from} (at);
     CREATE TABLE ${to} (id bigint PRIMARY KEY, at ${time}, note text)`,
  );
  return [from, to];
}

interface Dag {
  readonly path: string;
  /** The login of the source, which may only SELECT. */
  readonly reader: string;
}

async function dagFile(lab: Lab, family: Family, from: string, to: string, writeMode: string): Promise<Dag> {
  const database = await lab.database(family);
  const jdbcUrl = await lab.url(family);
  const reader = await database.createUser({ grants: [`SELECT ON ${from}`] });
  const polling = {
    query: `SELECT * FROM ${from} WHERE at > :watermark`,
    watermarkColumn: 'at',
    pollIntervalMs: 1000,
  };
  const dag = [
    {
      id: 'read',
      commandName: 'jdbcsource',
      config: { jdbcUrl, credentialId: 'reader', ...polling },
      outputs: ['write'],
    },
    {
      id: 'write',
      commandName: 'jdbcsink',
      config: { jdbcUrl, credentialId: 'writer', tableName: to, writeMode },
    },
  ];
  const path = lab.newPath('dag');
  await writeFile(
    path,
    JSON.stringify({ jobContext: { otherProperties: { reader, writer: database.credentials } }, dag }),
  );
  return { path, reader: reader.username };
}

/** Runs the job for so many seconds, or else until it has caught up. */
function follow(lab: Lab, { path }: Dag, seconds?: number): Promise<Sample> {
  const run = [inCheckout('packages/cli/bin/rowline.js'), 'run', path];
  if (seconds === undefined) return measure(lab, rowlineCommand(lab, [...run, '--once']));
  // The time counts from when the command listens for the signal.
  const stop = `process.on('newListener', (name) => name === 'SIGTERM' && setTimeout(process.kill, ${seconds * 1000}, process.pid).unref())`;
  return measure(lab, rowlineCommand(lab, ['--import', `data:text/javascript,${stop}`, ...run]));
}

type Loop = (signal: AbortSignal) => Promise<void>;

/** Keeps to its rate however long a step takes. */
function every(ms: number, step: () => Promise<unknown>): Loop {
  return async (signal) => {
    for (let next = performance.now() + ms; !signal.aborted; next += ms) {
      await step();
      await sleep(Math.max(0, next - performance.now()));
    }
  };
}

async function beside(running: Promise<Sample>, loops: readonly Loop[]): Promise<Sample> {
  const stop = new AbortController();
  const [sample] = await Promise.all([
    running.finally(() => stop.abort()),
    ...loops.map((loop) => loop(stop.signal)),
  ]);
  return sample;
}

async function verifyAndDrop(database: TestDatabase, from: string, to: string): Promise<void> {
  const differing = `SELECT count(*) FROM (SELECT * FROM ${from} EXCEPT SELECT * FROM ${to}) AS lost`;
  expectSame(await database.rows(differing), 0);
  await database.query(`DROP TABLE ${from}, ${to}`);
}
