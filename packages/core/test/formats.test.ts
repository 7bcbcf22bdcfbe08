import { converter, rowSet, toRecords } from '@rowline/core';
import { jsonEncoder, stableText } from '@rowline/core/internal';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const convert = (from, to, cell, options = {}) => (converter(from, to, options) ?? ((same) => same))(cell);
const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 7, numRuns: 200 });
const other = (name, rest = {}) => ({ kind: 'other', format: { name, ...rest } });
const binary = (name, rest = {}) => ({ kind: 'binary', format: { name, ...rest } });
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');

const TEXT = { kind: 'text' };
const JSON_TYPE = { kind: 'json' };
const DYNAMIC = { kind: 'dynamic' };

describe('intervals', () => {
  const [POSTGRES, DAYS, MONTHS] = ['postgres', 'day-to-second', 'year-to-month'].map((style) =>
    other('interval', { style }),
  );

  test.each([
    [DAYS, POSTGRES, '-01 02:03:04.500000', '-1 days -02:03:04.5'],
    [DAYS, POSTGRES, '+000000000 00:00:00.000000000', '00:00:00'],
    [MONTHS, POSTGRES, '-01-02', '-1 years -2 mons'],
    [POSTGRES, DAYS, '-3 days +00:00:00.000001', '-02 23:59:59.999999'],
    [POSTGRES, DAYS, '36:00:00', '+01 12:00:00'],
    [POSTGRES, MONTHS, '-1 mons', '-00-01'],
    [{ kind: 'time', range: 'lenient' }, DAYS, '-838:59:59', '-34 22:59:59'],
    [DAYS, { kind: 'time' }, '+00 02:03:04.500000', '02:03:04.5'],
    [DYNAMIC, DAYS, '-P1WT0.5S', '-07 00:00:00.5'],
    [DYNAMIC, POSTGRES, 'PT-0.5S', '-00:00:00.5'],
  ])('%j to %j: %s', (from, to, cell, expected) => expect(convert(from, to, cell)).toBe(expected));

  test.each([
    [DAYS, '1 mon', /has months/],
    [MONTHS, '1 year 1 day', /has days or a time/],
    [DAYS, 'infinity', /not a finite interval/],
    [{ kind: 'time' }, '1 day 00:00:01', /not within a day/],
  ])('%j refuses %s', (to, cell, reason) => expect(() => convert(POSTGRES, to, cell)).toThrow(reason));

  test('keep each part and its sign through JSON', () => {
    const part = fc.integer({ min: -99_999, max: 99_999 });
    holds(fc.tuple(part, part, part, part), ([months, days, minutes, millis]) => {
      const cell = convert(DYNAMIC, POSTGRES, `P${months}M${days}DT${minutes}M${millis / 1000}S`);
      expect(convert(JSON_TYPE, POSTGRES, convert(POSTGRES, JSON_TYPE, cell))).toBe(cell);
    });
  });
});

describe('a time of day with an offset', () => {
  const ZONED = other('zoned-time');

  test("takes the sink's zone if its clocks never change", () => {
    const options = { timeZone: 'Asia/Kolkata' };
    expect(convert(ZONED, { kind: 'time' }, '23:00:00-01', options)).toBe('05:30:00');
    expect(convert({ kind: 'time' }, ZONED, '05:30:00', options)).toBe('05:30:00+05:30');
    expect(() => convert({ kind: 'time' }, ZONED, '05:30:00', { timeZone: 'Europe/Paris' })).toThrow(
      /no one offset/,
    );
  });
});

describe('an instant with its own offset', () => {
  const ZONED = { kind: 'timestamptz', keepsOffset: true };
  const cell = '2026-07-23T14:02:11.5Z[-03:30]';

  test('keeps the offset only for a column that has room for it', () => {
    expect(convert(TEXT, ZONED, '2026-07-23 10:32:11.5 -03:30')).toBe(cell);
    expect(convert(ZONED, { ...ZONED, precision: 3 }, cell)).toBe(cell);
    expect(convert(ZONED, { kind: 'timestamptz' }, cell)).toBe('2026-07-23T14:02:11.5Z');
    expect(convert(ZONED, { kind: 'timestamp' }, cell)).toBe('2026-07-23T14:02:11.5');
    expect(convert(TEXT, ZONED, '1900-01-01 00:09:21+00:09:21')).toBe('1900-01-01T00:00:00Z');
  });

  test('is in UTC in records, JSON, text and checkpoints', () => {
    const [{ at }] = toRecords(rowSet([{ name: 'at', type: ZONED }], [[cell]]));
    const forms = [
      at,
      JSON.parse(jsonEncoder(ZONED)(cell)),
      convert(ZONED, TEXT, cell),
      stableText(cell, ZONED),
    ];
    expect(forms).toEqual(Array(4).fill('2026-07-23T14:02:11.5Z'));
  });
});

describe('hierarchyid', () => {
  const HIERARCHY = binary('hierarchy');

  test.each([
    ['/', ''],
    ['/1/', '58'],
    ['/1/1/', '5ac0'],
    ['/1/-2.18/', '59fb0540'],
  ])('%s is 0x%s', (path, bytes) => {
    expect(convert(HIERARCHY, TEXT, hex(bytes))).toBe(path);
    expect(convert(TEXT, HIERARCHY, path)).toEqual(hex(bytes));
  });

  test('every path comes back, and sorts as its numbers do', () => {
    const number = fc.oneof(fc.integer({ min: -6000, max: 6000 }), fc.integer({ min: -2e14, max: 2e14 }));
    holds(fc.tuple(number, number), ([one, two]) => {
      const path = `/${one}.${two}/${two}/`;
      expect(convert(HIERARCHY, TEXT, convert(TEXT, HIERARCHY, path))).toBe(path);
      const [first, second] = [one, two].map((level) => convert(TEXT, HIERARCHY, `/${level}/`));
      expect(Buffer.compare(first, second)).toBe(Math.sign(one - two));
    });
  });
});

describe('geometry', () => {
  const [MYSQL, GEOMETRY, GEOGRAPHY] = ['mysql', 'sqlserver-geometry', 'sqlserver-geography'].map(
    (encoding) => binary('geometry', { encoding }),
  );
  const POSTGIS = other('geometry', { encoding: 'postgis' });
  const doubles = (...numbers) => Buffer.from(new Float64Array(numbers).buffer).toString('hex');

  test.each([
    [GEOGRAPHY, `e6100000 01 0c ${doubles(35, 139)}`, 'SRID=4326;POINT(139 35)'],
    [GEOMETRY, `00000000 01 17 ${doubles(0, 1, 2, 3, 4, 5, 6, 7)}`, 'LINESTRING(0 1 4 6,2 3 5 7)'],
    [GEOMETRY, '00000000 01 04 00000000 00000000 01000000 ffffffff ffffffff 01', 'POINT EMPTY'],
    [
      GEOMETRY,
      `00000000 01 04 09000000 ${doubles(9, 9, 0, 0, 3, 0, 0, 3, 0, 0, 1, 1, 1, 2, 2, 1, 1, 1)}
       03000000 01 00000000 02 01000000 00 05000000
       04000000 ffffffff 00000000 07 00000000 00000000 01 00000000 ffffffff 02 00000000 01000000 03`,
      'GEOMETRYCOLLECTION(POINT(9 9),LINESTRING EMPTY,POLYGON((0 0,3 0,0 3,0 0),(1 1,1 2,2 1,1 1)))',
    ],
  ])("reads SQL Server's bytes %#", (type, bytes, text) => {
    expect(convert(type, TEXT, hex(bytes.replaceAll('\n', '')))).toBe(text);
  });

  test.each([
    ['POLYGON((0 0,0 1,1 0,0 0))', 'SRID=4326;POLYGON((0 0,1 0,0 1,0 0))'],
    ['POLYGON((179 0,-179 0,179 1,179 0))', 'SRID=4326;POLYGON((179 0,-179 0,179 1,179 0))'],
    ['POLYGON((0 80,-120 80,120 80,0 80))', 'SRID=4326;POLYGON((0 80,120 80,-120 80,0 80))'],
    ['SRID=4269;POINT M (1 2 3)', 'SRID=4269;POINT(1 2 NULL 3)'],
  ])('gives a geography the smaller side of each ring, and its own text: %s', (text, sent) => {
    expect(convert(TEXT, GEOGRAPHY, text)).toBe(sent);
  });

  test.each([
    'point (1.5 2)',
    '{"type":"Point","coordinates":[1.5,2],"crs":{"properties":{"name":"EPSG:0"}}}',
    { type: 'Point', coordinates: [1.5, 2], crs: { properties: { name: 'urn:ogc:def:crs:EPSG::0' } } },
    '(1.5,2)',
    '0101000000000000000000F83F0000000000000040',
    hex('00 00000001 3ff8000000000000 4000000000000000'),
    hex(`00000000 01 01000000 ${doubles(1.5, 2)}`).toString('base64'),
  ])('a record may spell a point as %j', (cell) => {
    expect(convert(DYNAMIC, MYSQL, cell)).toEqual(hex(`00000000 01 01000000 ${doubles(1.5, 2)}`));
  });

  test('every shape comes back through bytes, GeoJSON and text', () => {
    const number = fc
      .double({ noNaN: true, noDefaultInfinity: true })
      .filter((value) => !Object.is(value, -0));
    const list = (item) => fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => `(${items})`);
    const position = fc.tuple(number, number).map((pair) => pair.join(' '));
    const bodies = {
      POINT: position.map((text) => `(${text})`),
      LINESTRING: list(position),
      POLYGON: list(list(position)),
    };
    const shape = fc.oneof(
      ...Object.entries(bodies).flatMap(([name, body]) => [
        body.map((text) => name + text),
        list(body).map((text) => `MULTI${name}${text}`),
        fc.constant(`${name} EMPTY`),
      ]),
    );
    holds(
      fc.oneof(
        shape,
        list(shape).map((text) => `GEOMETRYCOLLECTION${text}`),
      ),
      (wkt) => {
        const text = `SRID=3857;${wkt}`;
        const json = convert(POSTGIS, JSON_TYPE, convert(MYSQL, POSTGIS, convert(TEXT, MYSQL, text)));
        expect(convert(MYSQL, TEXT, convert(JSON_TYPE, MYSQL, json))).toBe(text);
      },
    );
  });

  test.each([
    'POINT(1)',
    'POINT(1 2,3 4)',
    'POINT(1 2) x',
    '((0,0),(1,1))',
    { type: 'Feature' },
    hex('00000000 01 02000000 ffffff7f'),
    `${'GEOMETRYCOLLECTION('.repeat(5000)}POINT(1 2)${')'.repeat(5000)}`,
  ])('refuses what is no geometry %#', (cell) => {
    expect(() => convert(DYNAMIC, MYSQL, cell)).toThrow(expect.objectContaining({ kind: 'row' }));
  });
});

describe('vectors', () => {
  test.each([
    [other('vector'), binary('vector'), '[1.5E+000,-2.0E+000]', hex('0000c03f 000000c0')],
    [DYNAMIC, other('vector'), 'AADAPwAAAMA=', '[1.5,-2]'],
    [DYNAMIC, { kind: 'array', element: other('vector') }, [[1, 2], [3]], ['[1,2]', '[3]']],
  ])('%j to %j', (from, to, cell, expected) => expect(convert(from, to, cell)).toEqual(expected));

  test.each(['abcd', '[1,]', '[1,null]', '[1e39]', '{3:1}/2', '{1:1}/999999999'])('%s is refused', (text) => {
    expect(() => convert(TEXT, binary('vector'), text)).toThrow(expect.objectContaining({ kind: 'row' }));
  });
});

describe('money', () => {
  const currency = {
    positive: '# €',
    negative: '-# €',
    decimalSeparator: ',',
    groupSeparator: '.',
    groupSize: 3,
  };
  const EUROS = { kind: 'decimal', precision: 19, scale: 2, finiteOnly: true, currency };

  test.each([
    [DYNAMIC, '1.234', '1.23'],
    [DYNAMIC, '-1.234,50 €', '-1234.50'],
    [DYNAMIC, 0.125, '0.13'],
    [{ kind: 'spelled', decimalSeparator: ',' }, '1,50', '1.50'],
    [{ kind: 'spelled' }, '1.234 €', '1234'],
  ])('%j %j', (from, cell, expected) => expect(convert(from, EUROS, cell)).toBe(expected));

  test('another currency is refused', () => {
    expect(() => convert(DYNAMIC, EUROS, '$5')).toThrow(/not a number/);
  });
});

test('checkpoints hash a fixed-point float as the float that is stored', () => {
  const float = (scale, storedBits) => ({ kind: 'float', bits: 64, fixedPoint: { scale, storedBits } });
  expect(stableText(126.752251, float(6, 32))).toBe('126.75225');
  expect(stableText(1.14, float(2, 64))).toBe('1.1400000000000001');
});
