import { isUtf8 } from 'node:buffer';
import type { BinaryType, BitsType, ColumnType, TextType } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import { cellText, checkedJson, jsonEncoder, stringifyJson } from '../json';
import type { Converter } from './types';

const UNIT_NAMES = { utf16: 'UTF-16 units', utf8: 'bytes' } as const;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
const HEX = /^\\x[0-9a-fA-F]*$/;

function lengthOf(text: string, unit: TextType['lengthUnit']): number {
  if (unit === 'utf8') return Buffer.byteLength(text);
  return unit === 'utf16' ? text.length : text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}

/** Bytes are read as UTF-8, since that is what text becomes in a binary column. */
function textOf(cell: Value, from: ColumnType): string {
  if (!(cell instanceof Uint8Array)) return cellText(cell, from);
  if (!isUtf8(cell)) throw badValue('it is binary data that is not UTF-8 text');
  return Buffer.from(cell).toString();
}

export function toText(from: ColumnType, to: Omit<TextType, 'kind'>): Converter | undefined {
  const { length = Number.POSITIVE_INFINITY, lengthUnit, refusesNul, refusesEmpty } = to;
  const checksNul = refusesNul && !(from.kind === 'text' && from.refusesNul);
  const fits = (source: TextType): boolean =>
    to.length === undefined || (source.lengthUnit === lengthUnit && (source.length ?? Number.NaN) <= length);
  if (from.kind === 'text' && fits(from) && !checksNul && !refusesEmpty) return undefined;
  // One UTF-16 unit is at most three bytes, so shorter text needs no measuring.
  const surelyFits = lengthUnit === 'utf8' ? length / 3 : length;
  return (cell) => {
    const text = typeof cell === 'string' ? cell : textOf(cell, from);
    if (checksNul && text.includes('\0')) throw badValue('the column cannot hold a NUL character');
    if (refusesEmpty && text === '') throw badValue('the database would store the empty string as NULL');
    if (!text.isWellFormed()) throw badValue('it holds half of a UTF-16 surrogate pair');
    if (text.length > surelyFits && lengthOf(text, lengthUnit) > length) {
      const size = `${lengthOf(text, lengthUnit)} ${lengthUnit ? UNIT_NAMES[lengthUnit] : 'characters'}`;
      throw badValue(`it is too long: ${size}, and the column holds ${length}`);
    }
    return text;
  };
}

function packBits(bits: string, { isNumber }: BitsType): Buffer {
  const size = Math.ceil(bits.length / 8);
  if (!isNumber && bits.length % 8 !== 0) throw badValue(`its ${bits.length} bits do not fill whole bytes`);
  const padded = bits.padStart(size * 8, '0');
  return Buffer.from(
    Array.from({ length: size }, (_, at) => Number.parseInt(padded.slice(at * 8, at * 8 + 8), 2)),
  );
}

function bytesOf(text: string, from: ColumnType): Buffer {
  if (from.kind === 'bits') return packBits(text, from);
  if (from.kind === 'text' || from.kind === 'json') return Buffer.from(text);
  if (from.kind === 'uuid') return Buffer.from(text.replaceAll('-', ''), 'hex');
  if (text.length % 2 === 0 && HEX.test(text)) return Buffer.from(text.slice(2), 'hex');
  // Node's decoder skips what it does not know, so the shape is checked first.
  if (text.length % 4 !== 0 || !BASE64.test(text)) throw badValue(`${quoted(text)} is not Base64`);
  return Buffer.from(text, 'base64');
}

export function toBinary(from: ColumnType, { length, fixed, refusesEmpty }: BinaryType): Converter {
  const holdsBytes = ['text', 'json', 'uuid', 'bits', 'dynamic', 'spelled'].includes(from.kind);
  return (cell) => {
    let bytes: Buffer;
    if (cell instanceof Uint8Array) bytes = Buffer.from(cell.buffer, cell.byteOffset, cell.length);
    else if (typeof cell === 'string' && holdsBytes) bytes = bytesOf(cell, from);
    else throw badValue(`${quoted(cellText(cell, from))} is not binary data`);
    if (refusesEmpty && bytes.length === 0) throw badValue('the database would store no bytes as NULL');
    if (length !== undefined && (fixed ? bytes.length !== length : bytes.length > length)) {
      throw badValue(
        `it has ${bytes.length} bytes, and the column holds ${fixed ? 'exactly ' : ''}${length}`,
      );
    }
    return bytes;
  };
}

export function toUuid(from: ColumnType): Converter | undefined {
  if (from.kind === 'uuid') return undefined;
  return (cell) => {
    const text = cell instanceof Uint8Array ? Buffer.from(cell).toString('hex') : cellText(cell, from);
    const hex = text
      .trim()
      .replace(/^\{|-|\}$/g, '')
      .toLowerCase();
    if (!/^[0-9a-f]{32}$/.test(hex)) throw badValue(`${quoted(text)} is not a UUID`);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  };
}

export function toJson(from: ColumnType): Converter | undefined {
  if (from.kind === 'json') return undefined;
  if (from.kind === 'dynamic') return (cell) => stringifyJson(cell);
  // Databases with no JSON type keep documents in text columns, as CSV does.
  if (from.kind === 'text' || from.kind === 'spelled') return (cell) => checkedJson(cell as string);
  return jsonEncoder(from);
}
