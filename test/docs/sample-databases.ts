import { createTestDatabase, startLoggingServer, type TestDatabase } from '@rowline/testkit/servers';
import { onTestFinished } from 'vitest';
import type { Block } from './pages';

const SAMPLE_URL = /(jdbc:)?(postgres(?:ql)?|mysql|mariadb):\/\/[^/\s'"`]+\/(\w+)(?:\?[^\s'"`,]*)?/g;
const OTHER_SERVER = /\b(?:[a-z]+:\/\/|jdbc:(?!pglite:|sqlite:)[a-z]+:|timebase)/i;

const tables = (timestamp: string) => `
  CREATE TABLE customers (id int PRIMARY KEY, name text, city text);
  CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int, total decimal(10, 2), updated_at ${timestamp});
  CREATE TABLE events (id bigint PRIMARY KEY, kind text, secret text);
  CREATE TABLE prices (region varchar(8), sku varchar(16), price decimal(8, 2), PRIMARY KEY (region, sku));
  CREATE TABLE readings (ts ${timestamp} NOT NULL, device_id varchar(16), temperature double precision, UNIQUE (device_id, ts));
  CREATE TABLE fridge_readings (at ${timestamp} NOT NULL, fridge text, celsius double precision)`;

// The tables of readings stay empty, as a table with rows does not become a hypertable by default.
const ROWS = `
  INSERT INTO customers VALUES (1, 'Ada', 'Leeds'), (2, 'Bo', 'Malmo');
  INSERT INTO orders VALUES (1, 1, 19.90, '2026-07-23 14:02:11.123456'), (2, 2, 250, '2026-07-24 09:30:00');
  INSERT INTO events VALUES (1, 'login', 'a'), (2, 'logout', 'b'), (3, 'login', 'c');
  INSERT INTO prices VALUES ('eu', '007', 1.50)`;

/** Whether a block names a server that has no stand-in here. Such a block is never run. */
export const needsOtherServer = ({ code }: Block) => OTHER_SERVER.test(code.replaceAll(SAMPLE_URL, ''));

/** Gives code with the URLs and logins of new databases in place of those that it names. */
export async function withDatabases(
  code: string,
  create: (family: 'postgres' | 'mariadb', name: string) => Promise<TestDatabase>,
): Promise<string> {
  const databases = new Map<string, TestDatabase>();
  const familyOf = (scheme: string) => (scheme.startsWith('postgres') ? 'postgres' : 'mariadb');
  for (const [, , scheme, name] of code.matchAll(SAMPLE_URL)) {
    const family = familyOf(scheme);
    if (!databases.has(family + name)) databases.set(family + name, await create(family, name));
  }
  // A login in a PostgreSQL or MariaDB URL outranks the example's own credentials.
  return code.replaceAll(SAMPLE_URL, (_, jdbc, scheme, name) => {
    const { host, port, database, credentials } = databases.get(familyOf(scheme) + name);
    const [user, password] = [credentials.username, credentials.password].map(encodeURIComponent);
    return jdbc
      ? `jdbc:${scheme.replace('mysql', 'mariadb')}://${host}:${port}/${database}?user=${user}&password=${password}`
      : `${scheme}://${user}:${password}@${host}:${port}/${database}`;
  });
}

/** Makes the databases that a block names, with the sample tables. */
export const withSampleDatabases = ({ code, sql = {} }: Block) =>
  withDatabases(code, async (family, name) => {
    const kind = family === 'postgres' ? 'timescale' : family;
    // The shared servers keep no log that can be followed.
    const own = /cdcsource/i.test(code) && name === 'shop' ? await startLoggingServer(kind) : undefined;
    const db = await createTestDatabase(own ?? kind);
    onTestFinished(() => (own ? own.stop() : db.drop()));
    await db.query(tables(family === 'mariadb' ? 'datetime(6)' : 'timestamptz'));
    if (name === 'shop') await db.query(ROWS);
    if (sql[name]) await db.query(sql[name]);
    return db;
  });
