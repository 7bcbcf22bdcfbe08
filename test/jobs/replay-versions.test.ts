import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRecords } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { pipe, replay } from '@rowline/runner';
import { describe, expect, onTestFinished, test } from 'vitest';
import { login, onEachServer } from './support';

const silent = { debug() {}, info() {}, warn() {}, error() {} };
const upsert = (...records) => ({ op: 'upsert', rows: fromRecords(records) });
const remove = (id) => ({ op: 'delete', rows: fromRecords([{ id }]) });

function sourceOf(...changes) {
  async function* read() {
    yield { changes };
  }
  const traits = { resumable: false, bounded: true, repeatable: true, emits: ['upsert', 'delete'] };
  return { role: 'source', ...traits, plan: async () => ({ identity: {}, parts: [{ id: '', read }] }) };
}

onEachServer((databases) => {
  let tables = 0;

  /** A table that refuses a negative `n` until `mend` is called. */
  async function job(type) {
    const { target } = databases;
    const tableName = `versions_${tables++}`;
    await target.query(
      `CREATE TABLE ${tableName} (id int PRIMARY KEY, n int, m int, CONSTRAINT positive CHECK (n >= 0))`,
    );
    const stateDir = mkdtempSync(join(tmpdir(), 'rowline-replay-'));
    onTestFinished(() => rmSync(stateDir, { recursive: true }));
    const options = { stateDir, dlqConfig: { type }, log: silent };
    const sink = jdbcSink({ ...login(target), tableName, writeMode: 'UPSERT', onRowError: 'REJECT_ROW' });
    const graph = [
      { id: 'source', node: sourceOf(), outputs: ['sink'] },
      { id: 'sink', node: sink },
    ];
    return {
      tableName,
      file: join(stateDir, 'dead-letters.jsonl'),
      run: (...changes) => pipe(sourceOf(...changes), sink, options),
      mend: () => target.query(`ALTER TABLE ${tableName} DROP CONSTRAINT positive`),
      replay: async (more = {}) => (await replay(graph, { ...options, ...more }))[0],
      rows: async () => (await target.rows(`SELECT id, n FROM ${tableName} ORDER BY id`)).map(String),
    };
  }

  describe.each(['table', 'file'])('letters in the %s', (type) => {
    test('are replayed only while they are the newest version of their rows', async () => {
      const { run, mend, replay, rows, file } = await job(type);
      await run(upsert(...[1, 2, 3, 4].map((id) => ({ id, n: 1 }))));
      await run(upsert(...[1, 2, 3, 4, 5, 6].map((id) => ({ id, n: -2 })), { id: 6, n: 3 }));
      // Row 1 goes back to just what the table holds, and row 3 is refused a second time.
      await run(upsert({ id: 1, n: 1 }, { id: '3', n: -3 }), remove(4), remove(5));
      await mend();
      expect(await replay()).toEqual({ sink: 'sink', replayed: 2, kept: 0, superseded: 5 });
      expect(await rows()).toEqual(['1,1', '2,-2', '3,-3', '6,3']);
      expect(await replay()).toEqual({ sink: 'sink', replayed: 0, kept: 0 });
      expect(existsSync(file)).toBe(false);
    });

    test('are still watched after a replay that failed', async () => {
      const { run, mend, replay, rows } = await job(type);
      await run(upsert({ id: 1, n: -1 }));
      expect(await replay()).toMatchObject({ kept: 1 });
      await run(upsert({ id: 1, n: 2 }));
      await mend();
      expect(await replay()).toMatchObject({ replayed: 0, superseded: 1 });
      expect(await rows()).toEqual(['1,2']);
    });

    test('are held if a later version has only some of their fields', async () => {
      const { run, mend, replay, rows } = await job(type);
      await run(upsert({ id: 1, n: -1, m: 1 }, { id: 1, m: 2 }));
      await mend();
      for (const _ of [1, 2]) expect(await replay()).toMatchObject({ replayed: 0, kept: 1, held: 1 });
      expect(await replay({ force: true })).toMatchObject({ replayed: 1, kept: 0 });
      expect(await rows()).toEqual(['1,-1']);
    });
  });

  test('a letter with no key, as the first release wrote them, adds a row but changes none', async () => {
    const { run, mend, replay, rows, file, tableName } = await job('file');
    const line = (id) =>
      `{"version":1,"id":"01bb7e5a3c10-000000000${id}-5d1f0c9a77e2","time":"2027-01-05T10:00:00.000Z","job":"${tableName}","node":"sink","sink":"sink","error":"refused","place":"row ${id}","record":{"id":${id},"n":-1}}\n`;
    writeFileSync(file, line(1) + line(2));
    await run(upsert({ id: 1, n: 2 }));
    await mend();
    expect(await replay()).toMatchObject({ replayed: 1, kept: 1, held: 1 });
    expect(await rows()).toEqual(['1,2', '2,-1']);
    expect(JSON.parse(readFileSync(file, 'utf8')).record).toEqual({ id: 1, n: -1 });
  });
});
