import { planSync, sync } from '@rowline/sync';
import { describe, expect, test } from 'vitest';
import { column, database, ends, errorOf, lacks, synced } from './support';

const SHOP = `
  CREATE TABLE customers (id int PRIMARY KEY, name varchar(20));
  CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, FOREIGN KEY (customer) REFERENCES customers (id));
  CREATE TABLE visits (page varchar(20));
  INSERT INTO customers VALUES (1, 'Ada'), (2, 'Bo'), (3, 'Cy');
  INSERT INTO orders VALUES (1, 1), (2, 2), (3, 3);
  INSERT INTO visits VALUES ('a'), ('a'), ('b')`;

const changesOf = ({ tables }) =>
  Object.fromEntries(
    tables.map(({ target, action, changes }) => [target.name, changes ? Object.values(changes) : action]),
  );

describe.for([
  ['mariadb', 'postgres'],
  ['postgres', 'mariadb'],
])('a second run from %s to %s', ([fromKind, toKind]) => {
  test.skipIf(lacks(fromKind, toKind))(
    'writes only what differs, and picks up new tables and columns',
    async () => {
      const { from, to } = await synced(fromKind, toKind, SHOP);
      await from.query(`INSERT INTO customers VALUES (4, 'Di'); UPDATE orders SET customer = 4 WHERE id = 2;
      DELETE FROM orders WHERE id = 3; DELETE FROM customers WHERE id IN (2, 3); DELETE FROM visits WHERE page = 'b';
      ALTER TABLE visits ADD seconds int NOT NULL DEFAULT 5; ALTER TABLE customers ADD city varchar(9);
      UPDATE customers SET city = 'York' WHERE id = 1;
      CREATE TABLE notes (customer int, FOREIGN KEY (customer) REFERENCES customers (id)); INSERT INTO notes VALUES (4)`);
      expect(changesOf(await sync(ends(from, to)))).toEqual({
        customers: [1, 1, 2],
        orders: [0, 1, 1],
        visits: [0, 0, 1],
        notes: 'load',
      });
      for (const table of ['customers', 'orders', 'visits', 'notes']) {
        const all = `SELECT * FROM ${table} ORDER BY 1`;
        expect(await to.rows(all)).toEqual(await from.rows(all));
      }
      expect((await sync(ends(from, to))).tables.map(({ rows }) => rows)).toEqual([0, 0, 0, 0]);
    },
  );
});

describe.skipIf(lacks('postgres'))('a second run', () => {
  test("suspends the target's triggers while it writes, and leaves its own columns and other rows alone", async () => {
    const from = await database('postgres', SHOP);
    const to = await database(
      'postgres',
      `CREATE TABLE customers (id int PRIMARY KEY, name text, mine text DEFAULT 'new');
       CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.name = upper(NEW.name); RETURN NEW; END';
       CREATE TRIGGER shout BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION shout()`,
    );
    await sync(ends(from, to, { tables: 'customers' }));
    await to.query(`UPDATE customers SET mine = 'kept' WHERE id = 1`);
    const untouched = 'SELECT xmin FROM customers WHERE id > 1';
    const before = await column(to, untouched);
    await sync(ends(from, to, { tables: 'customers' }));
    expect(await to.rows('SELECT name, mine FROM customers WHERE id = 1')).toEqual([['Ada', 'kept']]);
    expect(await column(to, untouched)).toEqual(before);
    expect(await column(to, 'UPDATE customers SET id = id WHERE id = 2 RETURNING name')).toEqual(['BO']);
  });

  test('fails a table whose rows it cannot all write, and says why', async () => {
    const { from, to } = await synced('postgres', 'postgres', SHOP);
    await from.query(
      `ALTER TABLE customers ALTER name TYPE text; UPDATE customers SET name = repeat('x', id * 10)`,
    );
    const { report } = await errorOf(sync(ends(from, to)));
    expect(report.failures[0].error.message).toMatch(/^1 row still differs, such as {"id":"3"}: .*too long/);
    expect(changesOf(report).customers).toEqual([0, 2, 0]);
  });

  test('shows one moment of the source, and deletes nothing if a table is truncated meanwhile', async () => {
    const { from, to } = await synced('postgres', 'postgres', SHOP);
    const refreshAfter = async (sql) => {
      const run = await planSync(ends(from, to));
      const snapshot = await run.snapshot();
      await from.query(sql);
      await run.refresh(snapshot).finally(() => Promise.all([snapshot.close(), run.close()]));
    };
    await from.query(`UPDATE customers SET name = 'before'`);
    await refreshAfter(`UPDATE customers SET name = 'after'`);
    expect(await column(to, 'SELECT DISTINCT name FROM customers')).toEqual(['before']);
    await expect(refreshAfter(`TRUNCATE visits; INSERT INTO visits VALUES ('a')`)).rejects.toThrow(
      'truncated',
    );
    expect(await column(to, 'SELECT count(*) FROM visits')).toEqual(['3']);
  });
});
