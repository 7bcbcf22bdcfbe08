import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { hasServer } from '@rowline/testkit/servers';
import { beforeEach, describe, expect, test } from 'vitest';
import { ROWLINE, workspace } from './support/command';
import { dagMaker, following, plainUrl, suiteDatabase } from './support/dags';

describe.skipIf(!hasServer('postgres') || !hasServer('mariadb'))('verify', () => {
  const [shop, copy] = [suiteDatabase('mariadb'), suiteDatabase('postgres')];
  const verify = (...flags: string[]) =>
    workspace().run(['verify', '--from', plainUrl(shop), '--to', plainUrl(copy), ...flags]);

  beforeEach(async () => {
    for (const db of [shop, copy]) {
      await db.query(`DROP TABLE IF EXISTS customers, orders, shouted, rowline_checkpoints, rowline_sync;
        CREATE TABLE customers (id int PRIMARY KEY, name text); INSERT INTO customers VALUES (1, 'Ada'), (2, 'Bo');
        CREATE TABLE orders (id int PRIMARY KEY, total decimal(8, 2)); INSERT INTO orders VALUES (1, 19.9), (2, 5)`);
    }
  });

  test('exits with 4 for a difference, and with 0 once it is repaired', async () => {
    await shop.query('INSERT INTO orders VALUES (3, 1)');
    await copy.query('UPDATE orders SET total = 91.9 WHERE id = 1');
    const { code, stdout } = await verify('--dry-run');
    expect(code).toBe(4);
    expect(stdout.replace(/ in \d.*/, '').split('\n')).toEqual([
      'public.customers  equal (2 rows)',
      'public.orders     different: 1 missing, 1 changed (3 rows)',
      '  missing  id=3',
      '  changed  id=1: total is 19.90 in the source and 91.90 in the target',
      '  would be repaired: 1 inserted, 1 updated',
      'not equal: 1 different of 2 tables, 5 rows compared',
      '',
    ]);
    expect(await verify('--repair')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('  repaired: 1 ins'),
    });
    expect(await copy.rows('SELECT sum(total) FROM orders')).toEqual([['25.90']]);
  });

  test('prints JSON that keeps every character of a value', async () => {
    await copy.query(`UPDATE customers SET name = E'\\u0085\\u001b[2J\\n' WHERE id = 2`);
    const { code, records } = await verify('--json', '--tables', 'customers');
    expect(code).toBe(4);
    expect(records[0].tables[0].differences).toEqual([
      {
        kind: 'changed',
        key: { id: '2' },
        count: 1,
        columns: [{ name: 'name', source: 'Bo', target: '\u0085\u001b[2J\n' }],
      },
    ]);
  });

  test('compares the two ends of a DAG file, through its transforms', async () => {
    await copy.query(
      'CREATE TABLE shouted (id int PRIMARY KEY, name text, loaded timestamptz DEFAULT now())',
    );
    const dag = dagMaker(
      shop,
      copy,
    )([
      shop.source('read', following('customers'), 'shout'),
      { id: 'shout', commandName: 'transform', config: { module: './shout.mjs' }, outputs: ['shouted'] },
      copy.sink('shouted', { writeMode: 'UPSERT' }),
    ]);
    const module = 'export default ({ id, name }) => ({ id: id + 1000, name: name.toUpperCase() });';
    const { run } = workspace({ 'dag.yaml': dag, 'shout.mjs': module });
    expect((await run(['run', 'dag.yaml', '--once'])).code).toBe(0);
    expect((await run(['verify', 'dag.yaml'])).code).toBe(0);
    await shop.query("UPDATE customers SET name = 'Eve' WHERE id = 1; DELETE FROM customers WHERE id = 2");
    const { code, records } = await run(['verify', 'dag.yaml', '--json', '--settle', '0']);
    expect([code, records[0].tables]).toMatchObject([4, [{ source: 'read', extra: 1, changed: 1 }]]);
    expect((await run(['verify', 'dag.yaml', '--repair', '--settle', '0.1'])).code).toBe(0);
    expect(await copy.rows('SELECT id, name FROM shouted')).toEqual([['1001', 'EVE']]);
    expect((await run(['verify', 'dag.yaml', '--tables', 'shouted'])).code).toBe(2);
  });

  test('compares a table with a file whose cells have no names, and counts the lines that are broken', async () => {
    const source = {
      id: 'read',
      commandName: 'filesource',
      config: { path: 'orders.csv', header: false },
      outputs: ['orders'],
    };
    const { run } = workspace({
      'dag.yaml': dagMaker(copy)([source, copy.sink('orders')]),
      'orders.csv': '1,19.90\n2,6\n3,1,1\n',
    });
    const { records, logs } = await run(['verify', 'dag.yaml', '--json']);
    expect(records[0].tables).toMatchObject([{ key: ['id'], sourceRows: 2, changed: 1 }]);
    expect(logs).toContainEqual(expect.objectContaining({ level: 'warn', rejected: 1 }));
  });

  test('has a guide whose commands run', async () => {
    await copy.query('UPDATE orders SET total = 0');
    for (const db of [shop, copy]) await db.query('ALTER TABLE customers ADD loaded_at date');
    const guide = readFileSync(new URL('../../../docs/guides/verify-a-copy.md', import.meta.url), 'utf8');
    const dag = dagMaker(
      shop,
      copy,
    )([shop.source('read', { query: 'SELECT * FROM orders' }, 'orders'), copy.sink('orders')]);
    const commands = [...guide.matchAll(/^rowline .*/gm)].map(([line]) => `${line}; echo "exit $?"`);
    const script = ['rowline() { "$NODE" "$ROWLINE" "$@"; }', ...commands].join('\n');
    const env = {
      ...process.env,
      NODE: process.execPath,
      ROWLINE,
      SHOP: plainUrl(shop),
      REPORTS: plainUrl(copy),
    };
    const { stdout } = await promisify(execFile)('sh', ['-c', script], {
      cwd: workspace({ 'orders.yaml': dag }).dir,
      env,
    });
    expect(stdout.match(/(?<=^exit )\d/gm)).toEqual(['4', '0', '4', '0', '0', '0']);
  });

  test('exits with 1 if a table cannot be compared, and with 2 for bad usage', async () => {
    await copy.query('DROP TABLE orders; CREATE TABLE orders (other int)');
    const failed = await verify();
    expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining('customers  equal') });
    expect(failed.errors).toEqual([expect.stringContaining("has none of the source's columns")]);
    expect(await verify('--tables', 'ordrs')).toMatchObject({
      code: 2,
      errors: [expect.stringContaining('"orders"')],
    });
  });
});
