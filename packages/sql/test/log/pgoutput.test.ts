import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PgOutputDecoder } from '../../src/dialects/postgres/log/pgoutput';
import { resolveType } from '../../src/dialects/postgres/schema/types';
import { damaged, RUNS, rowsOf } from './damage';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const int = (value, size = 4) => hex(value.toString(16).padStart(2 * size, '0'));
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const message = (...parts) => bytes('w', Buffer.alloc(24), ...parts);

/** Each column's type, and one value in binary and as text. */
const COLUMNS = [
  [20, '0000000000000007', '7'],
  [25, 'c3a9', 'é'],
  [1700, '0002 0000 0000 0002 0001 1388', '1.50'],
  [1184, '0000000000000001', '2000-01-01 00:00:00.000001+00'],
  [3802, '01 7b7d', '{}'],
  [17, '00ff', '\\x00ff'],
  [1007, '00000001 00000000 00000017 00000002 00000001 00000004 00000001 00000004 00000002', '{1,2}'],
];
const ROW = [7, 'é', '1.50', '2000-01-01T00:00:00.000001Z', '{}', hex('00ff'), [1, 2]];

// Of the types that are looked up, only int4[] exists.
const catalogue = { query: async (sql) => ({ rows: sql.endsWith('= 1007') ? [['{"element":"23"}']] : [] }) };

function transaction(isBinary) {
  const field = ([, binary, text]) => {
    const value = isBinary ? hex(binary) : Buffer.from(text);
    return bytes(isBinary ? 'b' : 't', int(value.length), value);
  };
  const count = int(COLUMNS.length, 2);
  const row = bytes(count, ...COLUMNS.map(field));
  const key = (rest) => bytes(count, field(COLUMNS[0]), rest.repeat(COLUMNS.length - 1));
  const columns = COLUMNS.map(([oid], at) => bytes([0], `c${at}\0`, int(oid), hex('ffffffff')));
  return [
    message('B', int(100, 8), int(0, 8), int(1)),
    message('R', int(1), 'public\0t\0d', count, ...columns),
    message('I', int(1), 'N', row),
    message('U', int(1), 'O', row, 'N', key('u')),
    message('D', int(1), 'K', key('n')),
    message('T', int(1), [0], int(1)),
    message('C', [0], int(100, 8), int(148, 8), int(0, 8)),
    bytes('k', int(200, 8), int(0, 8), [0]),
  ];
}

async function decode(messages, isBinary) {
  const tables = new Map([[1, { schema: 'public', name: 't' }]]);
  const options = { tables, isBinary, resolveType: (type) => resolveType(catalogue, type) };
  let end = 0;
  const ends = messages.map(({ length }) => {
    end += length;
    return end;
  });
  const decoder = new PgOutputDecoder({ offset: 0, system: '1', timeline: 1 }, options);
  const { events } = await decoder.decode([{ data: Buffer.concat(messages), ends }]);
  return { events, rows: rowsOf(events) };
}

describe.for([true, false])('pgoutput, in binary: %s', (isBinary) => {
  const messages = transaction(isBinary);

  test('gives the rows, and the places after them', async () => {
    const { events, rows } = await decode(messages, isBinary);
    const keyAnd = (rest) => ROW.map((cell, at) => (at === 0 ? cell : rest));
    expect(rows).toEqual([
      ['insert', ROW, undefined],
      ['update', keyAnd(undefined), ROW],
      ['delete', keyAnd(null), undefined],
    ]);
    expect(events.flatMap(({ place }) => place?.offset ?? [])).toEqual([148, 200]);
  });

  test('a message that is cut short anywhere is an error', async () => {
    for (const [index, whole] of messages.entries()) {
      for (let length = 1; length < whole.length; length++) {
        const cut = messages.with(index, whole.subarray(0, length));
        await expect(decode(cut, isBinary)).rejects.toMatchObject({ code: 'LOG_UNREADABLE' });
      }
    }
  });

  // The stream has no checksum, so a changed byte within a value is just another value.
  test('damage gives an error, or else no more rows or cells than were sent', async () => {
    const isOrderly = async (given) => {
      const { rows = [], code } = await decode(given, isBinary).catch((error) => ({
        code: error.code ?? `${error}`,
      }));
      expect([undefined, 'LOG_UNREADABLE', 'NEEDS_TEXT']).toContain(code);
      expect(rows.length).toBeLessThanOrEqual(3);
      for (const [, row] of rows) expect([row.length, row.flat(9).length < 20]).toEqual([ROW.length, true]);
    };
    await fc.assert(fc.asyncProperty(damaged(messages), isOrderly), RUNS);
  });
});
