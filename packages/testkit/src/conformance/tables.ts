import { jdbcSource } from '@rowline/jdbcsource';
import { expect, it } from 'vitest';
import { type Bench, collect } from './bench';

const AWKWARD_NAMES = [
  ...['select', 'Mixed Case', 'a.b', 'say "hi"', "it's", 'back`tick', '[a]b]', 'back\\slash', 'größe 表'],
  ...['x; DROP TABLE y --', '? $1 :a @p1 %s', '$&', '__proto__', 'constructor', '1'],
];

export function tableCases(bench: Bench): void {
  const { ddl, quote, allowsName = () => true } = bench.profile;

  it.each(AWKWARD_NAMES.filter(allowsName))('takes %s as the name of a table and a key', async (name) => {
    const columns = `${quote(name)} ${ddl.integer} PRIMARY KEY, ${quote('v')} ${ddl.integer}`;
    await bench.database.query(`CREATE TABLE ${quote(name)} (${columns})`);
    await bench.sink(name).write([{ [name]: 1, v: 1 }]);
    const upserts = bench.sink(name, { writeMode: 'UPSERT', upsertKeyColumns: [name] });
    await upserts.write([
      { [name]: 1, v: 2 },
      { [name]: 2, v: 3 },
    ]);
    const query = `SELECT * FROM ${quote(name)} ORDER BY 1`;
    const records = await collect(jdbcSource({ ...bench.connection, query }));
    expect(records.map((record) => `${Object.entries(record)}`)).toEqual([`${name},1,v,2`, `${name},2,v,3`]);
  });

  it('creates a table with the upsert key as its primary key', async () => {
    const from = await bench.table({ code: ddl.text, v: ddl.integer });
    await bench.run(`INSERT INTO "${from}" VALUES ('a', 1)`);
    const to = bench.newName();
    const options = { createTable: true, writeMode: 'UPSERT', upsertKeyColumns: 'code' } as const;
    await bench.pipe(bench.wholeTable(from), bench.sink(to, options));
    await bench.run(`UPDATE "${from}" SET "v" = 2`);
    await bench.pipe(bench.wholeTable(from), bench.sink(to, options));
    expect(await bench.contents(to)).toEqual([['a', '2']]);
    await expect(bench.run(`INSERT INTO "${to}" VALUES ('a', 3)`)).rejects.toThrow();
  });

  it('refuses, ignores or adds a field that has no column', async () => {
    const table = await bench.keyedTable();
    await expect(bench.sink(table).write([{ id: 1, note: 'a' }])).rejects.toThrow(/note/);
    await bench.sink(table, { ignoreUnknownFields: true }).write([{ id: 2, note: 'b' }]);
    const adding = bench.sink(table, { addColumns: true });
    await adding.write([{ id: 3 }]);
    await adding.write([{ id: 4, note: 'd' }]);
    expect(await bench.contents(table)).toEqual([
      ['2', null],
      ['3', null],
      ['4', 'd'],
    ]);
  });

  it('keeps given ids with keepIdentity, and numbers later rows past them', async () => {
    const table = await bench.table({ id: ddl.identity, v: ddl.integer });
    await bench.sink(table, { keepIdentity: true }).write([
      { id: 0, v: 0 },
      { id: 50, v: 1 },
    ]);
    const upserts = bench.sink(table, { keepIdentity: true, writeMode: 'UPSERT', upsertKeyColumns: 'id' });
    await upserts.write([
      { id: 50, v: 2 },
      { id: 70, v: 3 },
    ]);
    await upserts.close();
    await bench.run(`INSERT INTO "${table}" ("v") VALUES (4)`);
    const rows = await bench.contents(table);
    expect(rows).toEqual([
      ['0', '0'],
      ['50', '2'],
      ['70', '3'],
      [expect.any(String), '4'],
    ]);
  });
}
