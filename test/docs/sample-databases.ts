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

/** Makes the databases that a block names, and gives its code with their URLs and logins in place. */
export async function withSampleDatabases({ code, sql = {} }: Block): Promise<string> {
  const databases = new Map<string, TestDatabase>();
  const kindOf = (scheme: string) => (scheme.startsWith('postgres') ? 'timescale' : 'mariadb');
  for (const [, , scheme, name] of code.matchAll(SAMPLE_URL)) {
    const kind = kindOf(scheme);
    if (databases.has(kind + name)) continue;
    // The shared servers keep no log that can be followed.
    const own = /cdcsource/i.test(code) && name === 'shop' ? await startLoggingServer(kind) : undefined;
    const db = await createTestDatabase(own ?? kind);
    onTestFinished(() => (own ? own.stop() : db.drop()));
    databases.set(kind + name, db);
    await db.query(tables(kind === 'mariadb' ? 'datetime(6)' : 'timestamptz'));
    if (name === 'shop') await db.query(ROWS);
    if (sql[name]) await db.query(sql[name]);
  }
  // A login in a PostgreSQL or MariaDB URL outranks the example's own credentials.
  return code.replaceAll(SAMPLE_URL, (_, jdbc, scheme, name) => {
    const { host, port, database, credentials } = databases.get(kindOf(scheme) + name);
    const [user, password] = [credentials.username, credentials.password].map(encodeURIComponent);
    return jdbc
      ? `jdbc:${scheme.replace('mysql', 'mariadb')}://${host}:${port}/${database}?user=${user}&password=${password}`
      : `${scheme}://${user}:${password}@${host}:${port}/${database}`;
  });
}
