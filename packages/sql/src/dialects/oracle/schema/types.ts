import type { ColumnType, DecimalType } from '@rowline/core';
import { portableType } from '@rowline/core/internal';

/** A type as the catalogue or a result describes it. */
export interface NativeType {
  /** Without sizes: `TIMESTAMP WITH TIME ZONE`. */
  readonly name: string;
  readonly precision?: number;
  /** For a timestamp, the digits of a second. A NUMBER without one is floating. */
  readonly scale?: number;
  readonly length?: number;
  readonly lengthUnit?: 'utf8';
}

/** The most digits of a NUMBER with a declared scale. */
const MOST_DIGITS = 38;
/** The most bytes in a VARCHAR2 and in a RAW, unless the database has extended strings. */
export const MOST_TEXT_BYTES = 4000;
export const MOST_RAW_BYTES = 2000;
/** An index entry holds about 6,400 bytes, so three such columns fit in one key. */
export const KEY_BYTES = 2000;
const BYTES_PER_CHARACTER = 4;

export function isLob(name: string): boolean {
  return name === 'CLOB' || name === 'NCLOB' || name === 'BLOB';
}

export function columnType(native: NativeType): ColumnType {
  const { name, length, lengthUnit, scale } = native;
  switch (name) {
    case 'NUMBER':
      return numberType(native);
    case 'FLOAT':
      return { kind: 'decimal', finiteOnly: true };
    case 'BINARY_FLOAT':
      return { kind: 'float', bits: 32, unsignedZero: true };
    case 'BINARY_DOUBLE':
      return { kind: 'float', bits: 64, unsignedZero: true };
    case 'BOOLEAN':
      return { kind: 'boolean' };
    case 'CHAR':
    case 'VARCHAR2':
      return { kind: 'text', length, lengthUnit, refusesEmpty: true };
    case 'NCHAR':
    case 'NVARCHAR2':
      return { kind: 'text', length, lengthUnit: 'utf16', refusesEmpty: true };
    case 'LONG':
      return { kind: 'text', refusesEmpty: true };
    case 'CLOB':
    case 'NCLOB':
      return { kind: 'text' };
    case 'RAW':
      return { kind: 'binary', length, refusesEmpty: true };
    case 'LONG RAW':
      return { kind: 'binary', refusesEmpty: true };
    case 'BLOB':
      return { kind: 'binary' };
    case 'DATE':
      return { kind: 'timestamp', precision: 0 };
    case 'TIMESTAMP':
      return { kind: 'timestamp', precision: scale };
    case 'TIMESTAMP WITH TIME ZONE':
      return { kind: 'timestamptz', precision: scale, keepsOffset: true };
    case 'TIMESTAMP WITH LOCAL TIME ZONE':
      return { kind: 'timestamptz', precision: scale };
    case 'JSON':
      return { kind: 'json' };
    case 'INTERVAL DAY TO SECOND':
      return { kind: 'other', format: { name: 'interval', style: 'day-to-second' } };
    case 'INTERVAL YEAR TO MONTH':
      return { kind: 'other', format: { name: 'interval', style: 'year-to-month' } };
    case 'VECTOR':
      return { kind: 'other', format: { name: 'vector' } };
    case 'XMLTYPE':
      return { kind: 'other', format: { name: 'xml' } };
    default:
      return { kind: 'other' };
  }
}

function numberType({ precision = MOST_DIGITS, scale }: NativeType): ColumnType {
  if (scale === undefined) return { kind: 'decimal', finiteOnly: true };
  const wholeDigits = Math.max(0, precision - scale);
  if (scale <= 0 && wholeDigits <= 18) {
    if (wholeDigits <= 4) return { kind: 'integer', bits: 16 };
    return { kind: 'integer', bits: wholeDigits <= 9 ? 32 : 64 };
  }
  const fraction = Math.max(0, scale);
  return { kind: 'decimal', precision: wholeDigits + fraction, scale: fraction, finiteOnly: true };
}

/** A wide whole NUMBER reads as a decimal, but as a target it must refuse a fraction, not round it. */
export function targetType(native: NativeType): ColumnType {
  const type = columnType(native);
  return type.kind === 'decimal' && native.scale === 0 ? { kind: 'integer', bits: 128 } : type;
}

/** Only types that every server from 12.1 has, so neither BOOLEAN nor JSON. */
export function typeName(source: ColumnType, key: boolean): string {
  const type = portableType(source);
  const style = type.kind === 'other' && type.format?.name === 'interval' && type.format.style;
  if (style === 'day-to-second') return 'INTERVAL DAY(9) TO SECOND(9)';
  if (style === 'year-to-month') return 'INTERVAL YEAR(9) TO MONTH';
  switch (type.kind) {
    case 'boolean':
      return 'NUMBER(1)';
    case 'integer':
      return decimalName({ precision: `${1n << BigInt(type.unsigned ? type.bits : type.bits - 1)}`.length });
    case 'decimal':
      return decimalName(type);
    case 'float':
      return type.bits === 32 ? 'BINARY_FLOAT' : 'BINARY_DOUBLE';
    case 'text':
    case 'bits':
      return textName(type.length, key);
    case 'binary':
      if (type.length && type.length <= MOST_RAW_BYTES) return `RAW(${type.length})`;
      return key ? `RAW(${KEY_BYTES})` : 'BLOB';
    case 'date':
      return 'DATE';
    case 'time':
    case 'uuid':
      return textName(36, key);
    case 'timestamp':
      return `TIMESTAMP(${type.precision ?? 9})`;
    case 'timestamptz':
      // A column WITH TIME ZONE cannot be part of a key (ORA-02329).
      return `TIMESTAMP(${type.precision ?? 9}) WITH ${key ? 'LOCAL ' : ''}TIME ZONE`;
    default:
      return textName(undefined, key);
  }
}

function decimalName({ precision, scale = 0 }: Omit<DecimalType, 'kind'>): string {
  if (precision === undefined || precision > MOST_DIGITS) return 'NUMBER';
  return scale === 0 ? `NUMBER(${precision})` : `NUMBER(${precision},${scale})`;
}

function textName(length: number | undefined, key: boolean): string {
  if (length && length * BYTES_PER_CHARACTER <= MOST_TEXT_BYTES) return `VARCHAR2(${length} CHAR)`;
  return key ? `VARCHAR2(${KEY_BYTES} BYTE)` : 'CLOB';
}
