import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Row, Source } from '@rowline/core';
import { stdinSource, stdoutSink } from '@rowline/stdio';
import { describe, expect, it } from 'vitest';
import { type Bench, collect, rowsOf, sourceOf } from './bench';
import { badValues, goodCells } from './cells';
import { comparableRows } from './compare';
import type { TypeProfile } from './profile';

/** A table of `id` and `v`, written with the type's good cells. */
export async function filledTable(bench: Bench, type: TypeProfile): Promise<{ table: string; rows: Row[] }> {
  const table = await bench.keyedTable({ v: type.sql });
  const rows = goodCells(type).map((cell, id) => [id, cell]);
  const columns = [
    { name: 'id', type: { kind: 'integer', bits: 32 } as const },
    { name: 'v', type: type.holds },
  ];
  await bench.pipe(sourceOf(columns, rows), bench.sink(table));
  return { table, rows };
}

async function throughJsonLines(bench: Bench, source: Source): Promise<Source> {
  const output = new PassThrough();
  const written = buffer(output);
  await bench.pipe(source, stdoutSink({}, output));
  output.end();
  return stdinSource({}, Readable.from([await written]));
}

function typeCases(bench: Bench, type: TypeProfile): void {
  const newTable = (): Promise<string> => bench.keyedTable({ v: type.sql });

  async function expectRows(table: string, rows: readonly Row[], route?: string): Promise<void> {
    const found = await rowsOf(bench.wholeTable(table));
    expect(comparableRows(found, type.holds), route).toEqual(comparableRows(rows, type.holds));
  }

  it("reads the database's own literals", async () => {
    const table = await newTable();
    const literals = [['NULL', null] as const, ...type.literals];
    for (const [id, [sql]] of literals.entries()) {
      await bench.database.query(`${bench.sql(`INSERT INTO "${table}" ("id", "v")`)} VALUES (${id}, ${sql})`);
    }
    await expectRows(
      table,
      literals.map(([, cell], id) => [id, cell]),
    );
  });

  it('keeps every value on every route', async () => {
    const { table, rows } = await filledTable(bench, type);
    await expectRows(table, rows, 'written and read');

    const created = bench.newName();
    await bench.pipe(bench.wholeTable(table), bench.sink(created, { createTable: true }));
    await expectRows(created, rows, 'copied into a new table');

    // Half of the keys exist, so values take both the insert and the update.
    const upserted = await newTable();
    const upserts = bench.sink(upserted, { writeMode: 'UPSERT', upsertKeyColumns: 'id' });
    await upserts.write(rows.filter((_, id) => id % 2 === 1).map(([id]) => ({ id })));
    await bench.pipe(bench.wholeTable(table), upserts);
    await expectRows(upserted, rows, 'upserted');

    const viaRecords = await newTable();
    await bench.sink(viaRecords).write(await collect(bench.wholeTable(table)));
    await expectRows(viaRecords, rows, 'as library values');

    // JSON lines have one null for both the JSON value and SQL NULL.
    const viaJson = await newTable();
    await bench.pipe(await throughJsonLines(bench, bench.wholeTable(table)), bench.sink(viaJson));
    const isJson = type.holds.kind === 'json';
    const expected = rows.map(([id, cell]) => [id, isJson && cell === 'null' ? null : cell]);
    await expectRows(viaJson, expected, 'through JSON lines');
  });

  const bad = [...badValues(type.holds), ...(type.refuses ?? [])];
  if (bad.length === 0) return;
  it('makes a bad row of each value that it cannot hold', async () => {
    const table = await newTable();
    const sink = bench.sink(table, { onRowError: 'REJECT_ROW', onReject: () => {} });
    const result = await sink.write([null, ...bad].map((v, id) => ({ id, v })));
    const accepted = (await bench.ids(table)).map((id) => bad[id - 1] ?? null);
    expect(accepted).toEqual([null]);
    expect(result).toMatchObject({ written: 1, rejected: bad.length });
  });
}

export function valueCases(bench: Bench): void {
  for (const type of bench.profile.types) describe(type.sql, () => typeCases(bench, type));

  it('keeps the empty string, NULL and their look-alikes apart', async (test) => {
    bench.needs(test, 'emptyString');
    const table = await bench.keyedTable({ s: bench.profile.ddl.text });
    const values = ['', null, 'NULL', ' ', '\\N'];
    await bench.sink(table).write(values.map((s, id) => ({ id, s })));
    expect((await bench.contents(table)).map(([, s]) => s)).toEqual(values);
  });

  it("rounds digits past a column's scale as the database does", async (test) => {
    const { decimal } = bench.profile.ddl;
    if (!decimal) return test.skip('no exact decimal type');
    const ours = await bench.keyedTable({ v: decimal });
    const theirs = await bench.keyedTable({ v: decimal });
    const values = ['0.00005', '-0.00005', '0.00025', '1.99995', '2.00004999'];
    await bench.sink(ours).write(values.map((v, id) => ({ id, v })));
    for (const [id, v] of values.entries()) await bench.run(`INSERT INTO "${theirs}" VALUES (${id}, ${v})`);
    expect(await bench.contents(ours)).toEqual(await bench.contents(theirs));
  });
}
