import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRecords } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe, replay, runJob } from '@rowline/runner';
import { afterAll, expect, test } from 'vitest';
import { census, following, login, onEachServer, series } from './support';

const stateDir = mkdtempSync(join(tmpdir(), 'rowline-overwrite-'));
const options = { stateDir, log: { debug() {}, info() {}, warn() {}, error() {} } };
afterAll(() => rmSync(stateDir, { recursive: true }));

/** Each id is a batch too large to wait in the queue. A function among them is called in its turn. */
function sourceOf(...steps) {
  async function* read() {
    for (const step of steps) {
      if (typeof step === 'function') await step();
      else yield { changes: [{ op: 'insert', rows: { ...fromRecords([{ id: step }]), bytes: 9_000_000 } }] };
    }
  }
  const traits = { resumable: false, bounded: true, repeatable: false, emits: ['insert'] };
  return { role: 'source', ...traits, plan: async () => ({ identity: {}, parts: [{ id: '', read }] }) };
}

onEachServer((databases) => {
  let tables = 0;
  async function filled(more = '') {
    const name = `refreshed_${databases.kind}_${tables++}`;
    await databases.target.query(
      `CREATE TABLE ${name} (id int, CHECK (id > 0)${more.replaceAll('$', name)}); INSERT INTO ${name} (id) VALUES (8), (9)`,
    );
    return name;
  }
  const sinkFor = (tableName, more = {}) =>
    jdbcSink({ ...login(databases.target), tableName, writeMode: 'OVERWRITE', ...more });
  const ids = async (table) =>
    (await databases.target.rows(`SELECT id FROM ${table} ORDER BY id`)).flat().map(Number);

  test('readers see the old rows until all the new are there, through a view too', async () => {
    const table = await filled();
    await databases.target.query(`CREATE VIEW shown AS SELECT * FROM ${table}`);
    const seen = [];
    const look = async () => seen.push(await ids('shown'));
    await pipe(sourceOf(1, 2, 3, look, 4, look), sinkFor(table, { batchSize: 1 }), options);
    await look();
    expect(seen).toEqual([
      [8, 9],
      [8, 9],
      [1, 2, 3, 4],
    ]);
  });

  test('a failed read, a bad row, a stop or nothing but bad rows leave the old rows', async () => {
    const table = await filled();
    const stop = new AbortController();
    const fail = () => Promise.reject(new Error('the file is cut short'));
    await expect(pipe(sourceOf(1, 2, 3, fail), sinkFor(table), options)).rejects.toThrow(/cut short/);
    await expect(pipe(sourceOf(1, 2, -3), sinkFor(table), options)).rejects.toThrow(/refused row 3/);
    const stopped = pipe(
      sourceOf(1, 2, 3, () => stop.abort()),
      sinkFor(table),
      { ...options, signal: stop.signal },
    );
    await expect(stopped).rejects.toMatchObject({ code: 'INTERRUPTED' });
    const rejecting = sinkFor(table, { onRowError: 'REJECT_ROW' });
    await expect(pipe(sourceOf(-1), rejecting, options)).rejects.toThrow(/keeps its old rows/);
    expect(await ids(table)).toEqual([8, 9]);
  });

  test('a query in partitions replaces the rows once, makes the table if asked, and may be empty', async () => {
    const query = `SELECT seq AS id FROM ${series(databases, 3000)}`;
    const read = (more) => jdbcSource({ ...login(databases.source), query, ...more });
    const sink = sinkFor('made', { createTable: true });
    for (const _ of [1, 2]) await pipe(read({ partitionColumn: 'id', partitions: 3 }), sink, options);
    expect(await census(databases.target, 'made')).toEqual([3000, 3000]);
    await pipe(read({ query: `${query} WHERE seq < 0` }), sink, options);
    expect(await ids('made')).toEqual([]);
  });

  test('two runs at once leave the rows of one', async () => {
    const table = await filled();
    await databases.target.query(`DELETE FROM ${table}`);
    await Promise.all([1, 2].map(() => pipe(sourceOf(1, 2, 3, 4), sinkFor(table), options)));
    expect(await ids(table)).toEqual([1, 2, 3, 4]);
  });

  test('a table that refers to itself is replaced, and one whose delete would cascade is not', async () => {
    const table = await filled(', boss int, PRIMARY KEY (id), FOREIGN KEY (boss) REFERENCES $ (id)');
    await databases.target.query(`UPDATE ${table} SET boss = 8`);
    await pipe(sourceOf(1), sinkFor(table), options);
    const parent = await filled(', PRIMARY KEY (id)');
    const child = await filled(`, FOREIGN KEY (id) REFERENCES ${parent} (id) ON DELETE CASCADE`);
    await expect(pipe(sourceOf(8, 9), sinkFor(parent), options)).rejects.toMatchObject({
      code: 'TABLE_REFERRED_TO',
    });
    expect([await ids(table), await ids(child)]).toEqual([[1], [8, 9]]);
  });

  test('a replay adds the letters of the last run alone, and deletes nothing', async () => {
    const table = await filled(', CONSTRAINT small CHECK (id < 10)');
    const sink = sinkFor(table, { onRowError: 'REJECT_ROW' });
    for (const bad of [11, 12]) await pipe(sourceOf(1, bad), sink, options);
    await databases.target.query(`ALTER TABLE ${table} DROP CONSTRAINT small`);
    const graph = [
      { id: 'source', node: sourceOf(), outputs: ['sink'] },
      { id: 'sink', node: sink },
    ];
    await replay(graph, options);
    expect(await ids(table)).toEqual([1, 12]);
  });

  test('a stream, two sources and a shard are refused', async () => {
    const sink = sinkFor('any');
    const stream = jdbcSource({ ...login(databases.source), ...following('any') });
    await expect(pipe(stream, sink, { ...options, once: true })).rejects.toThrow(/is a stream/);
    const sources = ['a', 'b'].map((id) => ({ id, node: sourceOf(1), outputs: ['sink'] }));
    await expect(runJob([...sources, { id: 'sink', node: sink }], options)).rejects.toThrow(
      /several sources/,
    );
    const shard = { index: 0, count: 2 };
    await expect(
      pipe({ ...sourceOf(1), partitionColumn: 'id' }, sink, { ...options, shard }),
    ).rejects.toThrow(/OVERWRITE/);
  });
});
