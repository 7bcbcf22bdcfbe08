import type { BitsType, ColumnType, Currency, DecimalType, FloatType, IntegerType } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import { readAmount } from '../formats/money';
import { cellText } from '../json';
import {
  floatText,
  integerCell,
  isExactNumber,
  isNonFiniteText,
  plainDecimal,
  roundDecimal,
  shortestFloat32,
} from '../number';
import { respellBoolean, respellNumber } from '../spelling';
import type { Converter } from './types';

/** MySQL has no decimal without a scale, so `createTable` gives it this one, which no user chose to round to. */
const DEFAULT_SCALE = 30;
/** Every integer below this is a 32-bit float. */
const FLOAT32_EXACT_BELOW = 2 ** 24;
const NON_FINITE = /^([+-]?)(?:(nan)|inf(?:inity)?)$/i;

/** A cell as the text of a number, which may still have an exponent. */
function numberText(cell: Value, from: ColumnType): string {
  if (typeof cell === 'number') return floatText(cell);
  if (typeof cell === 'bigint') return `${cell}`;
  if (typeof cell === 'boolean') return cell ? '1' : '0';
  if (isExactNumber(cell)) return cell.value;
  if (typeof cell !== 'string') throw badValue(`${quoted(cellText(cell, from))} is not a number`);
  if (from.kind === 'decimal') return cell;
  if (from.kind === 'bits') return `${BigInt(`0b0${cell}`)}`;
  const text = cell.trim();
  const special = NON_FINITE.exec(text);
  if (special) return special[2] ? 'NaN' : `${special[1] === '-' ? '-' : ''}Infinity`;
  return from.kind === 'spelled' ? respellNumber(text, from) : text;
}

function wholeNumber(cell: Value, from: ColumnType): bigint {
  // A large float is a whole number with more digits than its shortest text shows.
  if (from.kind === 'float' && from.bits === 64 && Number.isInteger(cell)) return BigInt(cell as number);
  const text = numberText(cell, from);
  const [whole = '', fraction = ''] = plainDecimal(text).split('.');
  if (/[1-9]/.test(fraction)) throw badValue(`${quoted(text)} is not a whole number`);
  return BigInt(whole);
}

export function integerRange({ bits, unsigned }: IntegerType): readonly [bigint, bigint] {
  const count = 1n << BigInt(bits);
  return unsigned ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

export function toInteger(from: ColumnType, to: IntegerType): Converter | undefined {
  const [min, max] = integerRange(to);
  if (from.kind === 'integer' && integerRange(from).every((end) => end >= min && end <= max))
    return undefined;
  const low = Number(min);
  const high = Number(max);
  // MySQL's BOOLEAN is an 8-bit integer, so such a column takes `true` and `no` from a CSV file.
  const readsWords = from.kind === 'spelled' && to.bits === 8;
  return (cell) => {
    const truth = readsWords ? respellBoolean(cell as string) : cell;
    if (typeof truth === 'boolean') return truth ? 1 : 0;
    const number =
      typeof cell === 'string' && from.kind !== 'bits' && /^-?\d{1,15}$/.test(cell) ? +cell : cell;
    // Adding zero turns -0 into 0.
    if (typeof number === 'number' && Number.isSafeInteger(number) && number >= low && number <= high) {
      return number + 0;
    }
    const value = wholeNumber(cell, from);
    if (value < min || value > max) throw badValue(`${quoted(`${value}`)} is outside ${min} to ${max}`);
    return integerCell(value);
  };
}

function wholeDigits({ precision, scale = 0 }: DecimalType): number {
  return precision === undefined ? Number.POSITIVE_INFINITY : Math.max(0, precision - scale);
}

function toMoney(from: ColumnType, { currency, ...plain }: DecimalType): Converter {
  const isText = ['text', 'dynamic', 'spelled'].includes(from.kind);
  const fromNumber = toDecimal(from, plain);
  const fromText = toDecimal({ kind: 'text' }, plain) as Converter;
  return (cell) => {
    const amount =
      isText && typeof cell === 'string'
        ? fromText(readAmount(cell, from, currency as Currency))
        : (fromNumber?.(cell) ?? cell);
    return roundDecimal(amount as string, plain);
  };
}

export function toDecimal(from: ColumnType, to: DecimalType, makesColumns = false): Converter | undefined {
  if (to.currency) return toMoney(from, to);
  const most = wholeDigits(to);
  const { scale = 0 } = to;
  const mayRound = !makesColumns || scale < DEFAULT_SCALE;
  const fits = from.kind === 'decimal' && wholeDigits(from) <= most;
  if (fits && (from.finiteOnly || !to.finiteOnly)) return undefined;
  return (cell) => {
    const text = numberText(cell, from);
    if (isNonFiniteText(text)) {
      if (to.finiteOnly) throw badValue(`the column cannot hold ${text}`);
      return text;
    }
    if (fits) return text;
    const plain = plainDecimal(text);
    const start = plain[0] === '-' ? 1 : 0;
    const point = plain.indexOf('.');
    if (plain[start] !== '0' && (point < 0 ? plain.length : point) - start > most) {
      throw badValue(`${quoted(text)} has more than ${most} digits before the point`);
    }
    if (!mayRound && point >= 0 && /[1-9]/.test(plain.slice(point + 1 + scale))) {
      throw badValue(`${quoted(text)} has more than ${scale} digits after the point`);
    }
    return plain;
  };
}

export function toFloat(from: ColumnType, to: FloatType): Converter | undefined {
  const convert = toSignedFloat(from, to);
  if (!to.unsignedZero) return convert;
  // Adding zero turns -0 into 0.
  return (cell) => ((convert ? convert(cell) : cell) as number) + 0;
}

function toSignedFloat(from: ColumnType, to: FloatType): Converter | undefined {
  if (from.kind === 'float' && from.bits <= to.bits && (from.finiteOnly || !to.finiteOnly)) return undefined;
  return (cell) => {
    if (typeof cell === 'number' && Number.isFinite(cell) && surelyFits(cell, to)) return cell;
    const text = numberText(cell, from);
    if (isNonFiniteText(text)) {
      if (to.finiteOnly) throw badValue(`the column cannot hold ${text}`);
      return Number(text);
    }
    const value = typeof cell === 'number' ? cell : Number(plainDecimal(text));
    const stored = to.bits === 32 ? Math.fround(value) : value;
    const underflows = stored === 0 && /^[^eE]*[1-9]/.test(text);
    if (!Number.isFinite(stored) || underflows) {
      throw badValue(`${quoted(text)} is outside the range of a ${to.bits}-bit float`);
    }
    // A fraction is expected to round to the nearest float, but an integer is usually a key or a count.
    const mayRound = from.kind === 'float' || Math.abs(value) < FLOAT32_EXACT_BELOW || !/^-?\d+$/.test(text);
    if (mayRound || BigInt(text) === BigInt(stored)) return value;
    // In JSON and CSV, a large float is itself written as an integer with only its first digits.
    const shortest = to.bits === 32 ? shortestFloat32(value) : value;
    const isInteger = from.kind === 'integer' || typeof cell === 'bigint';
    if (!isInteger && plainDecimal(`${shortest}`) === text) return value;
    throw badValue(`a ${to.bits}-bit float cannot hold ${text} exactly`);
  };
}

/** Spares most numbers from being turned into text. */
function surelyFits(value: number, { bits }: FloatType): boolean {
  return bits === 64 || (Math.abs(value) < FLOAT32_EXACT_BELOW && Math.fround(value) !== 0);
}

export function toBoolean(from: ColumnType): Converter | undefined {
  if (from.kind === 'boolean') return undefined;
  return (cell) => {
    if (typeof cell === 'boolean') return cell;
    if (cell === 0 || cell === 1) return cell === 1;
    const text = from.kind === 'bits' ? numberText(cell, from) : cellText(cell, from);
    const value = text === '1' || text === '0' ? text === '1' : respellBoolean(text);
    if (value === undefined) throw badValue(`${quoted(text)} is not true or false`);
    return value;
  };
}

function bitsOf(cell: Value, from: ColumnType): string {
  if (cell instanceof Uint8Array)
    return Array.from(cell, (byte) => byte.toString(2).padStart(8, '0')).join('');
  return typeof cell === 'string' && from.kind !== 'decimal' ? cell : wholeNumber(cell, from).toString(2);
}

export function toBits(from: ColumnType, { length, fixed, isNumber }: BitsType): Converter {
  const countsAsNumber = isNumber || from.kind === 'decimal' || (from.kind === 'bits' && from.isNumber);
  return (cell) => {
    let bits = bitsOf(cell, from);
    if (!/^[01]*$/.test(bits)) throw badValue(`${quoted(cellText(cell, from))} is not a string of bits`);
    const isSequence = !countsAsNumber && (typeof cell === 'string' || cell instanceof Uint8Array);
    if (!isSequence && fixed && bits !== '') bits = bits.replace(/^0+/, '').padStart(length ?? 1, '0');
    if (length !== undefined && (fixed ? bits.length !== length : bits.length > length)) {
      throw badValue(`it has ${bits.length} bits, and the column holds ${length}`);
    }
    return bits;
  };
}
