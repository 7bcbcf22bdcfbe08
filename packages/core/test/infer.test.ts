import { inferKind } from '@rowline/core/internal';
import { expect, it } from 'vitest';

const LIMITS = { wholeDigits: 35, scale: 30, finiteOnly: true };

it.each([
  [{}, 'integer', ['0', '-9223372036854775808']],
  [{}, 'decimal', ['9223372036854775808', '1.50', '1e-05', '1,250.50']],
  [{}, 'date', ['2026-07-23', '2026/7/23', '23 Jul 2026', 'July 23, 2026']],
  [{}, 'timestamp', ['2026-07-23 14:02', '2026-07-23T14:02:11.123456000']],
  [
    {},
    'text',
    ['007', '+1', '1e5', '1e-40', 'NaN', ' 5', '1,234', '23/07/2026', '12 Elm 2026', '14:02', 'f', 'yes'],
  ],
  [{}, undefined, ['', 'NA', 'NULL']],
  [{ dateOrder: 'DMY' }, 'date', ['03/04/2026']],
  [{ decimalSeparator: ',' }, 'decimal', ['2,5', '1\u00a0250,5']],
  [{ decimalSeparator: ',' }, 'text', ['2.5', '192.168.100.200', '555 123']],
  [{ decimalSeparator: ',', mayBeList: true }, 'text', ['1,5']],
  [{ pointMayGroup: true }, 'text', ['1.234']],
])('CSV cells with %j are of the kind %s: %j', (spelling, kind, cells) => {
  const kinds = cells.map((cell) => inferKind(cell, { kind: 'spelled', ...spelling }, LIMITS));
  expect(kinds).toEqual(cells.map(() => kind));
});
