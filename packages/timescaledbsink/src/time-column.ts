import {
  badValue,
  type ColumnType,
  type Converter,
  cellText,
  converter,
  plainDecimal,
  quoted,
  type Value,
} from '@rowline/core';
import {
  floatText,
  formatTimestamp,
  isExactNumber,
  isInYears1To9999,
  isTemporal,
  parseTimestamp,
  respellNumber,
} from '@rowline/core/internal';
import type { TimescaleSettings } from './options';

type TimeUnit = TimescaleSettings['timeUnit'];

/** How many digits of a count in each unit lie below the second. */
export const FRACTION_DIGITS = { SECONDS: 0, MILLISECONDS: 3, MICROSECONDS: 6, NANOSECONDS: 9 } as const;
const PER_SECOND = [1, 1e3, 1e6, 1e9];
const NUMERIC_TEXT = /^\s*[+-]?\d[\d.,]*(?:[eE][+-]?\d+)?\s*$/;
const DOTTED_DATE = /^\s*\d{1,4}\.\d{1,2}\.\d{1,4}\s*$/;

/** Converts the time column: a number is a count of `unit` since 1970, and anything else goes the usual way. */
export function timeConverter(
  from: ColumnType,
  unit: TimeUnit,
  standard: (from: ColumnType) => Converter | undefined,
): Converter | undefined {
  if (isTemporal(from)) return standard(from);
  const fromInstant = standard({ kind: 'timestamptz' }) ?? ((cell: Value) => cell);
  const fromText = standard(from) as Converter;
  const fromCount = (count: number | string): Value => fromInstant(instantOfCount(count, unit));

  return (cell) => {
    if (typeof cell === 'number') return fromCount(cell);
    if (typeof cell === 'bigint' || isExactNumber(cell) || from.kind === 'decimal')
      return fromCount(`${cell}`);
    if (typeof cell !== 'string' && !(cell instanceof Date)) {
      const type = typeof cell === 'boolean' ? 'a boolean' : 'an object or array';
      throw badValue(
        `a time must be a number or an ISO 8601 string, and ${quoted(cellText(cell, from))} is ${type}`,
      );
    }
    if (typeof cell === 'string' && NUMERIC_TEXT.test(cell) && !DOTTED_DATE.test(cell)) {
      if (from.kind !== 'spelled')
        throw badValue(`${quoted(cell)} is a string of digits; give a number, or an ISO 8601 string`);
      if (!unit) throw badValue(`${quoted(cell)} is a number with no unit; set timeUnit`);
      return fromCount(respellNumber(cell, from));
    }
    const time = fromText(cell);
    if (typeof time === 'string' && (!/^\d{4}-/.test(time) || time.startsWith('0000')))
      throw outsideYears(cellText(cell, from));
    return time;
  };
}

/** Converts for an integer time column: a number is written as it is, and a time becomes a count of `unit`. */
export function countConverter(
  from: ColumnType,
  unit: TimeUnit,
  standard: (from: ColumnType) => Converter | undefined,
): Converter | undefined {
  if (['integer', 'decimal', 'float'].includes(from.kind)) return standard(from);
  const unchanged: Converter = (cell) => cell;
  const fromNumber = standard(from) ?? unchanged;
  const fromCount = standard({ kind: 'decimal' }) ?? unchanged;
  const toInstant = converter(from, { kind: 'timestamptz' }) ?? unchanged;
  return (cell) => {
    const isTime =
      isTemporal(from) || cell instanceof Date || (typeof cell === 'string' && !NUMERIC_TEXT.test(cell));
    return isTime ? fromCount(countOfInstant(toInstant(cell) as string, unit)) : fromNumber(cell);
  };
}

function countOfInstant(text: string, unit: TimeUnit): string {
  if (!unit) throw badValue(`${quoted(text)} is a time, and the column holds a number; set timeUnit`);
  const time = parseTimestamp(text);
  if (!time) throw outsideYears(text);
  const nanos = BigInt(time.seconds - (time.offset ?? 0)) * 1_000_000_000n + BigInt(time.nanos);
  const nanosPerUnit = 10n ** BigInt(9 - FRACTION_DIGITS[unit]);
  if (nanos % nanosPerUnit !== 0n) throw badValue(`${quoted(text)} is not a whole number of ${unit}`);
  return `${nanos / nanosPerUnit}`;
}

function outsideYears(text: string, hint = ''): Error {
  return badValue(`${quoted(text)} is outside the years 1 to 9999${hint}`);
}

function instantOfCount(count: number | string, unit: TimeUnit): string {
  const digits = FRACTION_DIGITS[unit ?? 'MILLISECONDS'];
  const [seconds, nanos] = split(count, digits);
  if (!isInYears1To9999(seconds)) {
    throw outsideYears(`${count}`, ` as ${unit ?? 'MILLISECONDS'}; is timeUnit right?`);
  }
  if (!unit && seconds >= 1e6 && seconds < 1e7) {
    throw badValue(
      `${count} looks like seconds, and as milliseconds it is in 1970; set timeUnit to say which`,
    );
  }
  return formatTimestamp(seconds, nanos, true);
}

function split(count: number | string, digits: number): [seconds: number, nanos: number] {
  if (typeof count === 'string') return splitExactly(count, digits);
  if (!Number.isSafeInteger(count)) return splitExactly(floatText(count), digits);
  // A safe integer divided by a power of ten never rounds up to a whole number.
  const perSecond = PER_SECOND[digits / 3] as number;
  const seconds = Math.floor(count / perSecond);
  return [seconds, (count - seconds * perSecond) * (1e9 / perSecond)];
}

/** Works on the digits, because a double holds neither nanoseconds since 1970 nor most fractions. */
function splitExactly(text: string, digits: number): [seconds: number, nanos: number] {
  const plain = plainDecimal(text);
  const [whole = '', fraction = ''] = plain.replace('-', '').split('.');
  const totalNanos = (whole + fraction.padEnd(9, '0').slice(0, 9 - digits)).padStart(10, '0');
  const seconds = Number(totalNanos.slice(0, -9));
  const nanos = Number(totalNanos.slice(-9));
  if (plain[0] !== '-') return [seconds, nanos];
  return nanos === 0 ? [-seconds, 0] : [-seconds - 1, 1e9 - nanos];
}
