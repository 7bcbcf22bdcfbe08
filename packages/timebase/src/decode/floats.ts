import { corrupt } from '../errors';
import type { Reader } from './reader';

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));
const SMALL = Array.from({ length: 1000 }, (_, whole) => `${whole}`);
const THREE_DIGITS = SMALL.map((digits) => digits.padStart(3, '0'));
const EXPONENT_BIAS = 398;
const LARGEST_COEFFICIENT = 9_999_999_999_999_999n;

const nullIfNaN = (value: number): number | null => (Number.isNaN(value) ? null : value);

export const readFloat32 = (reader: Reader): number | null =>
  nullIfNaN(reader.view.getFloat32(reader.take(4)));
export const readFloat64 = (reader: Reader): number | null =>
  nullIfNaN(reader.view.getFloat64(reader.take(8)));

/** The `DECIMAL` encoding: a double, stored as a whole number over a power of ten where that is shorter. */
export function readScaled(reader: Reader): number | null {
  const header = reader.byte();
  switch (header) {
    case 0x0f:
      return readFloat64(reader);
    case 0x1f:
      return null;
    case 0x2f:
      return Number.NEGATIVE_INFINITY;
    case 0x3f:
      return Number.POSITIVE_INFINITY;
    default: {
      const value = reader.littleEndian((header >> 4) & 7) / (POWERS_OF_TEN[header & 0x0f] as number);
      return header < 0x80 ? value : -value;
    }
  }
}

/** IEEE 754 decimal64 with a binary coefficient, as plain text with no trailing zeros. */
export function readDecimal64(reader: Reader): string | null {
  const at = reader.take(8);
  const high = reader.view.getInt32(at);
  const low = reader.view.getUint32(at + 4);
  const sign = high < 0 ? '-' : '';
  if ((high & 0x6000_0000) !== 0x6000_0000) {
    const coefficient = (high & 0x1f_ffff) * 2 ** 32 + low;
    return coefficient === 0 ? '0' : sign + plain(digitsOf(coefficient), (high >> 21) & 0x3ff);
  }
  if (high === -1 && low === 0xffff_ff80) return null;
  if ((high & 0x7800_0000) === 0x7800_0000) return high & 0x0400_0000 ? 'NaN' : `${sign}Infinity`;
  // Only coefficients from 2^53 take this form, so only they pay for a BigInt.
  const coefficient = 2n ** 53n + BigInt((high & 0x7_ffff) * 2 ** 32 + low);
  if (coefficient > LARGEST_COEFFICIENT) throw corrupt('a DECIMAL64 has more than 16 digits');
  return sign + plain(`${coefficient}`, (high >> 19) & 0x3ff);
}

/** V8 caches the text of each number that it converts, which keeps it alive until a full collection. */
function digitsOf(whole: number): string {
  if (whole < 1000) return SMALL[whole] as string;
  const thousands = Math.floor(whole / 1000);
  return digitsOf(thousands) + THREE_DIGITS[whole - thousands * 1000];
}

function plain(digits: string, biasedExponent: number): string {
  const point = digits.length + biasedExponent - EXPONENT_BIAS;
  if (point >= digits.length) return digits.padEnd(point, '0');
  let end = digits.length;
  while (end > point && digits.charCodeAt(end - 1) === 48) end--;
  if (point <= 0) return `0.${'0'.repeat(-point)}${digits.slice(0, end)}`;
  return end === point ? digits.slice(0, point) : `${digits.slice(0, point)}.${digits.slice(point, end)}`;
}
