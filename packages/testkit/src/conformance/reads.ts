import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { type Bench, collect, rowSetsOf, rowsOf, upTo } from './bench';

export function readCases(bench: Bench): void {
  const { ddl } = bench.profile;

  async function numbered(count: number): Promise<string> {
    const table = await bench.keyedTable({ s: ddl.text });
    await bench.sink(table).write(upTo(count).map((id) => ({ id, s: `${id}`.padStart(40, '.') })));
    return table;
  }

  /** A billion rows, which only a read that streams can start on. */
  async function endlessQuery(): Promise<string> {
    const table = await numbered(1000);
    return `SELECT a."id", b."s" FROM "${table}" a CROSS JOIN "${table}" b CROSS JOIN "${table}" c`;
  }

  it("gives every row in the query's order, whatever fetchSize is", async () => {
    const source = bench.source(`SELECT "id" FROM "${await numbered(2500)}" ORDER BY "id" DESC`, {
      fetchSize: 70,
    });
    const sets = await collect(rowSetsOf(source, 300));
    expect(Math.max(...sets.map((data) => data.length))).toBeLessThanOrEqual(300);
    expect(sets.flatMap((data) => data.rows().map(([id]) => Number(id)))).toEqual(upTo(2500).reverse());
  });

  it('gives nothing for an empty result', async () => {
    expect(await collect(bench.wholeTable(await bench.keyedTable()))).toEqual([]);
  });

  it('takes a query as people write it', async () => {
    const query = `-- it's a comment
      WITH "few" AS (SELECT "id" FROM "${await numbered(3)}" WHERE "id" > 1)
      SELECT "id", ':watermark ? $1 ;' AS "note" /* ; */ FROM "few" ORDER BY "id";`;
    const records = await collect(bench.source(query));
    expect(records.map(({ id, note }) => [Number(id), note])).toEqual([
      [2, ':watermark ? $1 ;'],
      [3, ':watermark ? $1 ;'],
    ]);
  });

  it('reads every row once in parts, NULL keys too', async () => {
    const table = await bench.keyedTable({ k: ddl.integer });
    await bench.sink(table).write(upTo(200).map((id) => ({ id, k: id % 10 === 0 ? null : 100 - id })));
    const source = bench.source(`SELECT * FROM "${table}"`, { partitionColumn: 'k', partitions: 3 });
    expect((await rowsOf(source)).map(([id]) => Number(id)).sort((a, b) => a - b)).toEqual(upTo(200));
  });

  it('starts on an endless result, and stops when the reader does', async () => {
    let rows = 0;
    for await (const _record of bench.source(await endlessQuery())) if (++rows === 3000) break;
    expect(rows).toBe(3000);
  });

  it('holds the server back while the reader waits, and fails if the result is cut short', async (test) => {
    bench.needs(test, 'network');
    const { proxy, jdbcUrl } = await bench.proxy();
    const sets = rowSetsOf(bench.source(await endlessQuery(), { jdbcUrl }));
    await sets.next();
    for (let before = -1; before !== proxy.bytesFromServer; await sleep(200)) {
      before = proxy.bytesFromServer;
      // The buffers of the kernel hold a few megabytes.
      expect(before).toBeLessThan(64 << 20);
    }
    proxy.cut();
    await expect(collect(sets)).rejects.toMatchObject({ kind: 'transient' });
  });
}
