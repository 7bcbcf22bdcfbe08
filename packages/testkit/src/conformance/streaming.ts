import { setTimeout as sleep } from 'node:timers/promises';
import type { Value } from '@rowline/core';
import type { JdbcSinkOptions } from '@rowline/jdbcsink';
import type { JdbcSource } from '@rowline/jdbcsource';
import type { FlowReport } from '@rowline/runner';
import { expect, it, onTestFinished } from 'vitest';
import { type Bench, upTo } from './bench';

/** Four rising values of each type. The middle two are as close as the type allows. */
const WATERMARKS = {
  integer: [-5, -1, 0, 7],
  bigint: [-(2n ** 63n), 2n ** 53n, 2n ** 53n + 1n, 2n ** 63n - 1n],
  decimal: ['-0.5', '1234567890123456.0001', '1234567890123456.0002', '1234567890123457'],
  timestamp: [
    '1901-01-01T00:00:00',
    '2026-09-27T03:00:00.123456',
    '2026-09-27T03:00:00.123457',
    '2999-01-01T00:00:00',
  ],
  date: ['1901-01-01', '2024-02-28', '2024-02-29', '2999-01-01'],
  text: ['a', "b'\\ é1", "b'\\ é2", 'c'],
} satisfies Record<string, Value[]>;

export function streamingCases(bench: Bench): void {
  const { ddl } = bench.profile;

  const following = (table: string, column: string, select = '"id", "w"'): JdbcSource =>
    bench.source(`SELECT ${select} FROM "${table}" WHERE "${column}" > :watermark ORDER BY "${column}"`, {
      watermarkColumn: column,
      pollIntervalMs: 20,
    });

  /** A fresh run of one job, which has only the target's checkpoint to go on. */
  const catchUp = (from: string, to: string, options?: Partial<JdbcSinkOptions>): Promise<FlowReport> =>
    bench.pipe(following(from, 'w'), bench.sink(to, options), { once: true });

  for (const [name, values] of Object.entries(WATERMARKS)) {
    it(`follows a watermark of type ${name} across restarts`, async (test) => {
      const w = ddl[name as keyof typeof WATERMARKS];
      if (!w) return test.skip('no such type');
      const from = await bench.keyedTable({ w });
      const to = await bench.table({ id: ddl.integer, w });
      const records = values.map((value, id) => ({ id, w: value }));
      const feed = bench.sink(from);
      for (const arrivals of [records.slice(0, 2), [], records.slice(2)]) {
        await feed.write(arrivals);
        expect(await catchUp(from, to)).toMatchObject({ written: arrivals.length });
      }
      expect(await bench.contents(to)).toEqual(await bench.contents(from));
    });

    it(`delivers a row that lands among earlier values of type ${name}, once`, async (test) => {
      const w = ddl[name as keyof typeof WATERMARKS];
      if (!w) return test.skip('no such type');
      const [from, to] = [await bench.keyedTable({ w }), await bench.table({ id: ddl.integer, w })];
      const records = values.map((value, id) => ({ id, w: value }));
      for (const ids of [[1, 3], [], [0, 2], []]) {
        await bench.sink(from).write(records.filter(({ id }) => ids.includes(id)));
        expect(await catchUp(from, to)).toMatchObject({ written: ids.length });
      }
      expect(await bench.contents(to)).toEqual(await bench.contents(from));
    });
  }

  it('resumes inside a tie that is larger than a batch', async () => {
    const from = await bench.keyedTable({ w: ddl.integer });
    const to = await bench.keyedTable({ w: ddl.integer });
    await bench.sink(from).write(upTo(9).map((id) => ({ id, w: 7 })));
    // A row in the way stops the first run partway.
    await bench.run(`INSERT INTO "${to}" VALUES (6, 0)`);
    await expect(catchUp(from, to, { batchSize: 2 })).rejects.toThrow();
    await bench.run(`DELETE FROM "${to}" WHERE "w" = 0`);
    expect((await bench.ids(to)).length).toBeGreaterThan(0);
    await catchUp(from, to, { batchSize: 2 });
    expect(await bench.ids(to)).toEqual(upTo(9));
  });

  it('delivers a later row with the last value, once', async () => {
    const columns = { id: ddl.integer, w: ddl.timestamp };
    const from = await bench.table(columns);
    const to = await bench.table(columns);
    for (const id of [5, 3, 5]) {
      await bench.sink(from).write([{ id, w: '2026-01-01T09:00:00' }]);
      await catchUp(from, to);
    }
    expect(await bench.ids(to)).toEqual([3, 5, 5]);
  });

  it('stores dead letters with the position that passes them', async () => {
    const from = await bench.keyedTable({ w: ddl.integer });
    const to = await bench.keyedTable({ w: ddl.integer }, 'CHECK ("w" <> 2)');
    await bench.sink(from).write(upTo(3).map((id) => ({ id, w: id })));
    const options = { onRowError: 'REJECT_ROW' } as const;
    expect(await catchUp(from, to, options)).toMatchObject({ read: 3, written: 2, rejected: 1 });
    expect(await catchUp(from, to, options)).toMatchObject({ read: 0 });
    const letters = (await bench.run('SELECT record FROM rowline_dead_letters')).flat();
    expect(letters).toEqual(['{"id":2,"w":2}']);
  });

  it('writes each row once when two copies of a job run', async () => {
    const columns = { id: ddl.integer, w: ddl.integer };
    const from = await bench.table(columns);
    const to = await bench.table(columns);
    await bench.sink(from).write(upTo(200).map((id) => ({ id, w: id })));
    const options = { once: true, timing: { standbyMs: 100 } };
    const copy = (): Promise<FlowReport> =>
      bench.pipe(following(from, 'w'), bench.sink(to, { batchSize: 20 }), options);
    await Promise.all([copy(), copy()]);
    expect(await bench.ids(to)).toEqual(upTo(200));
  });

  for (const column of ['id', 'w']) {
    const watermark = column === 'id' ? 'an id' : 'a timestamp';
    it(`delivers ${watermark} whose transaction ends late`, async (test) => {
      bench.needs(test, 'concurrentWriters');
      bench.needs(test, 'lateCommits');
      const from = await bench.table({ id: ddl.identity, w: ddl.stamped, n: ddl.integer });
      const to = await bench.table({ n: ddl.integer });
      const insert = (n: number): string => `INSERT INTO "${from}" ("n") VALUES (${n})`;
      const stop = new AbortController();
      const sink = bench.sink(to, { ignoreUnknownFields: true });
      const job = bench.pipe(following(from, column, '*'), sink, { signal: stop.signal });
      onTestFinished(async () => {
        stop.abort();
        await job;
      });
      const arrived = (numbers: number[]): Promise<unknown> =>
        Promise.race([job, expect.poll(() => bench.ids(to), { timeout: 20_000 }).toEqual(numbers)]);

      await bench.run(insert(1));
      await arrived([1]);
      const committed = await bench.begin(insert(2));
      const abandoned = await bench.begin(insert(3));
      await bench.run(insert(4));
      // Long enough for a poll to move past the open rows, unless reading waits for their locks.
      await sleep(400);
      await committed.query('COMMIT');
      await abandoned.query('ROLLBACK');
      await arrived([1, 2, 4]);
    });
  }
}
