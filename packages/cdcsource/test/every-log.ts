import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { cdcSource } from '@rowline/cdcsource';
import { columns, resetState, runJob, serveMetrics, showState, transform } from '@rowline/runner';
import { stdoutSink } from '@rowline/stdio';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { login, pair } from './support';

const ITEMS = 'CREATE TABLE items (id int PRIMARY KEY, name varchar(20), n int)';
const FAMILY = `CREATE TABLE parents (id int PRIMARY KEY, code int UNIQUE);
  CREATE TABLE children (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES parents (id))`;

/** What must hold whichever database's log is read. */
export function describeEveryLog(home, kind) {
  const isPostgres = kind === 'postgres';
  const other = isPostgres ? 'mariadb' : 'postgres';
  const keyless = (name, columnList) =>
    `CREATE TABLE ${name} (${columnList})${isPostgres ? `;\n ALTER TABLE ${name} REPLICA IDENTITY FULL` : ''}`;
  const digits =
    '(SELECT 0 AS d UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4 UNION ALL SELECT 5 UNION ALL SELECT 6 UNION ALL SELECT 7 UNION ALL SELECT 8 UNION ALL SELECT 9)';
  const numbers = `(SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS i FROM ${digits} a, ${digits} b, ${digits} c, ${digits} e) numbers`;

  for (const to of [kind, other]) {
    test(`random transactions end the same in ${to}, with its foreign and unique keys`, async () => {
      const schema = `${FAMILY};\n${keyless('notes', 'n int, word varchar(5)')}`;
      const { source, catchUp, expectEqual } = await pair(home, schema, { to, targetSchema: FAMILY });
      await catchUp();
      const small = fc.nat(5);
      const statement = fc
        .tuple(fc.nat(10), small, small)
        .map(
          ([choice, a, b]) =>
            [
              `INSERT INTO parents VALUES (${a}, ${b})`,
              `UPDATE parents SET code = ${b} WHERE id = ${a}`,
              `UPDATE parents SET id = ${b} WHERE id = ${a}`,
              `DELETE FROM parents WHERE id = ${a}`,
              `INSERT INTO children VALUES (${a}, ${b})`,
              `UPDATE children SET parent = ${b} WHERE id = ${a}`,
              `UPDATE children SET id = ${b} WHERE id = ${a}`,
              `DELETE FROM children WHERE id = ${a}`,
              `INSERT INTO notes VALUES (${a}, ${['NULL', "'a'", "'A'"][b % 3]}), (${a}, 'a')`,
              `UPDATE notes SET n = ${b} WHERE n = ${a}`,
              `DELETE FROM notes WHERE n = ${a}`,
            ][choice],
        );
      for (const statements of fc.sample(fc.array(statement, { minLength: 80, maxLength: 120 }), {
        seed: 16,
        numRuns: 4,
      })) {
        for (const sql of statements) await source.query(sql).catch(() => {});
        await catchUp();
        await expectEqual('parents', 'children', 'notes');
      }
    });
  }

  test('only the rows after a TRUNCATE remain', async () => {
    const { write, catchUp, target } = await pair(home, `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1)`, {
      to: other,
    });
    await catchUp();
    await write(
      `INSERT INTO items VALUES (2, 'b', 2);\nTRUNCATE items;\nINSERT INTO items VALUES (3, 'c', 3)`,
    );
    await catchUp();
    expect(await target.rows('SELECT id FROM items')).toEqual([['3']]);
  });

  test('rows that are written all through the first load arrive once', async () => {
    const { source, follow, untilEqual, loads } = await pair(
      home,
      `${keyless('notes', 'n int')};\nINSERT INTO notes SELECT i FROM ${numbers}`,
      { to: other },
    );
    const writer = await source.connect();
    follow();
    for (let n = 0, more = 20; more > 0; n++, more -= loads('notes'))
      await writer.query(`INSERT INTO notes VALUES (${n})`);
    await untilEqual('notes');
  });

  // The rest do not depend on which of the two servers writes the binary log.
  if (kind === 'mysql') return;

  test('two rows swap a unique value through a third', async () => {
    const { write, catchUp, expectEqual } = await pair(
      home,
      `${FAMILY};\nINSERT INTO parents VALUES (1, 1), (2, 2)`,
      { targetSchema: FAMILY },
    );
    await catchUp();
    await write(`UPDATE parents SET code = 9 WHERE id = 1;
      UPDATE parents SET code = 1 WHERE id = 2;
      UPDATE parents SET code = 2 WHERE id = 1`);
    await catchUp();
    await expectEqual('parents');
  });

  test('a transaction larger than memory is seen whole, also when it must be written in order', async () => {
    const wide = 'CREATE TABLE wide (id int PRIMARY KEY, code int UNIQUE, body text)';
    const { write, target, follow, untilEqual, catchUp } = await pair(
      home,
      `${wide};\nINSERT INTO wide VALUES (-1, -1, ''), (-2, -2, '')`,
      { targetSchema: wide },
    );
    await catchUp();
    follow();
    await write(`BEGIN;
      INSERT INTO wide SELECT i, i, repeat('x', 1500) FROM ${numbers};
      UPDATE wide SET code = -9 WHERE id = -1;
      UPDATE wide SET code = -1 WHERE id = -2;
      UPDATE wide SET code = -2 WHERE id = -1;
      COMMIT`);
    const seen = new Set();
    await vi.waitUntil(
      async () => seen.add((await target.rows('SELECT count(*) FROM wide'))[0][0]).has('10002'),
      { timeout: 50_000, interval: 10 },
    );
    expect([...seen].filter((count) => count !== '2')).toEqual(['10002']);
    await untilEqual('SELECT id, code FROM wide');
  });

  test('a row that a repair has brought ahead of its insert is no obstacle', async () => {
    const { write, catchUp, target, expectEqual } = await pair(home, ITEMS);
    await catchUp();
    await write("INSERT INTO items VALUES (1, 'a', 1)");
    await target.query("INSERT INTO items VALUES (1, 'a', 1)");
    await catchUp();
    await expectEqual('items');
  });

  test('a first load that fails goes on with the tables that it lacks', async () => {
    const schema = `${keyless('a', 'n int')};\n${keyless('b', 'n int')};\nINSERT INTO a VALUES (1), (2);\nINSERT INTO b VALUES (1), (-2)`;
    const { write, catchUp, expectEqual, loads } = await pair(home, schema, {
      targetSchema: 'CREATE TABLE b (n int CHECK (n > 0))',
    });
    await expect(catchUp()).rejects.toThrow(/refused/);
    await write(
      'INSERT INTO a VALUES (3);\nDELETE FROM a WHERE n = 1;\nINSERT INTO b VALUES (3);\nUPDATE b SET n = 2 WHERE n < 0',
    );
    await catchUp();
    await expectEqual('a', 'b');
    expect(loads('a')).toBe(1);
  });

  test('a table that has rows is refused until reload names it', async () => {
    const { catchUp, expectEqual } = await pair(home, `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1)`, {
      targetSchema: `${ITEMS};\nINSERT INTO items VALUES (7, 'mine', 7)`,
    });
    await expect(catchUp()).rejects.toMatchObject({ code: 'TABLE_NOT_EMPTY' });
    await catchUp({ reload: 'items' });
    await expectEqual('items');
  });

  test('new tables and columns are followed while the job runs, and a default reloads its table alone', async () => {
    const { write, follow, untilEqual, loads } = await pair(
      home,
      `${ITEMS};\n${FAMILY};\nINSERT INTO items VALUES (1, 'a', 1)`,
      { to: other },
    );
    const { stop } = follow();
    await untilEqual('items');
    await write(`ALTER TABLE items ADD COLUMN plain int;\nINSERT INTO items VALUES (2, 'b', 2, 2)`);
    await untilEqual('items');
    expect(loads('items')).toBe(1);
    await write(`ALTER TABLE items ADD COLUMN filled int DEFAULT 7;
      INSERT INTO parents VALUES (1, 1);
      CREATE TABLE later (id int PRIMARY KEY);
      INSERT INTO later VALUES (1)`);
    await untilEqual('items', 'later', 'parents');
    await write('INSERT INTO later VALUES (2);\nDELETE FROM items WHERE id = 1');
    await untilEqual('items', 'later');
    expect([loads('parents'), (await stop()).error]).toEqual([1, undefined]);
  });

  test('a dropped column stays in the target, and is copied again if it comes back', async () => {
    const { write, catchUp, target, expectEqual } = await pair(
      home,
      `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1)`,
    );
    await catchUp();
    await write(
      `INSERT INTO items VALUES (2, 'b', 2);\nALTER TABLE items DROP COLUMN n;\nINSERT INTO items VALUES (3, 'c')`,
    );
    await catchUp();
    await expectEqual('SELECT id, name FROM items');
    expect(await target.rows('SELECT n FROM items WHERE id = 1')).toEqual([['1']]);
    await write('ALTER TABLE items ADD COLUMN n int');
    await catchUp();
    await expectEqual('items');
  });

  test.for([
    ['ALTER TABLE items RENAME COLUMN name TO title', '"name" was renamed to "title"'],
    [
      `ALTER TABLE items ${isPostgres ? 'ALTER n TYPE' : 'MODIFY n'} decimal(9, 2)`,
      'its column "n" has changed from int',
    ],
  ])('%s stops the job, and says how to go on', async ([change, cause]) => {
    const { write, catchUp, target, expectEqual } = await pair(
      home,
      `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1)`,
    );
    await catchUp();
    await write(`${change};\nINSERT INTO items VALUES (2, 'b', 2.5)`);
    await expect(catchUp()).rejects.toThrow(cause);
    await target.query(change);
    await catchUp({ reload: 'items' });
    await expectEqual('items');
  });

  test('a table that is dropped and made again is copied again', async () => {
    const { write, catchUp, expectEqual } = await pair(
      home,
      `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1)`,
    );
    await catchUp();
    await write(
      `INSERT INTO items VALUES (2, 'b', 2);\nDROP TABLE items;\n${ITEMS};\nINSERT INTO items VALUES (3, 'c', 3)`,
    );
    await catchUp();
    await expectEqual('items');
  });

  test('deletedColumn keeps deleted rows with their last values, and unmarks one that comes back', async () => {
    const schema = `${ITEMS};\n${keyless('notes', 'n int')};\nINSERT INTO items VALUES (1, 'a', 1), (2, 'b', 2), (5, 'e', 5);\nINSERT INTO notes VALUES (1), (1)`;
    const { write, catchUp, target } = await pair(home, schema, {
      to: other,
      sink: { deletedColumn: 'gone' },
    });
    const state = async (list) =>
      (await target.rows(`SELECT ${list} ORDER BY 1, 2`)).map((row) => row.join(' '));
    const isGone = "CASE WHEN gone IS NULL THEN 'live' ELSE 'gone' END";
    await catchUp();
    await write(
      `UPDATE items SET name = 'z' WHERE id = 1;\nINSERT INTO items VALUES (3, 'c', 3);\nDELETE FROM items WHERE id < 4;\nDELETE FROM notes WHERE n = 1;\nINSERT INTO notes VALUES (1)`,
    );
    await catchUp();
    await write(`INSERT INTO items VALUES (2, 'again', 2);\nUPDATE items SET id = 3 WHERE id = 5`);
    await catchUp();
    expect(await state(`id, name, ${isGone} FROM items`)).toEqual(['1 z gone', '2 again live', '3 e live']);
    expect(await state(`n, ${isGone} FROM notes`)).toEqual(['1 gone', '1 gone', '1 live']);
    await write('TRUNCATE items');
    await catchUp();
    expect(await state(`id, ${isGone} FROM items`)).toEqual(['1 gone', '2 gone', '3 gone']);
  });

  test('transforms see the old keys too', async () => {
    const { write, graph, options, target } = await pair(
      home,
      `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1), (2, 'b', 2)`,
    );
    const [log, copy] = graph();
    const nodes = [
      { ...log, outputs: ['rename'] },
      { id: 'rename', node: columns({ rename: 'id=number', exclude: 'n' }), outputs: ['shift'] },
      { id: 'shift', node: transform((row) => ({ ...row, number: row.number + 100 })), outputs: ['copy'] },
      copy,
    ];
    const catchUp = async () =>
      expect((await runJob(nodes, { ...options, once: true })).flows[0].error).toBeUndefined();
    await catchUp();
    await write('UPDATE items SET id = 3 WHERE id = 1;\nDELETE FROM items WHERE id = 2');
    await catchUp();
    expect(await target.rows('SELECT name FROM items WHERE number = 103')).toEqual([['a']]);
    expect(await target.rows('SELECT count(*) FROM items')).toEqual([['1']]);
  });

  test('a program iterates typed changes', async () => {
    const { source, write } = await pair(home, `${ITEMS};\nINSERT INTO items VALUES (1, 'a', 1)`);
    const seen = [];
    for await (const change of cdcSource(login(source))) {
      // TRUNCATE waits for the first load, so the load must not wait for it.
      if (seen.push(change) === 1) void write('UPDATE items SET id = 2;\nDELETE FROM items;\nTRUNCATE items');
      if (change.op === 'truncate') break;
    }
    const position = expect.any(String);
    expect(seen).toEqual([
      { op: 'insert', table: 'items', record: { id: 1, name: 'a', n: 1 } },
      { op: 'update', table: 'items', record: { id: 2, name: 'a', n: 1 }, before: { id: 1 }, position },
      { op: 'delete', table: 'items', record: { id: 2 }, position },
      { op: 'truncate', table: 'items', position },
    ]);
    if (isPostgres) expect(await source.rows('SELECT pubname FROM pg_publication')).toEqual([]);
  });

  test('on standard output each change has its table, its operation and the position of its transaction', async () => {
    const { source, write, options } = await pair(home, ITEMS);
    const stateDir = mkdtempSync(join(tmpdir(), 'rowline-cdc-'));
    const stream = new PassThrough();
    const nodes = [
      { id: 'log', node: cdcSource(login(source)), outputs: ['out'] },
      { id: 'out', node: stdoutSink({}, stream), outputs: [] },
    ];
    onTestFinished(() =>
      resetState(nodes, { ...options, stateDir }).then(() => rmSync(stateDir, { recursive: true })),
    );
    await runJob(nodes, { ...options, stateDir, once: true });
    await write(`INSERT INTO items VALUES (1, 'a', 1);\nUPDATE items SET id = 2;\nDELETE FROM items`);
    await runJob(nodes, { ...options, stateDir, once: true });
    const lines = `${stream.read()}`
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toMatchObject([
      { _table: 'items', _op: 'insert', id: 1 },
      { _table: 'items', _op: 'update', _before: { id: 1 }, id: 2 },
      { _table: 'items', _op: 'delete', id: 2 },
    ]);
    expect(new Set(lines.map((line) => line._position)).size).toBe(3);
  });

  test('state show and the metrics give the lag', async () => {
    const { write, catchUp, graph, options, follow, untilEqual } = await pair(home, ITEMS);
    await catchUp();
    await write(`INSERT INTO items SELECT i, 'a', i FROM ${numbers}`);
    const [{ lag }] = await showState(graph(), options);
    expect(lag.bytes).toBeGreaterThan(100_000);
    expect(lag.seconds).toBeGreaterThan(0);
    expect(lag.retainedBytes >= lag.bytes).toBe(isPostgres);
    const metrics = await serveMetrics({ port: 0 });
    onTestFinished(() => metrics.close());
    follow({}, { metrics });
    await untilEqual('SELECT count(*) FROM items');
    const page = await (await fetch(`http://127.0.0.1:${metrics.port}/metrics`)).text();
    expect(page).toMatch(/^rowline_lag_seconds\{/m);
    expect(page).toMatch(/^rowline_lag_bytes\{/m);
  });

  test('two jobs follow one source, and two copies of one job write each row once', async () => {
    const first = await pair(home, keyless('notes', 'n int'));
    const second = await pair(home, '', { source: login(first.source) });
    await Promise.all([first.catchUp(), second.catchUp()]);
    const jobs = [first.follow(), first.follow(), second.follow()];
    for (let n = 0; n < 30; n++) await first.write(`INSERT INTO notes VALUES (${n})`);
    await first.untilEqual('notes');
    await vi.waitFor(
      async () => expect(await second.target.rows('SELECT count(*) FROM notes')).toEqual([['30']]),
      30_000,
    );
    const flows = await Promise.all(jobs.map(({ stop }) => stop()));
    expect(flows.map(({ error }) => error)).toEqual([undefined, undefined, undefined]);
    expect(flows[2].retries).toBe(0);
  });
}
