import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRecords, RowlineError, rowSet } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { pipe, replay, runJob, transform } from '@rowline/runner';
import { createTestDatabase, hasServer, startProxy } from '@rowline/testkit/servers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const silent = { debug() {}, info() {}, warn() {}, error() {} };
const INTEGER = { kind: 'integer', bits: 32 };
const change = (op, name, ...records) => ({ op, table: { name }, rows: fromRecords(records) });
/** Claims to weigh 3 MB, so that a few of them are more than a queue holds. */
const heavy = (name, ...records) => {
  const rows = fromRecords(records);
  return { op: 'insert', table: { name }, rows: rowSet(rows.columns, rows.rows(), 3_000_000) };
};

/** A log of transactions, each a list of batches, each a list of changes. `before` may throw. */
function logSource(transactions, before = async (_transaction, _batch) => {}) {
  async function* read(_context, { position }) {
    for (let at = position?.value ?? 0; at < transactions.length; at++) {
      for (const [index, changes] of transactions[at].entries()) {
        await before(at, index);
        const isLast = index === transactions[at].length - 1;
        yield isLast
          ? { changes, position: { version: 1, value: at + 1, label: `${at + 1}` } }
          : { changes, continues: true };
      }
    }
  }
  return {
    role: 'source',
    resumable: true,
    bounded: false,
    repeatable: true,
    namesTables: true,
    emits: ['insert', 'upsert', 'delete', 'deleteWhere'],
    plan: async () => ({ identity: {}, parts: [{ id: '', read }] }),
  };
}

for (const kind of ['postgres', 'mariadb']) {
  describe.skipIf(!hasServer(kind))(`changes on ${kind}`, () => {
    let db;
    let stateDir;
    let jobs = 0;
    const sinkWith = (options = {}) =>
      jdbcSink({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, ...options });
    const job = () => ({ jobId: `job${++jobs}`, once: true, stateDir, log: silent });
    const ids = async (table) => (await db.rows(`SELECT id FROM ${table} ORDER BY id`)).flat().map(Number);
    beforeAll(async () => {
      db = await createTestDatabase(kind);
      stateDir = mkdtempSync(join(tmpdir(), 'rowline-changes-'));
    });
    afterAll(async () => {
      rmSync(stateDir, { recursive: true });
      await db.drop();
    });

    test('to several tables end as they would one by one', async () => {
      await db.query('CREATE TABLE one (id int PRIMARY KEY, v int)');
      await db.query('CREATE TABLE two (id int, part varchar(5), v int, PRIMARY KEY (id, part))');
      const step = fc.record({
        op: fc.constantFrom('upsert', 'upsert', 'delete'),
        table: fc.constantFrom('one', 'two'),
        rows: fc.array(fc.record({ id: fc.nat(5), part: fc.constantFrom('a', "b'"), v: fc.nat(99) }), {
          minLength: 1,
        }),
      });
      const model = { one: new Map(), two: new Map() };
      const steps = fc.sample(step, { seed: 3, numRuns: 60 });
      const changes = steps.map(({ op, table, rows }) => {
        const records = rows.map(({ id, part, v }) => (table === 'one' ? { id, v } : { id, part, v }));
        for (const record of records) {
          if (op === 'delete') model[table].delete(`${record.id}${record.part}`);
          else model[table].set(`${record.id}${record.part}`, Object.values(record).map(String));
        }
        return change(op, table, ...records);
      });
      const transactions = [0, 20, 40].map((start) => [changes.slice(start, start + 20)]);
      await pipe(logSource(transactions), sinkWith(), job());
      for (const table of ['one', 'two']) {
        expect((await db.rows(`SELECT * FROM ${table}`)).sort()).toEqual([...model[table].values()].sort());
      }
    });

    test('keep their order across a foreign key, and a delete that it refuses is a dead letter to replay', async () => {
      await db.query('CREATE TABLE parent (id int PRIMARY KEY)');
      await db.query(
        'CREATE TABLE child (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES parent (id))',
      );
      const source = logSource([
        [[change('insert', 'parent', { id: 1 }, { id: 2 }), change('insert', 'child', { id: 7, parent: 1 })]],
        [[change('delete', 'parent', { id: 1 }, { id: 2 })]],
      ]);
      const [sink, options] = [sinkWith({ onRowError: 'REJECT_ROW' }), job()];
      expect(await pipe(source, sink, options)).toMatchObject({ written: 4, rejected: 1 });
      expect(await ids('parent')).toEqual([1]);
      await db.query('DELETE FROM child');
      const graph = [
        { id: 'source', node: source, outputs: ['sink'] },
        { id: 'sink', node: sink },
      ];
      expect(await replay(graph, options)).toMatchObject([{ replayed: 1, kept: 0 }]);
      expect(await ids('parent')).toEqual([]);
    });

    test('pass through a transform with their table, deletes included', async () => {
      await db.query('CREATE TABLE shifted (id int PRIMARY KEY)');
      await db.query('INSERT INTO shifted VALUES (1)');
      const seen = [];
      const shift = transform(({ id }, { op, table }) => {
        seen.push(`${op} ${table.name}`);
        return { id: id + 1000 };
      });
      const source = logSource([
        [[change('insert', 'shifted', { id: 1 }, { id: 2 }), change('delete', 'shifted', { id: 1 })]],
      ]);
      await pipe(source, sinkWith(), { ...job(), transforms: [shift] });
      expect(await ids('shifted')).toEqual([1, 1002]);
      expect(seen).toEqual(['insert shifted', 'insert shifted', 'delete shifted']);
    });

    test('make a table from its definition, under a name with dots and spaces', async () => {
      const name = 'a.b as c%46;';
      const columns = [
        { name: 'i.d', type: INTEGER },
        { name: '*', type: INTEGER },
      ];
      const where = [{ column: columns[1], operator: '>', value: 5 }];
      const changes = [
        { op: 'define', table: { name, columns, key: ['i.d'] } },
        change(
          'upsert',
          name,
          { 'i.d': 1, '*': 1 },
          { 'i.d': 1, '*': 2 },
          { 'i.d': 2, '*': 6 },
          { 'i.d': 3, '*': 3 },
        ),
        { op: 'deleteWhere', table: { name }, where },
        change('delete', name, { 'i.d': 3 }),
      ];
      await pipe(logSource([[changes]]), sinkWith({ createTable: true }), job());
      expect(await db.rows(`SELECT * FROM ${kind === 'postgres' ? `"${name}"` : `\`${name}\``}`)).toEqual([
        ['1', '2'],
      ]);
    });

    describe('in a transaction larger than memory', () => {
      const large = (table, count = 12) => Array.from({ length: count }, (_, id) => [heavy(table, { id })]);
      const upTo = (count) => Array.from({ length: count }, (_, id) => id);

      test('show all at once, and once each, though the source is cut', async () => {
        await db.query('CREATE TABLE big (id int)');
        const visible = [];
        const source = logSource(
          [[[change('insert', 'big', { id: -1 })]], large('big')],
          async (at, batch) => {
            if (at !== 1 || batch !== 11) return;
            if (visible.push(await ids('big')) === 1) throw new RowlineError('transient', 'LOST', 'cut');
          },
        );
        expect(await pipe(source, sinkWith(), job())).toMatchObject({
          written: 13,
          retries: 1,
          position: '2',
        });
        expect(visible).toEqual([[-1], [-1]]);
        expect(await ids('big')).toEqual([-1, ...upTo(12)]);
      });

      test.each(['cut', 'cutAfterCommit'])('arrive once after a %s of the target', async (fault) => {
        const table = fault === 'cut' ? 'cut_early' : 'cut_late';
        await db.query(`CREATE TABLE ${table} (id int)`);
        const proxy = await startProxy(db);
        onTestFinished(() => proxy.close());
        let passes = 0;
        const source = logSource([large(table)], async (_, batch) => {
          if (batch === 11 && passes++ === 0) void proxy[fault]();
        });
        const jdbcUrl = `${db.jdbcUrlVia(proxy)}${kind === 'postgres' ? '?sslmode=disable' : ''}`;
        expect(await pipe(source, sinkWith({ jdbcUrl }), job())).toMatchObject({ written: 12 });
        expect([await ids(table), passes]).toEqual([upTo(12), fault === 'cut' ? 2 : 1]);
      });

      test('roll back for a bad row near the end, which is named or set aside', async () => {
        await db.query('CREATE TABLE checked (id int CHECK (id <> 10))');
        const source = logSource([large('checked')]);
        await expect(pipe(source, sinkWith(), job())).rejects.toThrow(/refused row 11.*\{"id":10\}/);
        expect(await ids('checked')).toEqual([]);
        const report = await pipe(source, sinkWith({ onRowError: 'REJECT_ROW' }), job());
        expect(report).toMatchObject({ written: 11, rejected: 1, retries: 0 });
      });

      test('arrive once when a table must be made halfway', async () => {
        const source = logSource([[...large('early'), ...large('late', 2)]]);
        await pipe(source, sinkWith({ createTable: true }), job());
        expect([await ids('early'), await ids('late')]).toEqual([upTo(12), upTo(2)]);
      });

      test('do not wait for each other on a pool of one', async () => {
        const tables = ['left_side', 'right_side'];
        for (const table of tables) await db.query(`CREATE TABLE ${table} (id int)`);
        async function* read() {
          for (const changes of large('unused')) yield { changes, continues: true };
          yield { changes: [] };
        }
        const plan = async () => ({ identity: {}, parts: [{ id: '', read }] });
        const source = { ...logSource([]), resumable: false, bounded: true, plan };
        const sinks = tables.map((tableName) => ({ id: tableName, node: sinkWith({ tableName }) }));
        const graph = [{ id: 'source', node: source, outputs: tables }, ...sinks];
        expect(await runJob(graph, { ...job(), pool: { maxSize: 1, minIdle: 1 } })).toMatchObject({
          written: 24,
        });
      });
    });
  });
}
