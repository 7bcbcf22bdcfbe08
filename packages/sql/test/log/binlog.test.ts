import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BinlogDecoder } from '../../src/dialects/mysql/log/decoder';
import { FollowedTables } from '../../src/dialects/mysql/log/followed-tables';
import { jsonText } from '../../src/dialects/mysql/log/json';
import { readStatement } from '../../src/dialects/mysql/log/statements';
import { damaged, RUNS, rowsOf } from './damage';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const counted = (data) => bytes([data.length], data);

/** `{"a": [1, "b"]}` */
const DOCUMENT = hex('00 0100 1800 0b00 0100 02 0c00 61 0200 0c00 05 0100 0c 0a00 0162');
/** Each column's type and metadata, and one value. */
const COLUMNS = [
  [8, '', hex('0700000000000000')],
  [15, '2800', counted(hex('c3a9'))],
  [246, '0502', hex('7ffecd')],
  [18, '02', hex('99b8c43105 32')],
  [254, 'f701', hex('02')],
  [245, '04', bytes([DOCUMENT.length, 0, 0, 0], DOCUMENT)],
];
const ROW = [7, 'é', '-1.50', '2026-01-02T03:04:05.5', 'y', '{"a": [1, "b"]}'];

const TABLE_ID = hex('010000000000 0000');
const row = bytes([0], ...COLUMNS.map(([, , value]) => value));
const query = (sql) => bytes(Buffer.alloc(8), [1], Buffer.alloc(4), `d\0${sql}`);
const BODIES = [
  [15, bytes(Buffer.alloc(70), [1])],
  [2, query('BEGIN')],
  [
    19,
    bytes(
      ...[TABLE_ID, '\x01d\0\x01t\0', counted(COLUMNS.map(([type]) => type))],
      ...[counted(hex(COLUMNS.map(([, metadata]) => metadata).join(''))), [0]],
      ...[hex('01 01 00  02 01 2d  0a 01 2d  06 05 02 0178 0179'), [4]],
      counted(bytes(...COLUMNS.map((_, at) => counted(`c${at}`)))),
    ),
  ],
  [30, bytes(TABLE_ID, hex('0200 06 ff'), row, row)],
  [31, bytes(TABLE_ID, hex('0200 06 ff ff'), row, row)],
  [16, Buffer.alloc(8)],
];

/** Gives an event the length and the checksum that fit its bytes. */
function sealed(event) {
  const copy = Buffer.concat([event], Math.max(event.length, 23));
  copy.writeUInt32LE(copy.length, 9);
  copy.writeUInt32LE(crc32(copy.subarray(0, -4)), copy.length - 4);
  return copy;
}

const EVENTS = BODIES.map(([type, body], index) => {
  const header = Buffer.alloc(19);
  header[4] = type;
  header.writeUInt32LE(1000 * (index + 1), 13);
  return sealed(bytes(header, body, Buffer.alloc(4)));
});

async function decode(events) {
  const catalogue = {
    query: async (sql) => ({ rows: sql.includes('COLLATIONS') ? [['45', 'utf8mb4', '4']] : [] }),
  };
  const followed = new FollowedTables(
    [{ schema: 'd', name: 't', columns: [], declared: new Map() }],
    catalogue,
    false,
  );
  const start = { offset: 2 ** 32 + 4, file: 'log.000001', origin: '0@0' };
  const decoder = new BinlogDecoder(start, { catalogue, followed, isMariadb: false, hasChecksums: true });
  const chunk = await decoder.decode(events.map((buffer) => ({ buffer, start: 0, end: buffer.length })));
  return rowsOf(chunk.events);
}

const ROWS = [
  ['insert', ROW, undefined],
  ['insert', ROW, undefined],
  ['update', ROW, ROW],
];

test('the events of a transaction give its rows', async () => {
  expect(await decode(EVENTS)).toEqual(ROWS);
});

test('damage gives an error, or the very same rows', async () => {
  const isCaught = async (events) => {
    const outcome = await decode(events).catch(({ code }) => code);
    if (outcome !== 'LOG_UNREADABLE' && outcome !== 'LOG_LOST') expect(outcome).toEqual(ROWS);
  };
  await fc.assert(fc.asyncProperty(damaged(EVENTS), isCaught), RUNS);
});

test('damage that the checksum misses gives an error, or no more than the bytes can hold', async () => {
  const isOrderly = async (events) => {
    const outcome = await decode(events.map(sealed)).catch(({ code }) => code);
    if (outcome === 'LOG_UNREADABLE' || outcome === 'LOG_LOST') return;
    expect(outcome.flat(2).join().length).toBeLessThan(20 * Buffer.concat(events).length);
  };
  await fc.assert(fc.asyncProperty(damaged(EVENTS), isOrderly), RUNS);
});

test('a JSON value whose entries share their bytes is refused before it grows', () => {
  // An array of two entries that both point to the next such array, 40 deep.
  let value = hex('0000 0400');
  for (let depth = 0; depth < 40; depth++) {
    value = bytes(hex('0200 0000 02 0a00 02 0a00'), value);
    value.writeUInt16LE(value.length, 2);
  }
  expect(() => jsonText(bytes([2], value))).toThrow(/damaged/);
});

test.for([
  ['ALTER TABLE t ADD c int, ADD INDEX i (c), ALGORITHM = INPLACE', 'define'],
  ["ALTER TABLE d.t ADD COLUMN `default` enum('a', 'not null') COMMENT 'as it is'", 'define'],
  ['ALTER TABLE t ADD CONSTRAINT f FOREIGN KEY (a) REFERENCES u (id)', 'define'],
  ['ALTER TABLE t ADD CONSTRAINT f FOREIGN KEY (a) REFERENCES u (id) ON DELETE CASCADE', 'rewrite'],
  ['ALTER TABLE t ADD (a int, b int NOT NULL)', 'rewrite'],
  ['ALTER IGNORE TABLE t ADD UNIQUE (a)', 'rewrite'],
  ['ALTER TABLE t DROP PARTITION p', 'rewrite'],
  ['ALTER TABLE t DROP FOREIGN KEY f', 'rewrite'],
  ['ALTER TABLE u EXCHANGE PARTITION p WITH TABLE t', 'rewrite'],
  ['ALTER TABLE u RENAME TO `d`.`t`', 'rewrite'],
  ['DROP TABLE IF EXISTS `u`,`t` /* generated by server */', 'rewrite'],
  ['/* app */ /*!50000 TRUNCATE */ t', 'truncate'],
  ['SET STATEMENT max_statement_time = 1 FOR DELETE FROM t', 'write'],
  ['WITH x AS (SELECT 1) UPDATE u, t SET n = 1', 'write'],
])('%s is a %s of its table', ([sql, kind]) => {
  expect(readStatement(sql, 'd')).toMatchObject({
    kind,
    tables: expect.arrayContaining([{ schema: 'd', name: 't' }]),
  });
});
