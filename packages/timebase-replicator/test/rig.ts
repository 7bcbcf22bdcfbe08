import { createTestDatabase } from '@rowline/testkit/servers';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, vi } from 'vitest';
import { keptLog } from '../../timebase/test/support/log';
import { startTimebase } from '../../timebase/test/support/server';
import { configFrom, replicate } from '../src';

export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 15 });

/** A TimescaleDB database for the file, and for each test a TimeBase, a log and a stream key of its own. */
export function useRig() {
  let count = 0;
  const rig = {
    db: undefined,
    server: undefined,
    log: undefined,
    key: '',

    env: (extra = {}) => ({
      TIMEBASE_HOST: '127.0.0.1',
      TIMEBASE_HTTP_PORT: `${rig.server.port}`,
      TIMEBASE_STREAMS_FOR_REPLICATION: rig.key,
      POSTGRES_HOST: rig.db.host,
      POSTGRES_PORT: `${rig.db.port}`,
      POSTGRES_DATABASE: rig.db.database,
      POSTGRES_USERNAME: rig.db.credentials.username,
      POSTGRES_PASSWORD: rig.db.credentials.password,
      POSTGRES_SSL_MODE: 'disable',
      ...extra,
    }),

    run(extra, options) {
      const logs = { app: rig.log, root: rig.log };
      return replicate(configFrom(rig.env(extra)), {
        pollIntervalMs: 30,
        retryDelayMs: 10,
        logs,
        ...options,
      });
    },

    /** Catches up, and expects no stream to fail. */
    async once(extra) {
      const reports = await rig.run(extra, { once: true });
      expect(reports.flatMap(({ error }) => error?.stack ?? [])).toEqual([]);
      return reports;
    },

    start(extra, options) {
      const controller = new AbortController();
      const result = rig.run(extra, { signal: controller.signal, ...options });
      const stop = () => {
        controller.abort();
        return result;
      };
      onTestFinished(stop);
      return { result, stop };
    },

    /** The column `n` of a table, in order. */
    numbers: async (table = rig.key) =>
      (await rig.db.rows(`SELECT n FROM "${table}" ORDER BY n`)).map(Number),

    reaches: (numbers, table) => until(async () => expect(await rig.numbers(table)).toEqual(numbers)),

    columns: async (table = rig.key) =>
      Object.fromEntries(
        await rig.db.rows(
          `SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
           WHERE attrelid = '"${table}"'::regclass AND attnum > 0 AND NOT attisdropped`,
        ),
      ),

    tracked: (stream = rig.key) =>
      rig.db.rows(`SELECT version, issuccess::text FROM migrations_tracker WHERE stream = '${stream}'`),

    deadLetters: (stream = rig.key) =>
      rig.db.query(`SELECT record, error FROM rowline_dead_letters WHERE job = 'timebase:${stream}'`),
  };
  beforeAll(async () => {
    rig.db = await createTestDatabase('timescale');
  });
  afterAll(() => rig.db.drop());
  beforeEach(async () => {
    Object.assign(rig, { server: await startTimebase(), log: keptLog(), key: `stream${++count}` });
    onTestFinished(rig.server.close);
  });
  return rig;
}
