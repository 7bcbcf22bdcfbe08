import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { expect, onTestFinished, vi } from 'vitest';
import { setting } from '../../packages/runner/test/support/memory';
import { following, login } from './support';

const WAYS = [
  { once: true, writeMode: 'INSERT' },
  { once: true, writeMode: 'UPSERT' },
  { once: false, writeMode: 'INSERT' },
  { once: false, writeMode: 'UPSERT' },
];

/**
 * Follows a table or view with default settings and a role that may only SELECT: streaming and with `once`, into a
 * table with no key and with UPSERT. `columns` are those of the targets, and start with `id`.
 */
export async function followers({ source, target }, name, columns, { watermark = 'w', from = {} } = {}) {
  const credentials = await source.createUser({ grants: [`SELECT ON ${name}`] });
  const stop = new AbortController();
  const jobs = [];
  for (const [index, { once, writeMode }] of WAYS.entries()) {
    const tableName = `${name}_${index}`;
    const updates = writeMode === 'UPSERT';
    await target.query(`CREATE TABLE ${tableName} (${columns}${updates ? ', PRIMARY KEY (id)' : ''})`);
    const run = () =>
      pipe(
        jdbcSource({ ...login(source), credentials, ...following(name, watermark), ...from }),
        jdbcSink({ ...login(target), tableName, writeMode }),
        setting({ once, signal: stop.signal }),
      );
    jobs.push({ tableName, updates, once, run, stream: undefined });
  }
  onTestFinished(async () => {
    stop.abort();
    await Promise.allSettled(jobs.map(({ stream }) => stream));
  });

  const catchUp = () => Promise.all(jobs.filter(({ once }) => once).map(({ run }) => run()));

  /** Every target must come to have each row of the source once. Under INSERT, earlier versions stay. */
  async function expectAllRows() {
    const rows = async (database, table) => (await database.rows(`SELECT * FROM ${table}`)).map(String);
    const sent = await rows(source, name);
    for (const job of jobs) if (!job.once) job.stream ??= job.run();
    const reports = await catchUp();
    for (const { tableName, updates, once, stream } of jobs) {
      const check = async () => {
        const arrived = await rows(target, tableName);
        const distinct = new Set(arrived);
        const lost = sent.filter((row) => !distinct.has(row)).slice(0, 5);
        const extra = arrived.length - (updates ? sent.length : distinct.size);
        expect({ tableName, lost, extra }).toEqual({ tableName, lost: [], extra: 0 });
      };
      await (once ? check() : Promise.race([stream, vi.waitFor(check, { timeout: 30_000, interval: 40 })]));
    }
    return reports.map(({ written }) => written);
  }

  return { expectAllRows, catchUp, targets: jobs.map(({ tableName }) => tableName) };
}
