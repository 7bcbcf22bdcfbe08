import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { cellText } from '@rowline/core';
import { fileSink, fileSource } from '@rowline/files';
import { pipe } from '@rowline/runner';
import { beforeAll, describe, expect, it } from 'vitest';
import { batch, folder, log, read, sourceOf } from './support';

let duck;
beforeAll(async () => {
  const instance = await DuckDBInstance.create(':memory:', {
    threads: '1',
    autoinstall_known_extensions: 'false',
  });
  duck = await instance.connect();
  return () => instance.closeSync();
});
const query = async (sql) => (await duck.runAndReadAll(sql)).getRowsJson();

const integer = (bits, unsigned = false) => ({ kind: 'integer', bits, unsigned });
const decimal = (precision, scale) => ({ kind: 'decimal', precision, scale });
const nanos = (kind) => ({ kind, precision: 9 });
const same = (...cells) => cells.map((cell) => [cell, `${cell}`]);

/** Rowline's type, DuckDB's, and some cells, each with the text that DuckDB reads as the same value. */
const CASES = [
  [{ kind: 'boolean' }, 'BOOLEAN', same(true, false)],
  [integer(8), 'TINYINT', same(-128, 127)],
  [integer(16, true), 'USMALLINT', same(65535)],
  [integer(32), 'INTEGER', same(-2147483648, 2147483647)],
  [integer(32, true), 'UINTEGER', same(0, 4294967295)],
  [integer(64), 'BIGINT', same(-9223372036854775808n, 9007199254740993n, 5)],
  [integer(64, true), 'UBIGINT', same(18446744073709551615n, 1)],
  [decimal(9, 2), 'DECIMAL(9,2)', same('-0.05', '9999999.99')],
  [decimal(18, 0), 'DECIMAL(18,0)', same('-999999999999999999')],
  [
    decimal(38, 9),
    'DECIMAL(38,9)',
    same('-99999999999999999999999999999.999999999', '0.000000001', '1.500000000'),
  ],
  [{ kind: 'float', bits: 32 }, 'FLOAT', same(0.1, 3.4e38)],
  [{ kind: 'float', bits: 64 }, 'DOUBLE', same(0.1 + 0.2, 5e-324, Number.NaN, Number.NEGATIVE_INFINITY)],
  [{ kind: 'text' }, 'VARCHAR', same('', '\ufeffé😀\ufffd', 'x'.repeat(5000))],
  [
    { kind: 'binary' },
    'BLOB',
    [
      [Buffer.of(0, 255), '\\x00\\xFF'],
      [Buffer.of(), ''],
    ],
  ],
  [{ kind: 'uuid' }, 'UUID', same('ffffffff-0000-4000-8000-0123456789ab')],
  [{ kind: 'json' }, 'JSON', same('{"n": 9007199254740993, "x": 1.10}', 'null', '"a"')],
  [{ kind: 'date' }, 'DATE', same('0001-01-01', '1969-12-31', '9999-12-31', 'infinity', '-infinity')],
  [{ kind: 'time' }, 'TIME', same('00:00:00', '23:59:59.999999', '24:00:00')],
  [nanos('time'), 'TIME_NS', same('23:59:59.999999999')],
  [
    { kind: 'timestamp' },
    'TIMESTAMP',
    same('0001-01-01T00:00:00.000001', '1969-12-31T23:59:59.5', '9999-12-31T23:59:59.999999', 'infinity'),
  ],
  [
    nanos('timestamp'),
    'TIMESTAMP_NS',
    same('1969-12-31T23:59:59.999999999', '2026-07-23T14:02:11.123456789'),
  ],
  [{ kind: 'timestamptz' }, 'TIMESTAMP WITH TIME ZONE', same('2026-07-23T14:02:11.123456Z', '-infinity')],
  [
    { kind: 'array', element: integer(64) },
    'BIGINT[]',
    [
      [[9007199254740993n, null], '[9007199254740993,NULL]'],
      [[], '[]'],
    ],
  ],
  [{ kind: 'array', element: decimal(20, 2) }, 'DECIMAL(20,2)[]', [[['1.50', '-0.01'], '[1.50,-0.01]']]],
  [{ kind: 'array', element: { kind: 'text' } }, 'VARCHAR[]', [[['a', null], '[a,NULL]']]],
];
const ROWS = Array.from({ length: 6 }, (_, row) => CASES.map(([, , cells]) => cells[row]?.[0] ?? null));
const TYPES = Object.fromEntries(CASES.map(([type], index) => [`c${index}`, type]));
const AS_SQL = ROWS.map((_, row) => {
  const literal = ([, type, cells], index) =>
    `${cells[row] ? `'${cells[row][1]}'` : 'NULL'}::${type} AS c${index}`;
  return `SELECT ${CASES.map(literal).join()}`;
}).join(' UNION ALL ');

describe('DuckDB', () => {
  it.each(['SNAPPY', 'GZIP', 'BROTLI', 'NONE'])(
    'reads every type as it was written, with %s',
    async (compression) => {
      const path = folder().at('a.parquet');
      await pipe(sourceOf([batch(TYPES, ROWS)]), fileSink({ path, compression }));
      expect((await query(`DESCRIBE '${path}'`)).map(([, type]) => type)).toEqual(
        CASES.map(([, type]) => type),
      );
      expect(await query(`FROM '${path}'`)).toEqual(await query(AS_SQL));
      // A filter trusts the statistics of the row group.
      for (const [index, [, type, cells]] of CASES.entries()) {
        for (const [, text] of cells) {
          expect(
            await query(`SELECT count(*) FROM '${path}' WHERE c${index} = '${text}'::${type}`),
            text,
          ).toEqual([['1']]);
        }
      }
    },
  );

  it.each(['snappy', 'gzip', 'zstd', 'brotli', 'lz4', 'uncompressed, PARQUET_VERSION v2'])(
    'writes every type so that it is read exactly, with %s',
    async (codec) => {
      const path = folder().at('a.parquet');
      await duck.run(`COPY (${AS_SQL}) TO '${path}' (COMPRESSION ${codec})`);
      const { rows, columns } = await read({ path });
      expect(rows).toEqual(ROWS);
      expect(columns.map(({ type }) => type.kind)).toEqual(CASES.map(([type]) => type.kind));
    },
  );

  it('writes structs, maps and nested lists, which are read as exact JSON', async () => {
    const path = folder().at('a.parquet');
    await duck.run(`COPY (SELECT {'a.b': 9007199254740993, 'at': DATE '2026-07-23', n: NULL::INT}, MAP {'__proto__': 1.10, '2': NULL},
      [[1], [], NULL, [2, 3]], [{x: [1]}, NULL], INTERVAL '14 months 3 days 4.5 seconds') TO '${path}'`);
    expect((await read({ path })).rows).toEqual([
      [
        '{"a.b":9007199254740993,"at":"2026-07-23","n":null}',
        '{"__proto__":1.10,"2":null}',
        '[[1],[],null,[2,3]]',
        '[{"x":[1]},null]',
        '14 mons 3 days 00:00:04.5',
      ],
    ]);
  });

  it('agrees on many row groups, through which a read resumes', async () => {
    const { at } = folder();
    const select = `SELECT range AS id, 'k' || range % 7 AS k, nullif(range % 3, 0) * 0.25 AS n, range(range % 4) AS l, md5(range::TEXT) AS h FROM range(50000)`;
    await duck.run(`COPY (${select}) TO '${at('a.parquet')}' (ROW_GROUP_SIZE 8192)`);
    await pipe(fileSource({ path: at('a.parquet') }), fileSink({ path: at('b.parquet') }));
    expect(await query(`SELECT count(*) FROM ((${select}) INTERSECT ALL FROM '${at('b.parquet')}')`)).toEqual(
      [['50000']],
    );
    const first = await read({ path: at('a.parquet') }, { batches: 11 });
    const rest = await read({ path: at('a.parquet') }, { position: first.position, batchRows: 777 });
    expect([...first.rows, ...rest.rows].map(([id]) => id)).toEqual([...Array(50000).keys()]);
  });
});

describe('a value that Parquet has no type for', () => {
  const through = async (types, rows) => {
    const path = folder().at('a.parquet');
    await pipe(sourceOf([batch(types, rows)]), fileSink({ path }), { log });
    return read({ path });
  };

  it('is kept as text if it is a wide decimal, and comes back as one', async () => {
    const rows = [
      [`1.${'7'.repeat(60)}`, `${'9'.repeat(35)}.5`],
      ['NaN', null],
    ];
    const back = await through({ a: 'decimal', b: decimal(65, 30) }, rows);
    expect([back.rows, back.columns.map(({ type }) => type)]).toEqual([
      rows,
      [{ kind: 'decimal' }, decimal(65, 30)],
    ]);
  });

  it('keeps nanoseconds with a zone, and the dimensions of an array', async () => {
    const types = { at: nanos('timestamptz'), grid: { kind: 'array', element: integer(32) } };
    expect(
      (
        await through(types, [
          [
            '2026-07-23T14:02:11.123456789Z',
            [
              [1, 2],
              [3, null],
            ],
          ],
        ])
      ).rows,
    ).toEqual([['2026-07-23T14:02:11.123456789Z', '[[1,2],[3,null]]']]);
  });

  it.each([
    [decimal(5, 2), 'NaN'],
    [nanos('timestamp'), '9999-12-31T00:00:00'],
    [{ kind: 'date', range: 'lenient' }, '0000-00-00'],
    [{ kind: 'time', range: 'lenient' }, '-01:00:00'],
    [{ kind: 'array', element: integer(32) }, '[0:1]={1,2}'],
  ])('fails the export, and names the column: %j %s', async (type, cell) => {
    await expect(through({ a: type }, [[cell]])).rejects.toThrow(
      /cannot write column "a": .*cast the column/,
    );
  });
});

describe('columns with no type', () => {
  it('get the one that their values show', async () => {
    const { at } = folder({
      'a.csv':
        'id,zip,price,x,ok,day\n1,007,19.90,0.30000000000000004,true,2026-07-23\n2,10115,5,1e-20,NA,\n',
    });
    await pipe(fileSource({ path: at('a.csv') }), fileSink({ path: at('a.parquet') }));
    const types = (await query(`DESCRIBE '${at('a.parquet')}'`)).map(([, type]) => type);
    expect(types).toEqual(['BIGINT', 'VARCHAR', 'DECIMAL(38,2)', 'DOUBLE', 'BOOLEAN', 'DATE']);
    expect((await read({ path: at('a.parquet') })).rows[1]).toEqual([2, '10115', '5.00', 1e-20, null, null]);
  });

  it('fail the export at a later value of another type, unless they are text', async () => {
    const { at } = folder({ 'a.csv': `a,b,c,d\n${'1,1,1,1\n'.repeat(140_000)}007,1,1,1\n` });
    const convert = (options) =>
      pipe(fileSource({ path: at('a.csv') }), fileSink({ path: at('a.parquet'), ...options }), { log });
    await expect(convert({})).rejects.toThrow(/line 140002: "007" is not .* set inferTypes to false/);
    await convert({ inferTypes: false });
    expect(await query(`SELECT min(a) FROM '${at('a.parquet')}'`)).toEqual([['007']]);
  });
});

describe('a bad file', () => {
  it('is refused if it is cut off, or expands too far', async () => {
    const { at, write } = folder();
    await duck.run(
      `COPY (SELECT repeat('x', 1000000) || range FROM range(40)) TO '${at('a.parquet')}' (COMPRESSION zstd)`,
    );
    await expect(read({ path: at('a.parquet') })).rejects.toThrow('raise maxExpansion');
    write('b.parquet', readFileSync(at('a.parquet')).subarray(0, -1));
    await expect(read({ path: at('b.parquet') })).rejects.toThrow('cut off or of another format');
  });

  it('gives rows or a clear error, whichever byte is damaged', async () => {
    const { at, write } = folder();
    await duck.run(`COPY (SELECT range, 'k' || range % 2, [range] FROM range(20)) TO '${at('a.parquet')}'`);
    const whole = readFileSync(at('a.parquet'));
    const codes = new Set();
    for (let place = 0; place < whole.length; place += 2) {
      write('b.parquet', Buffer.from(whole).fill(whole[place] ^ 0x55, place, place + 1));
      const print = ({ rows, columns }) =>
        rows.map((row) => row.map((cell, at) => cell && cellText(cell, columns[at].type)));
      await read({ path: at('b.parquet') }).then(print, (error) => codes.add(error.code));
    }
    expect([...codes]).toEqual(['BAD_INPUT']);
  });
});
