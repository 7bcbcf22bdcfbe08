import { respellBoolean, respellNumber, respellTemporal } from '@rowline/core/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SEED } from './support';

const number = (text, decimalSeparator = undefined) =>
  respellNumber(text, { kind: 'spelled', decimalSeparator });

it.each([
  [' +12 ', '12'],
  ['−1,5', '-1.5'],
  ['0,125', '0.125'],
  ['(7.25)', '-7.25'],
  ['7,25-', '-7.25'],
  ['.5', '0.5'],
  ['1.234', '1.234'],
  ['1,234,567', '1234567'],
  ['1.234.567', '1234567'],
  ['12,34,567.5', '1234567.5'],
  ["1'234.5", '1234.5'],
  ['1,234E+05', '1.234E+05'],
])('reads the number %j', (text, plain) => expect(number(text)).toBe(plain));

it.each(['', '1,2,3', '1 2', '12%', '1.23,4', '0x10', '(-1)'])('refuses %j as a number', (text) => {
  expect(() => number(text)).toThrow('is not a number');
});

it('reads numbers as each locale formats them', () => {
  const locales = fc.constantFrom(
    ['en-US', '.'],
    ['de-DE', ','],
    ['fr-FR', ','],
    ['de-CH', '.'],
    ['en-IN', '.'],
  );
  fc.assert(
    fc.property(locales, fc.integer(), ([locale, mark], thousandths) => {
      expect(number((thousandths / 1000).toLocaleString(locale), mark)).toBe(`${thousandths / 1000}`);
    }),
    SEED,
  );
});

it('names the option behind a refused number', () => {
  expect(() => number('1,234')).toThrow('could be 1234 or 1.234; set decimalSeparator');
  expect(() => number('2.5', ',')).toThrow('decimalSeparator is ","');
});

it('reads booleans', () => {
  expect([' TRUE', 'n', 'maybe'].map(respellBoolean)).toEqual([true, false, undefined]);
});

it.each([
  ['23.07.2026', '2026-07-23'],
  ['2026/7/23', '2026-07-23'],
  ['23-Jul-2026', '2026-07-23'],
  ['7/23/2026', '2026-07-23'],
  ['4/4/2026', '2026-04-04'],
  ['July 23, 2026 2:02 PM', '2026-07-23T14:02:00'],
  ['23 Jul 2026 12:02:11.5 a.m.', '2026-07-23T00:02:11.5'],
  ['2026-07-23 14:02:11 UTC', '2026-07-23T14:02:11Z'],
  ['Thu, 23 Jul 2026 14:02:11 +0530', '2026-07-23T14:02:11+05:30'],
  ['20260723T140211Z', '2026-07-23T14:02:11Z'],
])('reads the timestamp %j', (text, iso) => expect(respellTemporal(text, 'timestamptz')).toBe(iso));

it.each([
  ['03/04/2026', 'set dateOrder'],
  ['23/07/26', 'two digits'],
  ['20260723', 'is a number'],
  ['2026-07-23 14:02 CST', 'zone'],
  ['23 Ju 2026', 'is not a timestamp'],
  ['2026-07-23 13:00 PM', 'not a time that exists'],
])('refuses the timestamp %j', (text, reason) => {
  expect(() => respellTemporal(text, 'timestamp')).toThrow(reason);
});

it('follows dateOrder, also against the look of a date', () => {
  expect(respellTemporal('03/04/2026', 'date', 'DMY')).toBe('2026-04-03');
  expect(respellTemporal('03/04/2026', 'date', 'MDY')).toBe('2026-03-04');
  expect(() => respellTemporal('23/04/2026', 'date', 'MDY')).toThrow('dateOrder is MDY');
});

it('reads a time of day, and never drops its offset', () => {
  expect(respellTemporal('2:02 pm', 'time')).toBe('14:02:00');
  expect(() => respellTemporal('2:02+02:00', 'time')).toThrow('is not a time');
});
