import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CROWD, crowdedTable, forgetWhatCanBe } from './crowd';
import { age, poller } from './support';

for (const kind of ['postgres', 'mariadb']) {
  describe.skipIf(!hasServer(kind))(`late commits on ${kind}, for a role that may only SELECT`, () => {
    let db;
    beforeAll(async () => {
      db = await createTestDatabase(kind);
    });
    afterAll(() => db.drop());

    test.each([
      ['id', 'COMMIT', [1]],
      ['id', 'ROLLBACK', []],
      ['at', 'COMMIT', [1]],
      ['at', 'ROLLBACK', []],
    ])(
      'watermark %s delays no row, and outlasts a long transaction that ends in %s',
      async (watermark, end, late) => {
        const { slow, insert, crowd, source } = await crowdedTable(db, watermark);
        await slow.query(`BEGIN; ${insert}`);
        await crowd();
        expect(await source.ids()).toHaveLength(CROWD);
        await forgetWhatCanBe(source);
        await slow.query(end);
        expect(await source.ids()).toEqual(late);
        await forgetWhatCanBe(source);
        expect(source.remembered()).toBeLessThan(CROWD);
      },
    );

    test('the log names a transaction that keeps the checkpoint growing, and maxWaitMs gives up on it', async () => {
      const { slow, insert, crowd, source } = await crowdedTable(db, 'at', { maxWaitMs: 3_600_000 });
      await slow.query(`BEGIN; ${insert}`);
      await crowd();
      await source.poll();
      await forgetWhatCanBe(source);
      expect(source.remembered()).toBe(CROWD);
      expect(source.log.lines.at(-1)).toMatch(
        kind === 'postgres' ? /pid \d+.*open for over/ : /uncommitted row/,
      );
      age(60);
      await source.poll();
      expect(source.log.lines.at(-1)).toMatch(/gave up on /);
      await slow.query('COMMIT');
      await expect(source.poll()).rejects.toMatchObject({ code: 'ROWS_MISSED' });
    });

    if (kind !== 'postgres') return;

    test('a transaction that has only begun is outlasted, and a later one holds nothing back', async () => {
      const { slow, insert, crowd, source } = await crowdedTable(db, 'at');
      await slow.query('BEGIN');
      await crowd();
      await source.poll();
      await forgetWhatCanBe(source);
      await slow.query(`${insert}; COMMIT; BEGIN`);
      expect(await source.ids()).toEqual([CROWD + 1]);
      await forgetWhatCanBe(source);
      await slow.query('COMMIT; BEGIN');
      await source.poll();
      expect(source.remembered()).toBeLessThan(CROWD);
    });

    test('neither other databases nor other readers keep the checkpoint growing', async () => {
      const { crowd, source } = await crowdedTable(db, 'at');
      const other = await createTestDatabase(kind);
      const open = await other.connect();
      await open.query('BEGIN; CREATE TABLE t (id int)');
      const reader = poller(db, { query: 'SELECT generate_series(1, 5000000)' }).source[
        Symbol.asyncIterator
      ]();
      await reader.next();
      await crowd();
      await source.poll();
      await forgetWhatCanBe(source);
      expect(source.remembered()).toBeLessThan(CROWD);
      await reader.return();
      await other.drop();
    });
  });
}
