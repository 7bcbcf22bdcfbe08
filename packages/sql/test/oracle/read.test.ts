import { BATCH_BYTES } from '@rowline/core';
import { shortestFloat32 } from '@rowline/core/internal';
import fc from 'fast-check';
import oracledb from 'oracledb';
import { describe, expect, it, onTestFinished } from 'vitest';
import { dialect } from '../../src/dialects/oracle/index';
import { catalogueOf, column, field, ScriptedServer, serverError, textRows } from './scripted-server';
import { connect, readAll } from './support';

const QUERY = 'SELECT * FROM t ORDER BY id -- newest last';
const WRAPPED = /ROWNUM/;

async function read(fields, rows, { sent = fields, ...options } = {}) {
  const server = new ScriptedServer().on(/FROM t/, { fields, rows }).on(WRAPPED, { fields: sent, rows });
  return { server, ...(await readAll(await connect(), QUERY, options)) };
}

const cellsOf = async (column, values) =>
  (
    await read(
      [column],
      values.map((value) => [value]),
    )
  ).rows.flat();

describe("numbers, through the driver's codecs", () => {
  it('keeps all 38 digits at any scale', async () => {
    const number = fc.tuple(fc.bigInt(1n - 10n ** 38n, 10n ** 38n - 1n), fc.integer({ min: -60, max: 60 }));
    const samples = fc.sample(number, { seed: 3, numRuns: 500 }).filter(([digits]) => digits !== 0n);
    const cells = await cellsOf(
      field('N', 'NUMBER', { scale: -127 }),
      samples.map(([d, e]) => `${d}e${e}`),
    );
    const scaled = (text) => {
      expect(text).toMatch(/^-?(0|[1-9]\d*)(\.\d+)?$/);
      const [whole, fraction = ''] = text.split('.');
      return BigInt(whole + fraction.padEnd(60, '0'));
    };
    expect(cells.map(scaled)).toEqual(samples.map(([d, e]) => d * 10n ** BigInt(e + 60)));
  });

  it('gives integers as numbers while they are safe, and decimals to their scale', async () => {
    const integers = ['0', '-7', '9007199254740991', '12345678901234567', null];
    expect(await cellsOf(field('N', 'NUMBER', { precision: 18 }), integers)).toEqual([
      0,
      -7,
      9007199254740991,
      12345678901234567n,
      null,
    ]);
    const price = field('N', 'NUMBER', { precision: 6, scale: 2 });
    expect(await cellsOf(price, ['0.5', '-0.05', '12'])).toEqual(['0.50', '-0.05', '12.00']);
  });

  it('takes an expression, whose scale is reported as 0, for a decimal', async () => {
    expect(await cellsOf(field('AVG(N)', 'NUMBER'), ['1.5'])).toEqual(['1.5']);
  });

  it('keeps floats, with NaN and the infinities', async () => {
    const doubles = [Number.NaN, Infinity, -Infinity, ...fc.sample(fc.double(), { seed: 4, numRuns: 200 })];
    expect(await cellsOf(field('D', 'BINARY_DOUBLE'), doubles)).toEqual(doubles);
    const floats = [0.1, Number.NaN, -Infinity, ...fc.sample(fc.float(), { seed: 5 }).map(shortestFloat32)];
    expect(await cellsOf(field('F', 'BINARY_FLOAT'), floats)).toEqual(floats);
  });

  it("is not swayed by the host program's settings for the driver", async () => {
    const { outFormat, fetchAsString, maxRows } = oracledb;
    onTestFinished(() => void Object.assign(oracledb, { outFormat, fetchAsString, maxRows }));
    Object.assign(oracledb, {
      outFormat: oracledb.OUT_FORMAT_OBJECT,
      fetchAsString: [oracledb.BUFFER],
      maxRows: 1,
    });
    const bytes = [Buffer.from([0, 255]), Buffer.from([1])];
    expect(await cellsOf(field('B', 'RAW', { size: 2 }), bytes)).toEqual(bytes);
  });
});

describe('what the server must write as text', () => {
  it('asks for times to nine digits, in UTC, and keeps the query whole', async () => {
    const fields = [
      field('D', 'DATE'),
      field('at', 'TIMESTAMP', { scale: 9 }),
      field('L', 'TIMESTAMP_LTZ', { scale: 6 }),
    ];
    const sent = fields.map(({ name }) => field(name, 'VARCHAR'));
    const { server, rows, sets } = await read(
      fields,
      [
        [' 2026-07-23 14:02:10', ' 2026-07-23 14:02:11.123456789', ' 2026-07-23 10:00:00.000100000'],
        ['-0001-12-31 00:00:00', '-4712-01-01 00:00:00.000000000', null],
      ],
      { sent },
    );
    expect(rows).toEqual([
      ['2026-07-23T14:02:10', '2026-07-23T14:02:11.123456789', '2026-07-23T10:00:00.0001Z'],
      ['0000-12-31T00:00:00', '-004711-01-01T00:00:00', null],
    ]);
    expect(sets[0].columns.map(({ type }) => type)).toEqual([
      { kind: 'timestamp', precision: 0 },
      { kind: 'timestamp', precision: 9 },
      { kind: 'timestamptz', precision: 6 },
    ]);
    const [{ sql }] = server.callsTo(WRAPPED);
    expect(sql).toContain(`TO_CHAR(SYS_EXTRACT_UTC(q."L"), 'SYYYY-MM-DD HH24:MI:SS.FF9')`);
    expect(sql).toContain(`FROM (\n${QUERY}\n) q`);
  });

  it('notes the offset of a TIMESTAMP WITH TIME ZONE on its instant', async () => {
    const texts = ['+05:45', '+00:00'].map((offset) => [` 2026-07-23 10:00:00.500000000${offset}`]);
    const { rows } = await read([field('Z', 'TIMESTAMP_TZ', { scale: 6 })], texts, {
      sent: [field('Z', 'VARCHAR')],
    });
    expect(rows).toEqual([['2026-07-23T10:00:00.5Z[+05:45]'], ['2026-07-23T10:00:00.5Z']]);
  });

  it('tells an empty LOB from NULL, and leaves JSON unparsed', async () => {
    const fields = [field('C', 'CLOB'), field('N', 'NCLOB'), field('B', 'BLOB'), field('J', 'JSON')];
    const sent = [
      ...fields.slice(0, 3),
      field('J', 'CLOB'),
      ...['L1', 'L2', 'L3'].map((n) => field(n, 'NUMBER')),
    ];
    const full = ['é😀'.repeat(50_000), '表😀', Buffer.alloc(70_000, 7), '{"n":9007199254740993}'];
    const rows = [
      [...full, '150000', '3', '70000'],
      [null, null, null, 'null', '0', '0', '0'],
      [null, null, null, null, null, '0', null],
    ];
    expect((await read(fields, rows, { sent })).rows).toEqual([
      full,
      ['', '', Buffer.alloc(0), 'null'],
      [null, '', null, null],
    ]);
  });

  it.each([
    [[field('AT', 'DATE'), field('AT', 'DATE')], /"AT" needs an alias/],
    [[field('"a"+1', 'DATE')], /needs an alias/],
    [[field('F', 'BFILE')], /"F" is of type BFILE/],
  ])('names a column that it cannot read (%#)', async (fields, reason) => {
    await expect(read(fields, [])).rejects.toThrow(reason);
  });

  it('never runs what is not a query', async () => {
    const server = new ScriptedServer();
    await expect(readAll(await connect(), 'DROP TABLE t')).rejects.toThrow(/must be a SELECT/);
    expect(server.callsTo(/DROP/)).toEqual([]);
  });
});

describe('where a column comes from', () => {
  const tables = [
    { name: 'ORDERS', columns: ['ID', 'AT'].map((name) => column(name, 'NUMBER')) },
    { name: 'LINES', columns: ['ID', 'QTY'].map((name) => column(name, 'NUMBER')) },
  ];

  it.each([
    ['SELECT * FROM orders WHERE id > 1', { ID: 'ORDERS.ID', AT: 'ORDERS.AT' }],
    [
      'SELECT DISTINCT id n, at AS "when", sysdate at FROM app.orders',
      { N: 'ORDERS.ID', when: 'ORDERS.AT', AT: '' },
    ],
    ['SELECT id + 1 id, NVL(at, 0) at FROM orders', { ID: '', AT: '' }],
    [
      'SELECT o.*, lines.id line, qty FROM orders o JOIN lines ON lines.id = o.id',
      { ID: 'ORDERS.ID', AT: 'ORDERS.AT', LINE: 'LINES.ID', QTY: 'LINES.QTY' },
    ],
    ['SELECT id FROM (SELECT at id FROM orders)', { ID: '' }],
    ['SELECT id FROM orders UNION ALL SELECT qty FROM lines', { ID: '' }],
    ['WITH orders AS (SELECT 1 id FROM DUAL) SELECT id FROM orders', { ID: '' }],
  ])('is worked out for %s', async (sql, origins) => {
    const fields = Object.keys(origins).map((name) => field(name, 'NUMBER'));
    const server = catalogueOf(new ScriptedServer(), tables).on(/orders/, { fields });
    const connection = await connect();
    const columns = await dialect.reader.describe(connection, sql);
    expect(columns.map(({ origin }) => (origin ? `${origin.table.name}.${origin.column}` : ''))).toEqual(
      Object.values(origins),
    );
    const before = server.calls.length;
    expect(await dialect.reader.describe(connection, sql)).toEqual(columns);
    expect(server.calls).toHaveLength(before + 1);
  });
});

describe('streaming', () => {
  const id = field('ID', 'NUMBER', { precision: 9 });
  const ids = Array.from({ length: 2500 }, (_, index) => [`${index}`]);

  it('gives every row in order, in batches of the size asked for', async () => {
    const { server, sets, rows } = await read([id], ids, { fetchSize: 300 });
    expect(rows.flat()).toEqual(ids.map(Number));
    expect(sets.map(({ length }) => length)).toEqual([1000, 1000, 500]);
    expect(Math.max(...server.fetches)).toBe(300);
  });

  it('fetches no faster than rows are taken', async () => {
    const server = new ScriptedServer().on(/FROM t/, { fields: [id], rows: ids });
    await dialect.reader
      .read(await connect(), QUERY, { batchRows: 10, fetchSize: 10 })
      [Symbol.asyncIterator]()
      .next();
    expect(server.fetches).toEqual([10]);
  });

  it('bounds fetches and batches in bytes when rows are wide', async () => {
    const rows = Array(12).fill(['x'.repeat(BATCH_BYTES / 2), '1']);
    const body = field('C', 'CLOB');
    const { server, sets } = await read([body], rows, { sent: [body, field('L', 'NUMBER')] });
    expect(Math.max(...server.fetches)).toBe(2);
    expect(sets.map(({ length }) => length)).toEqual(Array(6).fill(2));
  });
});

describe('small statements', () => {
  it('binds by name, and sends long text as a LOB', async () => {
    const server = new ScriptedServer().on(/UPDATE/, { affected: 1 });
    const [first, second, third] = [0, 1, 2].map(dialect.syntax.parameter);
    const state = 'é'.repeat(2001);
    const sql = `UPDATE c SET state = ${second}, note = ${third} WHERE job = ${first} OR old = ${first}`;
    expect(await (await connect()).query(sql, ['a', state, null])).toEqual({ rows: [], affected: 1 });
    expect(server.calls.at(-1)).toMatchObject({
      binds: [[{ lob: state }, null, 'a', 'a']],
      autoCommit: true,
    });
  });

  it('gives every value as exact text', async () => {
    const count = field('N', 'NUMBER');
    new ScriptedServer()
      .on(/FROM t/, { fields: [count, field('AT', 'TIMESTAMP', { scale: 9 })], rows: [['1', new Date(0)]] })
      .on(WRAPPED, {
        fields: [count, field('AT', 'VARCHAR')],
        rows: [['0.25', ' 1970-01-01 00:00:00.000000001']],
      });
    expect((await (await connect()).query(QUERY)).rows).toEqual([['0.25', '1970-01-01T00:00:00.000000001']]);
  });

  it('commits nothing inside a transaction, and notices a lost savepoint', async () => {
    const server = new ScriptedServer().on(/FROM t/, textRows([['a']]));
    const connection = await connect();
    const { transactions } = dialect;
    const before = server.calls.length;
    await transactions.begin(connection);
    await transactions.savepoint(connection, true);
    await connection.query('DELETE FROM c');
    expect(await transactions.rollbackToSavepoint(connection)).toBe(true);
    server.on(/ROLLBACK TO/, serverError("ORA-01086: savepoint 'ROWLINE_ROWS' never established"));
    expect(await transactions.rollbackToSavepoint(connection)).toBe(false);
    expect(server.calls.slice(before).map(({ autoCommit }) => autoCommit)).toEqual(Array(5).fill(false));
    // A deferred constraint must fail on its row, and not at COMMIT.
    expect(server.calls[before].sql).toBe('SET CONSTRAINTS ALL IMMEDIATE');
    await transactions.commit(connection);
    await connection.query('DELETE FROM c');
    expect(server.calls.slice(-2)).toMatchObject([{ sql: 'COMMIT' }, { autoCommit: true }]);
  });
});
