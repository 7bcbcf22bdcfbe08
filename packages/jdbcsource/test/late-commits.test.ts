import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { blockedUntil, poller } from './support';

const COLUMNS = {
  postgres: 'id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now(), v int',
  mariadb: 'id int AUTO_INCREMENT PRIMARY KEY, at timestamp(6) NOT NULL DEFAULT now(6), v int',
};

for (const [kind, columns] of Object.entries(COLUMNS)) {
  describe.skipIf(!hasServer(kind))(`late commits on ${kind}, for a role that may only SELECT`, () => {
    let db;
    let tables = 0;
    beforeAll(async () => {
      db = await createTestDatabase(kind);
    });
    afterAll(() => db.drop());

    async function setUp(watermark, options = {}) {
      const table = `t${++tables}`;
      await db.query(`CREATE TABLE ${table} (${columns})`);
      const credentials = await db.createUser({ grants: [`SELECT ON ${table}`] });
      const query = `SELECT * FROM ${table} WHERE ${watermark} > :watermark ORDER BY ${watermark}`;
      const slow = await db.connect();
      await slow.query('BEGIN');
      const insert = `INSERT INTO ${table} (v) VALUES (1)`;
      return {
        table,
        slow,
        insert,
        source: poller(db, { credentials, query, watermarkColumn: watermark, ...options }),
      };
    }

    test.each([
      ['id', 'COMMIT', [1, 2]],
      ['id', 'ROLLBACK', [2]],
      ['at', 'COMMIT', [1, 2]],
      ['at', 'ROLLBACK', [2]],
    ])('watermark %s waits for a %s', async (watermark, end, expected) => {
      const { slow, insert, source } = await setUp(watermark);
      await slow.query(insert);
      await db.query(insert);
      expect(await blockedUntil(source, () => slow.query(end))).toEqual(expected);
      expect(await source.ids()).toEqual([]);
      expect(source.log.lines[0]).toMatch(/^info: guarantee against late commits: /);
      await slow.close();
    });

    test('an id does not wait for writers of other tables', async () => {
      const { slow, insert, source } = await setUp('id');
      await db.query(`CREATE TABLE elsewhere (${columns})`);
      await slow.query('INSERT INTO elsewhere (v) VALUES (1)');
      await db.query(insert);
      expect(await source.ids()).toEqual([1]);
      await slow.close();
    });

    test('a writer that starts during the wait does not prolong it', async () => {
      const { slow, insert, source } = await setUp('id');
      await slow.query(insert);
      await db.query(insert);
      const later = await db.connect();
      const release = async () => {
        await later.query(`BEGIN; ${insert}`);
        await slow.query('COMMIT');
      };
      expect(await blockedUntil(source, release)).toEqual([1, 2]);
      await later.query('COMMIT');
      expect(await source.ids()).toEqual([3]);
      await Promise.all([slow.close(), later.close()]);
    });

    test('the log names the blocker, and maxWaitMs gives up on it', async () => {
      const { slow, insert, source } = await setUp('id', { maxWaitMs: 100 });
      await slow.query(insert);
      await db.query(insert);
      expect(await source.ids()).toEqual([2]);
      expect(source.log.lines.at(-1)).toMatch(kind === 'postgres' ? /gave up on pid \d+/ : /gave up on /);
      await slow.close();
    });

    if (kind !== 'postgres') return;

    test('a timestamp waits for a transaction that has only begun', async () => {
      const { slow, insert, source } = await setUp('at');
      await db.query(insert);
      expect(await blockedUntil(source, () => slow.query(`${insert}; COMMIT`))).toEqual([1, 2]);
      await slow.close();
    });

    test('an id waits for a transaction that has only drawn it', async () => {
      const { table, slow, insert, source } = await setUp('id');
      await slow.query(`SELECT nextval('${table}_id_seq')`);
      await db.query(insert);
      expect(
        await blockedUntil(source, () => slow.query(`INSERT INTO ${table} (id) VALUES (1); COMMIT`)),
      ).toEqual([1, 2]);
      await slow.close();
    });

    test('an id that refers to another table waits for its writers', async () => {
      const { table, slow, insert } = await setUp('id');
      await db.query(`CREATE TABLE items (id int REFERENCES ${table})`);
      await slow.query(insert);
      await db.query(`${insert}; INSERT INTO items VALUES (2)`);
      const source = poller(db, {
        query: 'SELECT * FROM items WHERE id > :watermark',
        watermarkColumn: 'id',
      });
      expect(await blockedUntil(source, () => slow.query('INSERT INTO items VALUES (1); COMMIT'))).toEqual([
        1, 2,
      ]);
      await slow.close();
    });

    test('an id read through a view waits for the table behind it', async () => {
      const { table, slow, insert } = await setUp('id');
      await db.query(`CREATE VIEW shown AS SELECT * FROM ${table}`);
      await slow.query(insert);
      await db.query(insert);
      const source = poller(db, {
        query: 'SELECT * FROM shown WHERE id > :watermark',
        watermarkColumn: 'id',
      });
      expect(await blockedUntil(source, () => slow.query('COMMIT'))).toEqual([1, 2]);
      await slow.close();
    });

    test('a timestamp waits neither for other databases nor for other readers', async () => {
      const { slow, insert, source } = await setUp('at');
      await slow.close();
      const other = await createTestDatabase(kind);
      const open = await other.connect();
      await open.query('BEGIN; CREATE TABLE t (id int)');
      const reader = poller(db, { query: 'SELECT generate_series(1, 5000000)' }).source[
        Symbol.asyncIterator
      ]();
      await reader.next();
      await db.query(insert);
      expect(await source.ids()).toEqual([1]);
      await reader.return();
      await open.close();
      await other.drop();
    });
  });
}
