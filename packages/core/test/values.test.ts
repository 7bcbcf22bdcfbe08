import {
  converter,
  fromRecords,
  JSON_NULL,
  LosslessNumber,
  parseJson,
  plainDecimal,
  recordJson,
  rowSet,
  toRecords,
} from '@rowline/core';
import {
  civilFromDays,
  daysFromCivil,
  formatTimestamp,
  jsonEncoder,
  parseTimestamp,
  shortestFloat32,
  stringifyJson,
} from '@rowline/core/internal';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 2000 });
const kind = (name, rest = {}) => ({ kind: name, ...rest });
const DYNAMIC = kind('dynamic');
const INT = kind('integer', { bits: 32 });
const BIGINT = kind('integer', { bits: 64 });
const convert = (from, to, cell, options) => (converter(from, to, options) ?? ((same) => same))(cell);

describe('times', () => {
  test('the calendar agrees with Date', () => {
    holds(fc.integer({ min: -100_000_000, max: 100_000_000 }), (days) => {
      const date = new Date(days * 86_400_000);
      const civil = {
        year: date.getUTCFullYear() + 0,
        month: date.getUTCMonth() + 1,
        day: date.getUTCDate(),
      };
      expect(civilFromDays(days)).toEqual(civil);
      expect(daysFromCivil(civil.year, civil.month, civil.day)).toBe(days);
    });
  });

  test('a formatted timestamp parses back', () => {
    holds(
      fc.integer({ min: -9e12, max: 9e12 }),
      fc.integer({ min: 0, max: 999_999_999 }),
      (seconds, nanos) => {
        expect(parseTimestamp(`${formatTimestamp(seconds, nanos)}Z`)).toEqual({ seconds, nanos, offset: 0 });
      },
    );
  });

  test('any text is a timestamp or a bad value', () => {
    const pieces = [
      '2026',
      '-',
      '02',
      '30',
      '13',
      '00',
      'T',
      ' ',
      ':',
      '.',
      '5',
      'Z',
      '+',
      '24',
      '2026-02-28',
      '23:59:59',
    ];
    holds(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (parts) => {
      let result;
      try {
        result = convert(DYNAMIC, kind('timestamptz'), parts.join(''));
      } catch (error) {
        return error.code === 'BAD_VALUE';
      }
      return !Number.isNaN(Date.parse(result));
    });
  });

  test.each([
    ['timestamp', 'timestamptz', '2026-07-01T12:00:00.000001', '2026-07-01T10:00:00.000001Z'],
    ['timestamptz', 'timestamp', '2026-01-01T23:30:00Z', '2026-01-02T00:30:00'],
    ['timestamp', 'timestamptz', '2026-10-25T02:30:00', '2026-10-25T01:30:00Z'],
    ['date', 'timestamptz', '2026-07-01', '2026-06-30T22:00:00Z'],
  ])('%s to %s in Paris: %s', (from, to, cell, expected) => {
    expect(convert(kind(from), kind(to), cell, { timeZone: 'Europe/Paris' })).toBe(expected);
  });

  test('a clock reading that never happened is a bad value', () => {
    const options = { timeZone: 'Europe/Paris' };
    expect(() => convert(kind('timestamp'), kind('timestamptz'), '2026-03-29T02:30:00', options)).toThrow(
      /never showed/,
    );
  });

  test('a zero date is a bad value, or NULL by choice', () => {
    const from = kind('date', { range: 'lenient' });
    expect(() => convert(from, kind('date'), '0000-00-00')).toThrow(/zeroDates: NULL/);
    expect(convert(from, kind('date'), '0000-00-00', { zeroDates: 'NULL' })).toBeNull();
  });
});

describe('conversion', () => {
  test.each([
    [DYNAMIC, BIGINT, new LosslessNumber('9223372036854775807'), 9223372036854775807n],
    [DYNAMIC, INT, new LosslessNumber('1.0e3'), 1000],
    [DYNAMIC, kind('decimal'), 1e-7, '0.0000001'],
    [DYNAMIC, kind('decimal'), new LosslessNumber('1.50'), '1.50'],
    [DYNAMIC, kind('float', { bits: 64 }), '-Infinity', Number.NEGATIVE_INFINITY],
    [DYNAMIC, kind('binary'), 'AP8=', Buffer.from([0, 255])],
    [DYNAMIC, kind('json'), 'text', '"text"'],
    [
      DYNAMIC,
      kind('json'),
      { n: 2n ** 64n, at: new Date(1) },
      '{"n":18446744073709551616,"at":"1970-01-01T00:00:00.001Z"}',
    ],
    [DYNAMIC, kind('timestamp'), '2026-07-23 14:02:11.5+02:00', '2026-07-23T12:02:11.5'],
    [DYNAMIC, kind('timestamp'), '2026-07-23T14:00-0530', '2026-07-23T19:30:00'],
    [DYNAMIC, kind('timestamp'), '2026-07-23 14:00:00 +00:09:21', '2026-07-23T13:50:39'],
    [DYNAMIC, kind('text', { length: 1 }), '😀', '😀'],
    [
      DYNAMIC,
      kind('array', { element: BIGINT }),
      [
        [1, null],
        ['2', 3n],
      ],
      [
        [1, null],
        [2, 3],
      ],
    ],
    [kind('text'), kind('json'), '{"a": 1}', '{"a": 1}'],
    [kind('bits'), INT, '101', 5],
    [kind('spelled'), kind('other'), '', ''],
    [kind('binary'), kind('text'), Buffer.from('é'), 'é'],
    [DYNAMIC, kind('text'), new URL('http://a/'), 'http://a/'],
    [DYNAMIC, kind('float', { bits: 32 }), 123456790, 123456790],
    [kind('spelled'), kind('float', { bits: 64 }), '12345678901234567000', 12345678901234567000],
    [kind('json'), kind('array', { element: INT }), '"[0:1]={1,2}"', '[0:1]={1,2}'],
    [kind('spelled'), INT, '', null],
    [kind('spelled'), kind('text'), '', ''],
    [INT, kind('boolean'), 1, true],
    [INT, kind('bits', { length: 4, fixed: true }), 5, '0101'],
  ])('%o to %o takes %o', (from, to, cell, expected) => {
    expect(convert(from, to, cell)).toEqual(expected);
  });

  test.each([
    [DYNAMIC, INT, 1.5, /not a whole number/],
    [DYNAMIC, INT, '', /not a number/],
    [BIGINT, INT, 2 ** 31, /outside -2147483648 to 2147483647/],
    [BIGINT, kind('float', { bits: 64 }), 2n ** 53n + 1n, /cannot hold 9007199254740993 exactly/],
    [DYNAMIC, kind('float', { bits: 32 }), 1e39, /outside the range/],
    [DYNAMIC, kind('float', { bits: 64 }), new LosslessNumber('1e-400'), /outside the range/],
    [DYNAMIC, kind('decimal', { precision: 4, scale: 2 }), 100, /more than 2 digits/],
    [DYNAMIC, kind('decimal'), '1e999999999', /more than 131072 digits/],
    [DYNAMIC, kind('text', { length: 2 }), 'ab ', /too long/],
    [DYNAMIC, kind('text'), '\ud800', /surrogate/],
    [kind('text'), kind('text', { refusesNul: true }), 'a\0', /NUL/],
    [DYNAMIC, kind('binary'), 'not base64!', /Base64/],
    [DYNAMIC, kind('date'), '2026-02-30', /not a date that exists/],
    [DYNAMIC, kind('date'), '2026-02-03T01:00:00', /time of day/],
    [DYNAMIC, kind('timestamp'), 1753280531, /ISO 8601 string/],
    [DYNAMIC, kind('json'), new Map([[1, 2]]), /a Map has no JSON form/],
    [DYNAMIC, kind('float', { bits: 64 }), new LosslessNumber('9007199254740993'), /exactly/],
    [DYNAMIC, kind('float', { bits: 32 }), 16777217, /exactly/],
    [kind('binary'), kind('text'), Buffer.from([0xff]), /not UTF-8/],
    [INT, kind('boolean'), 2, /not true or false/],
  ])('%o to %o refuses %o', (from, to, cell, message) => {
    expect(() => convert(from, to, cell)).toThrow(message);
  });

  test('plain notation keeps the value of any double', () => {
    holds(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
      const plain = plainDecimal(`${value}`);
      expect(plain).toMatch(/^-?\d+(\.\d+)?$/);
      expect(Number(plain)).toBe(value + 0);
    });
  });

  test('the shortest form of a 32-bit float names the same float', () => {
    expect(shortestFloat32(Math.fround(0.1))).toBe(0.1);
    holds(fc.float(), (value) => Object.is(Math.fround(shortestFloat32(value)), value));
  });
});

describe('JSON and records', () => {
  test.each([
    '{"n":9007199254740993,"d":0.12345678901234567891,"s":"1e5","z":1.50,"e":1E400}',
    '{"__proto__":{"a":1},"isLosslessNumber":true,"value":"1,2"}',
    '[{"isLosslessNumber":true,"value":"1,2"},12345678901234567890,-0]',
  ])('%s survives parsing', (text) => {
    expect(stringifyJson(parseJson(text))).toBe(text);
  });

  test('a document is written on one line', () => {
    expect(jsonEncoder(kind('json'))('{\n"a":"b\\n"\r\n}')).toBe('{ "a":"b\\n"  }');
  });

  test('records keep the two nulls apart, and 64-bit integers are always bigints', () => {
    const columns = [
      { name: '__proto__', type: BIGINT },
      { name: 'j', type: kind('json') },
    ];
    const records = toRecords(
      rowSet(columns, [
        [1, 'null'],
        [null, null],
      ]),
    );
    expect(records.map(Object.entries)).toEqual([
      [
        ['__proto__', 1n],
        ['j', JSON_NULL],
      ],
      [
        ['__proto__', null],
        ['j', null],
      ],
    ]);
  });

  test('absent fields stay absent, and a cycle can still be described', () => {
    const cycle = {};
    cycle.self = cycle;
    const data = fromRecords([{ a: 1 }, { b: null }, { a: cycle }]);
    expect(data.rows().map((row) => recordJson(data.columns, row))).toEqual([
      '{"a":1}',
      '{"b":null}',
      '{"a":"<it is nested more than 1000 deep>"}',
    ]);
  });
});
