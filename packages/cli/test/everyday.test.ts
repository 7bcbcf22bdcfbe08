import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, test } from 'vitest';
import { workspace } from './support/command';
import { plainUrl, suiteDatabase } from './support/dags';

describe.skipIf(!hasServer('postgres'))('copy', () => {
  const pg = suiteDatabase('postgres');
  const ends = () => ['--from', plainUrl(pg), '--to', plainUrl(pg)];

  test('refreshes a table under other names, however often it runs', async () => {
    await pg.query(`CREATE TABLE people AS SELECT 7 AS "CustNo", 'Ada' AS "FirstName", 'x' AS "Password"`);
    const flags =
      '--table tidy --create-table --overwrite --column-case snake --rename custno=id --exclude-columns password';
    for (const _ of [1, 2]) {
      expect(
        (await workspace().run(['copy', ...ends(), '--query', 'TABLE people', ...flags.split(' ')])).code,
      ).toBe(0);
    }
    expect(await pg.query('TABLE tidy')).toEqual([{ id: '7', first_name: 'Ada' }]);
  });

  test('has flags that state and replay take in place of a DAG file', async () => {
    await pg.query(`CREATE TABLE feed AS SELECT generate_series(1, 3) AS id;
      CREATE TABLE fed (id int PRIMARY KEY CONSTRAINT odd CHECK (id <> 2))`);
    const { run } = workspace();
    const job = (condition: string) => [
      ...ends(),
      ...['--query', `SELECT id FROM feed WHERE id > :watermark AND ${condition} ORDER BY id`],
      ...'--watermark-column id --table fed --upsert id --on-row-error REJECT_ROW'.split(' '),
    ];
    expect((await run(['copy', ...job('id < 8'), '--once'])).code).toBe(3);
    await pg.query('ALTER TABLE fed DROP CONSTRAINT odd');
    expect((await run(['replay', ...job('id < 8')])).code).toBe(0);
    expect(await pg.count('fed')).toBe(3);
    expect((await run(['copy', ...job('id < 9'), '--once'])).code).toBe(2);
    expect((await run(['state', 'keep', ...job('id < 9')])).code).toBe(0);
    expect((await run(['copy', ...job('id < 9'), '--once'])).code).toBe(0);
    expect((await run(['state', 'set', '1500', ...job('id < 9')])).stdout).toContain('1500');
    expect((await run(['state', 'show'])).errors).toEqual([expect.stringContaining('give a DAG file')]);
  });
});
