import { sync } from '@rowline/sync';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { onTestFinished } from 'vitest';

const quiet = { debug() {}, info() {}, warn() {}, error() {} };

export const lacks = (...kinds) => !kinds.every(hasServer);

/** A database that is dropped when the test ends. */
export async function database(kind, sql?: string) {
  const db = await createTestDatabase(kind);
  onTestFinished(() => db.drop());
  if (sql) await db.query(sql);
  return db;
}

export const ends = (from, to, options = {}) => ({ from, to, logger: quiet, ...options });

/** Makes a source from the SQL, and syncs it into a new target. */
export async function synced(fromKind, toKind, sql, options = {}) {
  const [from, to] = await Promise.all([database(fromKind, sql), database(toKind)]);
  return { from, to, report: await sync(ends(from, to, options)) };
}

export const errorOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('it did not fail')),
    (error) => error,
  );

export const leftOutOf = ({ leftOut }) => leftOut.map(({ kind, name }) => `${kind} ${name}`).join('\n');

export const column = async (db, sql) => (await db.rows(sql)).flat();
