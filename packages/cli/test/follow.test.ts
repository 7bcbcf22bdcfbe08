import { createTestDatabase } from '@rowline/testkit/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { onLoggingServer, run } from '../../cdcsource/test/support';
import { workspace } from './support/command';

const SHOP = `CREATE TABLE customers (id serial PRIMARY KEY, email varchar(50) UNIQUE);
  CREATE SCHEMA sales;
  CREATE TABLE sales.orders (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, customer int REFERENCES customers, total numeric(9, 2));
  INSERT INTO customers (email) VALUES ('a@example.com'), ('b@example.com');
  INSERT INTO sales.orders (customer, total) VALUES (1, 19.90)`;

const urlOf = ({ jdbcUrl, credentials }) =>
  `${jdbcUrl}?user=${credentials.username}&password=${credentials.password}`;

onLoggingServer('postgres', (home) => {
  async function shop(kind) {
    const [source, target] = await Promise.all([createTestDatabase(home.server), createTestDatabase(kind)]);
    onTestFinished(() => target.drop());
    await run(source, SHOP);
    const start = (...args) => workspace().start([...args, '--from', urlOf(source), '--to', urlOf(target)]);
    async function succeed(...args) {
      const ended = await start(...args).ended;
      expect(ended.code, ended.stdout + ended.stderr).toBe(0);
      return ended;
    }
    return { source, target, start, succeed };
  }

  test('sync --follow makes the tables, follows new ones, and sets the sequences as it stops', async () => {
    const { source, target, start, succeed } = await shop('mariadb');
    const job = start('sync', '--follow');
    const until = (query, rows) =>
      vi.waitFor(async () => expect(await target.rows(query), job.stderr).toEqual(rows), 40_000);
    await until('SELECT total FROM sales_orders', [['19.90']]);
    await run(
      source,
      `CREATE TABLE later (id int PRIMARY KEY, customer int REFERENCES customers);
      INSERT INTO later VALUES (1, 1);
      ALTER TABLE customers ADD city text;
      ALTER TABLE customers ADD rank int;
      ALTER TABLE customers ALTER rank SET DEFAULT 5;
      INSERT INTO customers (email) SELECT i FROM generate_series(1, 5) i;
      DELETE FROM customers WHERE id > 1;
      UPDATE customers SET city = 'Leeds'`,
    );
    await until('SELECT city, count(*) FROM customers, later', [['Leeds', '1']]);
    expect((await job.stop()).code, job.stderr).toBe(0);
    await succeed('sync', '--follow', '--once');
    await succeed('verify');
    await expect(target.query('INSERT INTO later VALUES (2, 99)')).rejects.toThrow(/foreign key/);
    expect(await target.rows("INSERT INTO customers (email) VALUES ('new') RETURNING id")).toEqual([['8']]);
    expect((await succeed('state', 'show', '--follow')).stdout).toMatch(
      /is behind by .* and the source keeps/,
    );
    expect((await succeed('state', 'reset', '--follow')).stdout).toContain('removed the replication slot');
  });

  test('the keys that are built after the load are used for the changes that follow', async () => {
    const { source, target, start } = await shop('postgres');
    const job = start('sync', '--follow');
    await job.until(({ stderr }) => stderr.includes('read the 2 rows'));
    await source.query('UPDATE customers SET email = id');
    const emails = () => target.rows('SELECT email FROM customers ORDER BY id');
    await vi.waitFor(async () => expect(await emails(), job.stderr).toEqual([['1'], ['2']]), 40_000);
  });

  test('it takes over from a plain sync, and starts again after state reset', async () => {
    const { source, succeed } = await shop('postgres');
    await succeed('sync');
    for (const change of ['DELETE FROM customers WHERE id = 2', 'DELETE FROM sales.orders']) {
      await source.query(change);
      await succeed('sync', '--follow', '--once');
      await succeed('verify');
      await succeed('state', 'reset', '--follow');
    }
  });

  test('a marked row does not keep another from its unique values', async () => {
    const { source, target, succeed } = await shop('postgres');
    const catchUp = () =>
      succeed('sync', '--follow', '--once', '--deleted-column', 'deleted_at', '--to-schema', 'copy');
    await catchUp();
    await source.query(
      "DELETE FROM customers WHERE id = 2; INSERT INTO customers (email) VALUES ('b@example.com')",
    );
    await catchUp();
    const marks = await target.rows(
      "SELECT id, deleted_at IS NULL FROM copy.customers WHERE email LIKE 'b%' ORDER BY id",
    );
    expect(marks).toEqual([
      ['2', 'f'],
      ['3', 't'],
    ]);
  });

  test('what cannot be followed is named, and nothing is made in the source', async () => {
    const { source, target, start } = await shop('postgres');
    await source.query('CREATE TABLE keyless (n int)');
    const dry = await start('sync', '--follow', '--dry-run').ended;
    expect([dry.code, dry.errors]).toEqual([2, [expect.stringContaining('REPLICA IDENTITY FULL')]]);
    await target.query('CREATE TABLE customers (id int, email text); INSERT INTO customers VALUES (1)');
    const refused = await start('sync', '--follow', '--exclude', 'keyless').ended;
    expect(refused.errors.join()).toContain('--overwrite replaces them');
    expect(await source.rows('TABLE pg_publication')).toEqual([]);
    expect((await start('sync', '--once').ended).stderr).toContain('--once needs --follow');
  });
});
