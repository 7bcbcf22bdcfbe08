import { expect, it } from 'vitest';
import { type Bench, upTo } from './bench';

const rejecting = { onRowError: 'REJECT_ROW', onReject: (): void => {} } as const;

export function insertCases(bench: Bench): void {
  const { ddl } = bench.profile;
  const positive = (): Promise<string> => bench.keyedTable({ v: ddl.integer }, 'CHECK ("v" > 0)');

  it('writes every row of several batches, and counts them', async () => {
    const table = await bench.table({ id: ddl.integer });
    const result = await bench.sink(table, { batchSize: 3 }).write(upTo(10).map((id) => ({ id })));
    expect(result).toMatchObject({ written: 10, rejected: 0 });
    expect(await bench.ids(table)).toEqual(upTo(10));
  });

  it('writes more values at once than one statement has parameters', async () => {
    const names = upTo(120).map((index) => `c${index}`);
    const table = await bench.table(Object.fromEntries(names.map((name) => [name, ddl.integer])));
    await bench.sink(table).write(upTo(600).map((id) => Object.fromEntries(names.map((name) => [name, id]))));
    expect(await bench.run(`SELECT COUNT(*) AS n, SUM("c120") AS s FROM "${table}"`)).toEqual([
      ['600', '180300'],
    ]);
  });

  it('gives an absent field the default, and null NULL', async () => {
    const table = await bench.table({ id: `${ddl.integer} DEFAULT 9`, n: `${ddl.integer} DEFAULT 7` });
    await bench.sink(table).write([{ id: 1, n: null }, { id: 2 }, { n: 5, id: 3 }, {}]);
    expect(await bench.contents(table)).toEqual([
      ['1', null],
      ['2', '7'],
      ['3', '5'],
      ['9', '7'],
    ]);
  });

  it('numbers rows of different shapes in their order', async () => {
    const table = await bench.table({ id: ddl.identity, a: ddl.integer, b: `${ddl.integer} DEFAULT 0` });
    await bench.sink(table).write([{ a: 1 }, { a: 2, b: 1 }, { a: 3 }, { a: 4, b: 1 }]);
    expect((await bench.contents(table)).map(([, a]) => a)).toEqual(['1', '2', '3', '4']);
  });

  it('rolls back the whole batch of a refused row, and keeps the batches before it', async () => {
    const from = await bench.keyedTable({ v: ddl.integer });
    const to = await positive();
    await bench.sink(from).write(upTo(12).map((id) => ({ id, v: id === 7 ? -1 : 1 })));
    await expect(bench.pipe(bench.wholeTable(from), bench.sink(to, { batchSize: 4 }))).rejects.toThrow(
      /row 7\b/,
    );
    expect(await bench.ids(to)).toEqual(upTo(4));
  });

  it('refuses a key that exists, and works afterwards', async () => {
    const table = await bench.keyedTable();
    const sink = bench.sink(table);
    await sink.write([{ id: 1 }]);
    await expect(sink.write([{ id: 2 }, { id: 1 }])).rejects.toThrow();
    await sink.write([{ id: 3 }]);
    expect(await bench.ids(table)).toEqual([1, 3]);
  });

  it('rejects only the rows that break a constraint', async () => {
    const table = await bench.keyedTable({ v: `${ddl.integer} NOT NULL` }, 'CHECK ("v" > 0)');
    const records = upTo(300).map((id) => ({ id, v: id % 100 === 1 ? 0 : id }));
    const result = await bench
      .sink(table, rejecting)
      .write([...records, { id: 2, v: 9 }, { id: 400, v: null }, { id: 401 }]);
    expect(result).toMatchObject({ written: 297, rejected: 6 });
    expect(await bench.contents(table)).toEqual(
      records.filter(({ v }) => v).map(({ id }) => [`${id}`, `${id}`]),
    );
  });

  it('checks foreign keys', async (test) => {
    bench.needs(test, 'foreignKeys');
    const parent = await bench.keyedTable();
    await bench.run(`INSERT INTO "${parent}" VALUES (1)`);
    const child = await bench.keyedTable(
      { p: ddl.integer },
      `FOREIGN KEY ("p") REFERENCES "${parent}" ("id")`,
    );
    await bench.sink(child, rejecting).write(upTo(200).map((id) => ({ id, p: id === 200 ? 2 : 1 })));
    expect(await bench.ids(child)).toEqual(upTo(199));
  });

  it('fires a trigger once for each row that stays', async (test) => {
    bench.needs(test, 'triggers');
    const table = await positive();
    const audit = await bench.table({ id: ddl.integer });
    for (const statement of bench.profile.auditTrigger(table, audit)) await bench.database.query(statement);
    const result = await bench.sink(table, rejecting).write(upTo(200).map((id) => ({ id, v: 200 - id })));
    expect(result).toMatchObject({ written: 199, rejected: 1 });
    expect(await bench.ids(audit)).toEqual(upTo(199));
  });

  it('skips and counts the rows whose key exists with INSERT_IGNORE, and hides no other error', async () => {
    const table = await positive();
    await bench.run(`INSERT INTO "${table}" VALUES (1, 1)`);
    const sink = bench.sink(table, { writeMode: 'INSERT_IGNORE', ...rejecting });
    const result = await sink.write([
      { id: 1, v: 9 },
      { id: 2, v: 2 },
      { id: 2, v: 9 },
      { id: 3, v: -1 },
      { id: 4, v: 4 },
    ]);
    expect(result).toMatchObject({ written: 2, skipped: 2, rejected: 1 });
    expect(await bench.contents(table)).toEqual([
      ['1', '1'],
      ['2', '2'],
      ['4', '4'],
    ]);
  });
}
