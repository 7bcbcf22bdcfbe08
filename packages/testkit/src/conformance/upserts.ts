import type { JdbcSinkOptions, TableSink } from '@rowline/jdbcsink';
import { expect, it } from 'vitest';
import { type Bench, upTo } from './bench';

export function upsertCases(bench: Bench): void {
  const { integer, text } = bench.profile.ddl;
  const upserts = (table: string, options: Partial<JdbcSinkOptions> = {}): TableSink =>
    bench.sink(table, { writeMode: 'UPSERT', upsertKeyColumns: 'id', ...options });

  it('inserts and updates on a composite key', async () => {
    const key = { a: `${integer} NOT NULL`, b: `${text} NOT NULL` };
    const table = await bench.table({ v: integer, ...key }, 'PRIMARY KEY ("a", "b")');
    const sink = upserts(table, { upsertKeyColumns: 'b, a' });
    await sink.write([
      { a: 1, b: 'x', v: 1 },
      { a: 1, b: 'y', v: 2 },
    ]);
    const result = await sink.write([
      { a: 1, b: 'x', v: 1 },
      { a: 1, b: 'y', v: 3 },
      { a: 2, b: 'y', v: 4 },
    ]);
    expect(result).toMatchObject({ written: 3, rejected: 0 });
    expect(await bench.contents(table)).toEqual([
      ['1', '1', 'x'],
      ['3', '1', 'y'],
      ['4', '2', 'y'],
    ]);
  });

  it('tells an absent field from null', async () => {
    const table = await bench.keyedTable({ n: `${integer} DEFAULT 7` });
    await bench.run(`INSERT INTO "${table}" VALUES (3, 5)`);
    await upserts(table).write([{ id: 1, n: null }, { id: 2 }, { id: 3 }]);
    expect(await bench.contents(table)).toEqual([
      ['1', null],
      ['2', '7'],
      ['3', '5'],
    ]);
  });

  it('needs a NOT NULL column only for a new row', async () => {
    const table = await bench.keyedTable({ needed: `${integer} NOT NULL`, v: integer });
    await bench.run(`INSERT INTO "${table}" VALUES (1, 5, 0)`);
    const sink = upserts(table, { onRowError: 'REJECT_ROW', onReject: () => {} });
    expect(
      await sink.write([
        { id: 1, v: 1 },
        { id: 2, v: 2 },
      ]),
    ).toMatchObject({ written: 1, rejected: 1 });
    expect(await bench.contents(table)).toEqual([['1', '5', '1']]);
  });

  it('applies a repeated key in order', async () => {
    const table = await bench.keyedTable({ a: integer, b: integer });
    await upserts(table).write([
      { id: 1, a: 1, b: 1 },
      { id: '1', a: 2 },
      ...upTo(50).map((a) => ({ id: 2, a, b: -a })),
    ]);
    expect(await bench.contents(table)).toEqual([
      ['1', '2', '1'],
      ['2', '50', '-50'],
    ]);
  });

  it('compares keys as the database does', async () => {
    const columns = { v: integer, id: `${text} PRIMARY KEY` };
    const together = await bench.table(columns);
    const singly = await bench.table(columns);
    const records = ['a', 'A', 'a ', 'á', 'a'].map((id, v) => ({ id, v }));
    await upserts(together).write(records);
    const sink = upserts(singly);
    for (const record of records) await sink.write([record]);
    expect(await bench.ids(together)).toEqual(await bench.ids(singly));
    expect(await bench.ids(together)).toContain(4);
  });

  it('takes a table whose every column is in the key', async () => {
    const table = await bench.keyedTable();
    const sink = upserts(table);
    await sink.write([{ id: 1 }, { id: 1 }]);
    await sink.write([{ id: 1 }, { id: 2 }]);
    expect(await bench.ids(table)).toEqual([1, 2]);
  });

  it('matches on the named key and no other', async () => {
    const table = await bench.keyedTable({ code: `${text} NOT NULL UNIQUE`, v: integer });
    await bench.run(`INSERT INTO "${table}" VALUES (1, 'x', 10)`);
    await expect(upserts(table).write([{ id: 2, code: 'x', v: 99 }])).rejects.toThrow();
    await expect(
      upserts(table, { upsertKeyColumns: 'code' }).write([{ id: 1, code: 'y', v: 99 }]),
    ).rejects.toThrow();
    expect(await bench.contents(table)).toEqual([['1', 'x', '10']]);
    await upserts(table, { upsertKeyColumns: 'code' }).write([{ code: 'x', v: 11 }]);
    expect(await bench.contents(table)).toEqual([['1', 'x', '11']]);
  });

  it('refuses a key that is not unique', async () => {
    const table = await bench.keyedTable({ loose: integer });
    await expect(upserts(table, { upsertKeyColumns: 'loose' }).write([{ id: 1, loose: 1 }])).rejects.toThrow(
      /upsertKeyColumns/,
    );
    expect(await bench.ids(table)).toEqual([]);
  });

  it('loses no update among writers of the same new keys', async () => {
    const table = await bench.keyedTable({ a: integer, b: integer, c: integer });
    const keys = upTo(300);
    await Promise.all(
      Object.entries({ a: keys, b: keys.toReversed(), c: keys }).map(([column, order]) =>
        upserts(table, { batchSize: 100 }).write(order.map((id) => ({ id, [column]: id }))),
      ),
    );
    expect(await bench.contents(table)).toEqual(keys.map((id) => Array(4).fill(`${id}`)));
  });
}
