import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRecords } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { census, following, login, onEachServer, series } from './support';

const stateDir = mkdtempSync(join(tmpdir(), 'rowline-tables-'));
afterAll(() => rmSync(stateDir, { recursive: true }));

function logged() {
  const lines = [];
  const note = (_fields, message) => lines.push(message);
  return { lines, log: { debug() {}, info: note, warn: note, error: note } };
}

function sourceOf(...batches) {
  async function* read() {
    yield* batches;
  }
  const traits = { resumable: false, bounded: true, repeatable: true, emits: ['insert', 'delete'] };
  return { role: 'source', ...traits, plan: async () => ({ identity: {}, parts: [{ id: '', read }] }) };
}

onEachServer((databases) => {
  const { kind } = databases;
  const sinkFor = (tableName, options = {}) => {
    const sink = jdbcSink({ ...login(databases.target), tableName, ...options });
    onTestFinished(() => sink.close());
    return sink;
  };
  const read = (query) => jdbcSource({ ...login(databases.source), query });
  const rows = async (sql) => (await databases.target.rows(sql)).map(String);
  const run = (source, sink, options = {}) => pipe(source, sink, { stateDir, log: logged().log, ...options });

  describe('fields', () => {
    test.each([{}, { ignoreUnknownFields: true }, { addColumns: true }])(
      'find their columns in any case, with %o',
      async (options) => {
        await databases.target.query('CREATE TABLE genre (genreid int PRIMARY KEY, name text)');
        onTestFinished(() => databases.target.query('DROP TABLE genre'));
        const sink = sinkFor('genre', { ...options, writeMode: 'UPSERT', upsertKeyColumns: 'GenreId' });
        await run(read(`SELECT 1 AS "GenreId", 'Rock' AS "Name"`), sink);
        await sink.write([
          { GenreId: 2, NAME: 'Jazz' },
          { genreid: 3, Name: 'Pop' },
        ]);
        expect(await rows('SELECT * FROM genre ORDER BY 1')).toEqual(['1,Rock', '2,Jazz', '3,Pop']);
      },
    );

    test('that differ only in case do not share a column', async () => {
      await databases.target.query('CREATE TABLE twice (name text)');
      await expect(sinkFor('twice').write([{ Name: 'a', NAME: 'b' }])).rejects.toThrow(/two fields name/);
    });

    test('of which none has a column make a bad row', async () => {
      await databases.target.query('CREATE TABLE unmatched (id int)');
      const sink = sinkFor('unmatched', { ignoreUnknownFields: true });
      await expect(sink.write([{ id: 1, x: 1 }, { x: 2 }])).rejects.toThrow(/row 2: none of the fields/);
      await expect(run(read('SELECT 1 AS x'), sink)).rejects.toThrow(/none of the fields has a column/);
      expect(await rows('SELECT * FROM unmatched')).toEqual([]);
    });

    test('for a generated column are left out, and the log says so', async () => {
      const twin = 'CREATE TABLE twin (id int PRIMARY KEY, doubled int GENERATED ALWAYS AS (id * 2) STORED)';
      await databases.source.query(`${twin}; INSERT INTO twin (id) VALUES (4)`);
      await databases.target.query(twin);
      const { lines, log } = logged();
      for (const writeMode of ['INSERT', 'UPSERT'])
        await run(read('SELECT * FROM twin'), sinkFor('twin', { writeMode }), { log });
      expect(await rows('SELECT * FROM twin')).toEqual(['4,8']);
      expect(lines.filter((line) => line.includes('computes "doubled" itself'))).toHaveLength(2);
    });
  });

  describe('a table that refers to itself', () => {
    let tables = 0;
    async function staff() {
      const name = `staff_${tables++}`;
      await databases.target.query(
        `CREATE TABLE ${name} (id int PRIMARY KEY, boss int, CHECK (id <> 0), FOREIGN KEY (boss) REFERENCES ${name} (id))`,
      );
      return name;
    }
    /** Each batch is as much as the queue takes at a time. */
    const heavy = (continues, ...records) => ({
      changes: [{ op: 'insert', rows: { ...fromRecords(records), bytes: 9_000_000 } }],
      continues,
    });

    test.each(['INSERT', 'UPSERT'])('takes rows that all refer to the last, by %s', async (writeMode) => {
      const table = await staff();
      const source = read(`SELECT seq AS id, 5000 AS boss FROM ${series(databases, 5000)}`);
      expect(await run(source, sinkFor(table, { writeMode }))).toMatchObject({ written: 5000 });
      expect(await census(databases.target, table)).toEqual([5000, 5000]);
    });

    test.each([false, true])(
      'waits for a parent in later batches, in one transaction: %s',
      async (joined) => {
        const table = await staff();
        const batches = [
          [1, null],
          [2, 3],
          [3, 5],
          [4, 1],
          [5, 4],
          [6, 6],
        ].map(([id, boss]) => heavy(joined && id < 6, { id, boss }));
        expect(await run(sourceOf(...batches), sinkFor(table))).toMatchObject({ written: 6 });
        expect(await census(databases.target, table)).toEqual([6, 6]);
      },
    );

    test('refuses only the rows that are bad, by their places in the input', async () => {
      const records = [
        [1, 4],
        [2, 99],
        [0, 4],
        [3, 2],
        [4, null],
      ].map(([id, boss]) => ({ id, boss }));
      const source = sourceOf(...records.map((record) => heavy(false, record)));
      const table = await staff();
      const report = await run(source, sinkFor(table, { onRowError: 'REJECT_ROW' }));
      expect(report).toMatchObject({ written: 2, rejected: 3 });
      expect(await rows(`SELECT id FROM ${table} ORDER BY id`)).toEqual(['1', '4']);
      await expect(sinkFor(await staff()).write(records)).rejects.toThrow(/refused row 2\b/);
    });
  });

  test('a stream goes on while one bad row is updated again and again', async () => {
    const { source, target } = databases;
    await source.query('CREATE TABLE nagging (id int PRIMARY KEY, w int); INSERT INTO nagging VALUES (1, 1)');
    await target.query('CREATE TABLE nagging (id int PRIMARY KEY, w int CHECK (w > 12))');
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const stream = jdbcSource({ ...login(source), ...following('nagging', 'w') });
    const sink = sinkFor('nagging', { writeMode: 'UPSERT', onRowError: 'REJECT_ROW' });
    const job = run(stream, sink, { signal: stop.signal });
    const until = (table, count) =>
      vi.waitUntil(async () => (await census(target, table).catch(() => []))[0] === count, 30_000);
    for (let w = 1; w <= 12; w++) {
      await until('rowline_dead_letters', w);
      await source.query('UPDATE nagging SET w = w + 1');
    }
    await until('nagging', 1);
    stop.abort();
    expect(await job).toMatchObject({ written: 1, rejected: 12 });
  });

  test('a delete finds a row whose key the column has rounded', async () => {
    const time = kind === 'postgres' ? 'timestamptz(0)' : 'timestamp(0)';
    await databases.target.query(`CREATE TABLE coarse (at ${time}, n decimal(4,1), PRIMARY KEY (at, n))`);
    const key = (seconds) => ({ at: `2026-07-23T14:02:${seconds}Z`, n: '1.26' });
    const changes = [
      { op: 'insert', rows: fromRecords(['11.7', '21.2', '31'].map(key)) },
      { op: 'delete', rows: fromRecords(['11.7', '21.2'].map(key)) },
    ];
    await run(sourceOf({ changes }), sinkFor('coarse'));
    expect(await rows('SELECT count(*) FROM coarse')).toEqual(['1']);
  });

  test('concurrent INSERT_IGNORE calls share transactions, and each learns its own counts', async () => {
    await databases.target.query('CREATE TABLE crowded (id int PRIMARY KEY)');
    const sink = sinkFor('crowded', { writeMode: 'INSERT_IGNORE' });
    await sink.write([{ id: 0 }]);
    const ids = Array.from({ length: 800 }, (_, call) => call % 400);
    const counts = await Promise.all(ids.map((id) => sink.write([{ id }])));
    expect(counts.map(({ skipped }) => skipped)).toEqual(ids.map((_, call) => +(call === 0 || call >= 400)));
    if (kind === 'postgres')
      expect(Number(await rows('SELECT count(DISTINCT xmin::text) FROM crowded'))).toBeLessThan(5);
  });

  if (kind !== 'postgres') return;

  test('a name with a dot is not created beside the table that was meant', async () => {
    await databases.target.query('CREATE SCHEMA an; CREATE TABLE an.t (id int)');
    await expect(sinkFor('an.t', { createTable: true }).write([{ id: 1 }])).rejects.toThrow(
      /"an" as schemaName/,
    );
  });

  test('ids for a serial column bring a warning that names keepIdentity', async () => {
    await databases.target.query('CREATE TABLE counted (id serial)');
    const { lines, log } = logged();
    await run(read('SELECT 7 AS id'), sinkFor('counted'), { log });
    expect(lines).toContainEqual(expect.stringContaining('keepIdentity'));
    const input = { columns: [{ name: 'id', type: { kind: 'integer', bits: 32 } }], streaming: false };
    const check = (options) =>
      sinkFor('counted', options).check({ log, signal: new AbortController().signal }, input);
    expect(await check({})).toMatchObject([{ severity: 'warning', option: 'keepIdentity' }]);
    expect(await check({ keepIdentity: true })).toEqual([]);
  });
});
