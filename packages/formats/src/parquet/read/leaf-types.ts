import { isUtf8 } from 'node:buffer';
import { badValue, type ColumnType, converter, type Value } from '@rowline/core';
import {
  type ByteWriter,
  checkedJson,
  formatDate,
  formatTime,
  formatTimestamp,
  integerCell,
  LONGEST_TIMESTAMP,
  printInteger,
  putTimestamp,
  SECONDS_PER_DAY,
  shortestFloat32,
} from '@rowline/core/internal';
import type { LogicalType, SchemaElement } from 'hyparquet';
import { parseFloat16 } from 'hyparquet/src/convert.js';
import { FRACTION_DIGITS, INFINITE_DAYS, INFINITE_TICKS } from '../conventions';

/** A column's type, and the way from a value as Parquet stores it to a canonical cell. */
export interface LeafType {
  readonly type: ColumnType;
  readonly cell: (stored: never) => Value;
  /** Writes the text of an ordinary cell without making a string. For any other, gives false. */
  readonly print?: (stored: never, out: ByteWriter) => boolean;
}

/** The Julian day of 1970-01-01, which INT96 counts by. */
const JULIAN_EPOCH = 2_440_588n;
/** Far above the 76 digits of the widest decimal that Arrow writes. */
const MOST_DECIMAL_DIGITS = 1000;

const POINT = 0x2e;
const SHORT_TEXT = 64;

const asStored = (stored: Value): Value => stored;

/** hyparquet's own conversions round decimals and times, so it is asked only for the stored values. */
export function leafType(element: SchemaElement): LeafType {
  const logical = element.logical_type?.type ? element.logical_type : fromConvertedType(element);
  const { type } = element;
  const isInteger = type === 'INT32' || type === 'INT64';
  if (logical?.type === 'DECIMAL') return decimal(logical.precision, logical.scale);
  if (logical?.type === 'DATE' && type === 'INT32')
    return { type: { kind: 'date', range: 'wide' }, cell: date };
  if (logical?.type === 'TIME' && isInteger) return time(FRACTION_DIGITS[logical.unit]);
  if (logical?.type === 'TIMESTAMP' && type === 'INT64') {
    return timestamp(FRACTION_DIGITS[logical.unit], logical.isAdjustedToUTC);
  }
  if (isInteger)
    return integer(type === 'INT32' ? 32 : 64, logical?.type === 'INTEGER' ? logical : undefined);
  if (type === 'INT96') return { type: { kind: 'timestamp', precision: 9, range: 'wide' }, cell: int96 };
  if (type === 'BOOLEAN') return { type: { kind: 'boolean' }, cell: asStored };
  if (type === 'FLOAT') return { type: { kind: 'float', bits: 32 }, cell: shortestFloat32 };
  if (type === 'DOUBLE') return { type: { kind: 'float', bits: 64 }, cell: asStored };
  return bytesType(element, logical);
}

/** A decimal that Rowline stored as text. */
export function textDecimal(type: ColumnType): LeafType {
  const convert = converter({ kind: 'text' }, type) ?? asStored;
  return { type, cell: (bytes: Uint8Array) => convert(text(bytes)) };
}

function bytesType(element: SchemaElement, logical: LogicalType | undefined): LeafType {
  const { type_length: length, converted_type: converted } = element;
  if (logical?.type === 'STRING' || logical?.type === 'ENUM')
    return { type: { kind: 'text' }, cell: text, print: printText };
  if (logical?.type === 'JSON') {
    return { type: { kind: 'json' }, cell: (bytes: Uint8Array) => checkedJson(text(bytes)) };
  }
  if (logical?.type === 'UUID' && length === 16) return { type: { kind: 'uuid' }, cell: uuid };
  if (logical?.type === 'FLOAT16' && length === 2) {
    return { type: { kind: 'float', bits: 64 }, cell: parseFloat16 };
  }
  if (converted === 'INTERVAL' && length === 12) {
    return { type: { kind: 'other', format: { name: 'interval', style: 'postgres' } }, cell: interval };
  }
  return { type: { kind: 'binary' }, cell: (bytes: Uint8Array) => Buffer.from(bytes) };
}

/** Older writers give only the annotation that logical types replaced. */
function fromConvertedType(element: SchemaElement): LogicalType | undefined {
  const { converted_type: name = '', precision = 0, scale = 0 } = element;
  const [, unsigned, bits] = /^(U?)INT_(\d+)$/.exec(name) ?? [];
  if (bits) return { type: 'INTEGER', bitWidth: Number(bits), isSigned: !unsigned };
  const [, type, unit] = /^(TIME|TIMESTAMP)_(MILLIS|MICROS)$/.exec(name) ?? [];
  if (type) return { type, unit, isAdjustedToUTC: true } as LogicalType;
  if (name === 'DECIMAL') return { type: name, precision, scale };
  if (name === 'UTF8' || name === 'ENUM') return { type: 'STRING' };
  return name === 'DATE' || name === 'JSON' ? { type: name } : undefined;
}

function integer(storedBits: 32 | 64, declared?: { bitWidth: number; isSigned: boolean }): LeafType {
  const unsigned = declared?.isSigned === false;
  const type: ColumnType = { kind: 'integer', bits: declared?.bitWidth ?? storedBits, unsigned };
  if (storedBits === 32) return { type, cell: unsigned ? (value: number) => value >>> 0 : asStored };
  return { type, cell: unsigned ? (value: bigint) => integerCell(BigInt.asUintN(64, value)) : integerCell };
}

function decimal(precision: number, scale: number): LeafType {
  if (!(scale >= 0 && scale <= MOST_DECIMAL_DIGITS)) throw new Error(`a decimal has a scale of ${scale}`);
  const cell = (stored: number | bigint | Uint8Array): string => {
    const unscaled = `${typeof stored === 'object' ? signedBigEndian(stored) : stored}`;
    if (scale === 0) return unscaled;
    const sign = unscaled[0] === '-' ? '-' : '';
    const digits = unscaled.slice(sign.length).padStart(scale + 1, '0');
    return `${sign}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  };
  const unit = 10 ** scale;
  const print = (stored: number | bigint | Uint8Array, out: ByteWriter): boolean => {
    const unscaled = typeof stored === 'object' ? Number.NaN : Number(stored);
    const fraction = unscaled % unit;
    const whole = (unscaled - fraction) / unit;
    if (!(unscaled >= 0 && Number.isSafeInteger(unscaled) && whole < 2 ** 31) || scale < 1 || scale > 9)
      return false;
    printInteger(whole, out);
    // The leading 1 keeps the zeros after it, and the point then takes its place.
    const point = out.length;
    printInteger(unit + fraction, out);
    out.bytes[point] = POINT;
    return true;
  };
  return { type: { kind: 'decimal', precision, scale, finiteOnly: true }, cell, print };
}

function signedBigEndian(bytes: Uint8Array): bigint {
  if (bytes.length > MOST_DECIMAL_DIGITS) throw badValue(`a decimal has over ${MOST_DECIMAL_DIGITS} digits`);
  return BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bufferOf(bytes).toString('hex')}`));
}

function date(days: number): string {
  if (Math.abs(days) < INFINITE_DAYS) return formatDate(days);
  return days > 0 ? 'infinity' : '-infinity';
}

function time(precision: number): LeafType {
  const perSecond = 10 ** precision;
  const cell = (stored: number | bigint): string => {
    const ticks = Number(stored);
    if (ticks < 0 || ticks > SECONDS_PER_DAY * perSecond) throw badValue('a time is not within a day');
    return formatTime(Math.floor(ticks / perSecond), (ticks % perSecond) * (1e9 / perSecond));
  };
  return { type: { kind: 'time', precision, range: 'wide' }, cell };
}

function timestamp(precision: number, isInstant: boolean): LeafType {
  const perSecond = 10 ** precision;
  const nanosPerTick = 1e9 / perSecond;
  const cell = (stored: bigint): string => {
    const ticks = Number(stored);
    if (Number.isSafeInteger(ticks)) {
      const rest = ((ticks % perSecond) + perSecond) % perSecond;
      return formatTimestamp((ticks - rest) / perSecond, rest * nanosPerTick, isInstant);
    }
    if (stored === INFINITE_TICKS || stored === -INFINITE_TICKS) return stored > 0 ? 'infinity' : '-infinity';
    return fromNanos(stored * BigInt(nanosPerTick), isInstant);
  };
  const print = (stored: bigint, out: ByteWriter): boolean => {
    const ticks = Number(stored);
    if (!(ticks >= 0 && Number.isSafeInteger(ticks))) return false;
    const rest = ticks % perSecond;
    const at = out.claim(LONGEST_TIMESTAMP);
    out.length = putTimestamp(out.bytes, at, (ticks - rest) / perSecond, rest * nanosPerTick, isInstant);
    return true;
  };
  return { type: { kind: isInstant ? 'timestamptz' : 'timestamp', precision, range: 'wide' }, cell, print };
}

/** A Julian day above the nanoseconds within it. */
function int96(stored: bigint): string {
  const days = (stored >> 64n) - JULIAN_EPOCH;
  return fromNanos(days * 86_400_000_000_000n + BigInt.asIntN(64, stored), false);
}

function fromNanos(nanos: bigint, isInstant: boolean): string {
  const rest = ((nanos % 1_000_000_000n) + 1_000_000_000n) % 1_000_000_000n;
  return formatTimestamp(Number((nanos - rest) / 1_000_000_000n), Number(rest), isInstant);
}

function interval(bytes: Uint8Array): string {
  const [months, days, millis = 0] = [0, 4, 8].map((at) => bufferOf(bytes).readUInt32LE(at));
  return `${months} mons ${days} days ${formatTime(Math.floor(millis / 1000), (millis % 1000) * 1e6)}`;
}

function uuid(bytes: Uint8Array): string {
  return bufferOf(bytes)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** The values of a page share its memory, so one Buffer serves them all. */
let page: Buffer = Buffer.alloc(0);

function text(bytes: Uint8Array): string {
  if (page.buffer !== bytes.buffer) page = Buffer.from(bytes.buffer);
  const decoded = page.toString(undefined, bytes.byteOffset, bytes.byteOffset + bytes.length);
  if (decoded.includes('\ufffd') && !isUtf8(bytes)) throw badValue('its text is not UTF-8');
  return decoded;
}

function printText(bytes: Uint8Array, out: ByteWriter): boolean {
  const at = out.claim(bytes.length);
  const target = out.bytes;
  if (bytes.length > SHORT_TEXT) target.set(bytes, at);
  else for (let index = 0; index < bytes.length; index++) target[at + index] = bytes[index] as number;
  return true;
}

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
