import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ROWLINE, workspace } from './support/command';
import { plainUrl } from './support/dags';

async function database(kind, sql?: string) {
  const db = await createTestDatabase(kind);
  onTestFinished(() => db.drop());
  if (sql) await db.query(sql);
  return db;
}

const syncOf = (from, to, ...flags) => ['sync', '--from', plainUrl(from), '--to', plainUrl(to), ...flags];

describe.skipIf(!hasServer('postgres') || !hasServer('mariadb'))('rowline sync', () => {
  test('has a guide whose commands run', async () => {
    const old = await database(
      'mariadb',
      `CREATE TABLE orders (id int AUTO_INCREMENT PRIMARY KEY, total decimal(8,2), paid boolean);
       CREATE TABLE schema_migrations (version int); INSERT INTO orders VALUES (1, 9.5, true)`,
    );
    const fresh = await database('postgres');
    const guide = readFileSync(
      new URL('../../../docs/guides/migrate-a-database.md', import.meta.url),
      'utf8',
    );
    const blocks = [...guide.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
    const script = ['rowline() { "$NODE" "$ROWLINE" "$@"; }', ...blocks].join('\n');
    const env = { ...process.env, NODE: process.execPath, ROWLINE, OLD: plainUrl(old), NEW: plainUrl(fresh) };
    const { stdout } = await promisify(execFile)('sh', ['-ec', script], { cwd: workspace().dir, env });
    expect(stdout).toContain('CREATE TABLE "public"."orders"');
    expect(
      await fresh.rows('SELECT paid::text FROM orders UNION ALL SELECT paid::text FROM typed.orders'),
    ).toEqual([['1'], ['true']]);
  });

  test('reports every problem with exit code 2, and writes nothing', async () => {
    const from = await database(
      'postgres',
      'CREATE TABLE a (n int, m int); CREATE TABLE b (n int); CREATE TABLE c (n int)',
    );
    const to = await database('postgres', 'CREATE TABLE a (n int); CREATE TABLE b AS SELECT 1 AS n');
    const { code, errors } = await workspace().run(syncOf(from, to));
    expect([code, errors]).toEqual([
      2,
      [expect.stringContaining('no column for'), expect.stringContaining('has rows')],
    ]);
    expect(await to.rows(`SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`)).toEqual([['2']]);
  });

  test('ends equal to a source that changed after a kill in mid-load', async () => {
    const from = await database(
      'postgres',
      `CREATE TABLE parent AS SELECT 1 AS id; ALTER TABLE parent ADD PRIMARY KEY (id);
       CREATE TABLE child (n int, parent_id int REFERENCES parent); INSERT INTO child SELECT generate_series(1, 200000), 1`,
    );
    // The load stops at this row for as long as the test holds its key.
    const to = await database('postgres', 'CREATE TABLE child (n int UNIQUE, parent_id int)');
    const blocker = await to.connect();
    await blocker.query('BEGIN; INSERT INTO child VALUES (200000)');
    const { start, run } = workspace();
    const first = start(syncOf(from, to));
    const isHalfDone = `SELECT FROM child, rowline_sync WHERE part LIKE '%parent%' AND state LIKE '%"loaded"%' LIMIT 1`;
    await vi.waitUntil(async () => (await to.query(isHalfDone).catch(() => [])).length > 0, {
      timeout: 50_000,
    });
    await first.stop('SIGKILL');
    await blocker.query('ROLLBACK');

    await from.query('INSERT INTO parent VALUES (2); UPDATE child SET parent_id = 2 WHERE n < 10');
    expect((await run(syncOf(from, to))).code).toBe(0);
    const totals = 'SELECT count(*), sum(parent_id) FROM child JOIN parent ON id = parent_id';
    expect(await to.rows(totals)).toEqual([['200000', '200009']]);
  });
});
