import { Readable } from 'node:stream';
import { rowChanges, warningsOnly } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { stdinSource } from '@rowline/stdio';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { beforeAll, describe, expect, it } from 'vitest';

const context = { log: { ...warningsOnly, warn() {} }, signal: new AbortController().signal };

const TYPES = [
  'bool',
  'int2',
  'int4 NOT NULL',
  'int8',
  'float4',
  'float8',
  'numeric',
  'numeric(5,2)',
  'text',
  'varchar(3)',
  'date',
  'timestamp',
  'timestamptz',
  'jsonb',
];
const NUMBERS =
  '0 -0 7 -7 007 32767 32768 -32768 2147483648 999999999999999 9007199254740993 0.0 -0.5 1.50 1.234 999.995 1000.1 12345.6789012 0.30000000000000004 0.1234567890123456789 1e3 1. .5 1.2.3 - +1 1x'.split(
    ' ',
  );
const TIMES = [
  '2026-07-23',
  '2026-02-30',
  '0000-01-01',
  '2024-02-29 23:59:59',
  '1999-12-31T23:59:59.5Z',
  '2026-07-23T14:02:11.1234565Z',
  '2026-07-23 14:02:11.123456-03:30',
  '2026-07-23 14:02:11+02',
  '2026-07-23 14:02:11.Z',
  '2026-07-23T24:00:00Z',
  '2026-07-23T14:02:60Z',
  '9999-12-31T00:00:00Z',
  '2026-07-23T14:02:11+0x',
];
const WORDS = [
  'true',
  'false',
  't',
  'f',
  'TRUE',
  'falsy',
  'NA',
  'null',
  '',
  ' 5',
  'é😀',
  'abcd',
  'a\0b',
  'abc\0efgh',
  "'=1",
  'a"b',
  'x'.repeat(300),
  '{"a":1}',
];
const CELLS = [...NUMBERS, ...TIMES, ...WORDS];

function isJson(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

const csv = CELLS.flatMap((cell) => [
  ...(cell.includes('"') ? [] : [cell]),
  `"${cell.replaceAll('"', '""')}"`,
]);
const json = [...CELLS.map((cell) => JSON.stringify(cell)), ...CELLS.filter(isJson)];
const INPUTS = {
  CSV: [{ encodingType: 'CSV' }, `id,v\n${csv.map((cell, id) => `${id},${cell}\n`).join('')}`],
  'CSV with decimal commas': [
    { encodingType: 'CSV', decimalSeparator: ',' },
    `id,v\n${csv.map((cell, id) => `${id},${cell}\n`).join('')}`,
  ],
  JSON: [{}, `${json.map((cell, id) => `{"id":${id},"v":${cell}}\n`).join('')}{"id":-1}\n`],
};

describe.skipIf(!hasServer('postgres'))('cells that go to PostgreSQL straight from their text', () => {
  let db;
  beforeAll(async () => {
    db = await createTestDatabase('postgres');
    return () => db.drop();
  });

  async function load(options, input, reshape) {
    await db.query('TRUNCATE t');
    const { jdbcUrl, credentials } = db;
    const sink = jdbcSink({
      jdbcUrl,
      credentials,
      tableName: 't',
      onRowError: 'REJECT_ROW',
      timeZone: 'Asia/Tokyo',
    });
    const session = await sink.open(context);
    const plan = await stdinSource(options, Readable.from([input])).plan(context);
    const changes = [];
    for await (const batch of plan.parts[0].read(context, { batchRows: 10 })) {
      changes.push(...rowChanges(batch).map((change) => ({ ...change, rows: reshape(change.rows) })));
    }
    const transaction = await session.begin();
    const { rejects } = await transaction.apply([{ changes }]);
    await transaction.commit();
    await session.close();
    return { rows: await db.rows('SELECT id, v FROM t ORDER BY id'), rejects };
  }

  it.each(Object.keys(INPUTS))('are those that conversion gives, from %s', async (name) => {
    const [options, input] = INPUTS[name];
    const asText = (rows) => rows.slice(0, rows.length);
    const asValues = (rows) => Object.assign(asText(rows), { textCells: undefined });
    expect(asText((await firstBatch(options, input)).changes[0].rows).textCells()).toBeDefined();
    for (const type of TYPES) {
      await db.query(`DROP TABLE IF EXISTS t; CREATE TABLE t (id int, v ${type})`);
      expect(await load(options, input, asText), type).toEqual(await load(options, input, asValues));
    }
  });
});

async function firstBatch(options, input) {
  const plan = await stdinSource(options, Readable.from([input])).plan(context);
  for await (const batch of plan.parts[0].read(context, { batchRows: 10 })) return batch;
}
