import { isLosslessNumber, type LosslessNumber } from 'lossless-json';
import type { ByteWriter } from '../byte-writer';
import type { DecimalType, FloatType } from '../column';
import { badValue, quoted } from '../errors';

/** PostgreSQL's limit on the digits before a point, the widest of any database. */
const MOST_DIGITS = 131_072;
const PLAIN = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const NUMBER = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

/**
 * A number's text without exponent, plus sign or leading zeros. Its trailing zeros stay.
 *
 * @example
 * ```ts
 * import { plainDecimal } from '@rowline/core';
 *
 * plainDecimal('1.5e3'); // '1500'
 * ```
 */
export function plainDecimal(text: string): string {
  if (PLAIN.test(text)) return text;
  const [, sign, whole = '', fraction = '', exponent = '0'] = NUMBER.exec(text) ?? [];
  const digits = whole + fraction;
  if (digits === '') throw badValue(`${quoted(text)} is not a number`);
  const point = whole.length + Number(exponent);
  if (Math.abs(point) > MOST_DIGITS) throw badValue(`${quoted(text)} has more than ${MOST_DIGITS} digits`);
  const before = point > 0 ? digits.slice(0, point).padEnd(point, '0').replace(/^0+/, '') : '';
  const after = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return `${sign === '-' ? '-' : ''}${before || '0'}${after ? `.${after}` : ''}`;
}

/** The number with the fewest digits that rounds to the same 32-bit float. */
export function shortestFloat32(value: number): number {
  const float = Math.fround(value);
  if (!Number.isFinite(float) || float === 0) return float;
  // Fewer than six digits come out as six with trailing zeros, except among the subnormals.
  for (let digits = Math.abs(float) < 1.2e-38 ? 1 : 6; digits < 9; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
  return Number(float.toPrecision(9));
}

/** Unlike `String`, keeps the sign of negative zero. */
export function floatText(value: number): string {
  if (value === 0) return 1 / value < 0 ? '-0' : '0';
  // A template gives the same digits, but V8 caches its strings in the old generation, which is slow to collect.
  return Number.isFinite(value) ? JSON.stringify(value) : `${value}`;
}

export function isNonFiniteText(text: string): boolean {
  return text === 'NaN' || text === 'Infinity' || text === '-Infinity';
}

/** `isLosslessNumber` only looks for a field of that name, which a plain object in a record could have too. */
export function isExactNumber(value: unknown): value is LosslessNumber {
  return isLosslessNumber(value) && Object.getPrototypeOf(value) !== Object.prototype;
}

/** The canonical cell of an integer. */
export function integerCell(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** Rounds plain notation to a column's scale, half away from zero, as databases do. */
export function roundDecimal(text: string, { scale = 0 }: DecimalType): string {
  const point = text.indexOf('.');
  if (point < 0 || text.length - point - 1 <= scale) return text;
  const sign = text[0] === '-' ? '-' : '';
  const kept = BigInt(text.slice(sign.length, point) + text.slice(point + 1, point + 1 + scale));
  const roundsUp = (text[point + 1 + scale] as string) >= '5';
  const digits = `${roundsUp ? kept + 1n : kept}`.padStart(scale + 1, '0');
  return scale === 0 ? sign + digits : `${sign}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** The float that a column stores for a cell, and compares by. */
export function storedFloat(cell: number, { bits, fixedPoint }: FloatType): number {
  if ((fixedPoint?.storedBits ?? bits) === 32) return Math.fround(cell);
  if (!fixedPoint || Number(cell.toFixed(fixedPoint.scale)) !== cell) return cell;
  // MySQL and MariaDB round the fraction apart and add it back, so 1.14 is stored as 1.1400000000000001.
  const whole = Math.floor(cell);
  const unitsInOne = Number(`1e${fixedPoint.scale}`);
  return whole + Math.round((cell - whole) * unitsInOne) / unitsInOne;
}

/** Writes a 32-bit integer without making a string. It gives false for the least, which has no opposite. */
export function printInteger(value: number, out: ByteWriter): boolean {
  if (value === -(2 ** 31)) return false;
  if (value < 0) out.byte(0x2d);
  let rest = value < 0 ? -value : value;
  let length = 1;
  for (let limit = 10; rest >= limit; limit *= 10) length++;
  const start = out.claim(length);
  const { bytes } = out;
  for (let at = start + length - 1; at >= start; at--) {
    const above = (rest / 10) | 0;
    bytes[at] = 0x30 + rest - above * 10;
    rest = above;
  }
  return true;
}
