import type { ColumnType, IntegerType, WireRows } from '@rowline/core';
import { ByteWriter, daysFromCivil, SECONDS_PER_DAY } from '@rowline/core/internal';
import type { WireField } from '../../../dialect';
import {
  bitmapBytesFor,
  FIRST_NULL_BIT,
  PACKET_FORMAT,
  ROW_PREFIX,
  zoneOffsetOf,
} from '../../mysql/values/packet-layout';
import type { PostgresColumn } from '../schema/catalogue';
import { Input, writeInt64 } from '../values/codec';
import { numeric } from '../values/codec-numeric';
import { uuid } from '../values/codecs-basic';
import { EPOCH_SECONDS } from '../values/codecs-time';

// From MySQL's binary rows to PostgreSQL's binary COPY, with no value made in between.

interface Copier {
  /** The bytes of a cell, or 0 if a length comes before them. */
  readonly size: number;
  /** Writes the cell between `start` and `end`. For a value that the usual conversion must judge, it gives false. */
  copy(input: Input, start: number, end: number): boolean;
}

const DAYS_IN_MONTH = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const INTEGER_BYTES: Readonly<Record<string, number>> = { bool: 1, int2: 2, int4: 4, int8: 8 };

const out = new ByteWriter();

export function fromMysql(fields: readonly WireField[], wire: WireRows, rows: number): Buffer | undefined {
  if (wire.format !== PACKET_FORMAT) return undefined;
  const copiers = fields.map(({ from, column }, at) =>
    copierFor(from, column as PostgresColumn, zoneOffsetOf(wire.types[at] as string)),
  );
  if (copiers.includes(undefined)) return undefined;
  const input = new Input(wire.data);
  const { bytes } = input;
  const bitmapBytes = bitmapBytesFor(fields.length);
  out.length = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    const bitmap = at + ROW_PREFIX;
    at = bitmap + bitmapBytes;
    out.int16(copiers.length);
    for (let column = 0; column < copiers.length; column++) {
      const bit = column + FIRST_NULL_BIT;
      if ((bytes[bitmap + (bit >> 3)] as number) & (1 << (bit & 7))) {
        if (fields[column]?.refusesNull) return undefined;
        out.int32(-1);
        continue;
      }
      const copier = copiers[column] as Copier;
      let size = copier.size || (bytes[at++] as number);
      if (size > 0xfd) return undefined;
      if (size >= 0xfc) {
        const lengthBytes = size - 0xfa;
        size = bytes.readUIntLE(at, lengthBytes);
        at += lengthBytes;
      }
      const length = out.claim(4);
      if (!copier.copy(input, at, at + size)) return undefined;
      out.view.setInt32(length, out.length - length - 4);
      at += size;
    }
  }
  return out.take();
}

function copierFor(
  from: ColumnType,
  { type: to, codec }: PostgresColumn,
  zoneOffset: number,
): Copier | undefined {
  const name = codec?.encode ? codec.name : '';
  const counted = (copy: Copier['copy']): Copier => ({ size: 0, copy });
  if ('format' in from || 'format' in to || 'currency' in to || 'fixedPoint' in from) return undefined;
  switch (from.kind) {
    case 'integer':
      return INTEGER_BYTES[name] ? integer(from, INTEGER_BYTES[name]) : undefined;
    case 'float':
      return name === `float${from.bits / 8}` ? { size: from.bits / 8, copy: reversed } : undefined;
    case 'decimal': {
      if (to.kind !== 'decimal' || name !== 'numeric') return undefined;
      const { precision = Number.POSITIVE_INFINITY, scale = to.precision === undefined ? from.scale : 0 } =
        to;
      const fits =
        (from.precision ?? 0) - (from.scale ?? 0) <= precision - (scale ?? 0) &&
        (from.scale ?? 0) <= (scale ?? 0);
      return fits ? counted(encoded(numeric)) : undefined;
    }
    case 'text':
      return to.kind === 'text' && name === 'text' ? counted(text(to.length)) : undefined;
    case 'binary':
      return name === 'bytea' ? counted(verbatim) : undefined;
    case 'json':
      return name === 'json' || name === 'jsonb' ? counted(name === 'json' ? verbatim : jsonb) : undefined;
    case 'uuid':
      return name === 'uuid' ? counted(encoded(uuid)) : undefined;
    case 'date':
      return name === 'date' ? counted(date) : undefined;
    case 'timestamp':
    case 'timestamptz':
      return name === 'timestamp' || name === 'timestamptz' ? counted(timestamp(zoneOffset)) : undefined;
    default:
      return undefined;
  }
}

function integer({ bits, unsigned }: IntegerType, targetBytes: number): Copier {
  const size = bits === 24 ? 4 : bits / 8;
  const end = targetBytes === 1 ? 2 : 2 ** (targetBytes * 8 - 1);
  const lowest = targetBytes === 1 ? 0 : -end;
  const copy: Copier['copy'] = (input, start, stop) => {
    const { view } = input;
    if (size === 8 && targetBytes === 8)
      return reversed(input, start, stop) && !(unsigned && view.getInt8(start + 7) < 0);
    let value: number;
    if (size === 1) value = view.getInt8(start);
    else if (size === 2) value = view.getInt16(start, true);
    else if (size === 4) value = view.getInt32(start, true);
    else value = view.getInt32(start + 4, true) * 2 ** 32 + view.getUint32(start, true);
    if (unsigned && value < 0) value += 2 ** (size * 8);
    if (targetBytes === 1) out.byte(value);
    else if (targetBytes === 2) out.int16(value);
    else if (targetBytes === 4) out.int32(value);
    else writeInt64(value, out);
    return value >= lowest && value < end;
  };
  return { size, copy };
}

/** Four or eight bytes, from little-endian to big-endian. */
function reversed({ view }: Input, start: number, end: number): boolean {
  out.int32(view.getInt32(end - 4, true));
  if (end - start === 8) out.int32(view.getInt32(start, true));
  return true;
}

function verbatim({ view }: Input, start: number, end: number): boolean {
  out.copyRange(view, start, end);
  return true;
}

function jsonb(input: Input, start: number, end: number): boolean {
  out.byte(1);
  return verbatim(input, start, end);
}

/** No length counts more than a value's bytes. The server itself refuses a NUL. */
function text(most = Number.POSITIVE_INFINITY): Copier['copy'] {
  return (input, start, end) => end - start <= most && verbatim(input, start, end);
}

function encoded({ encode }: typeof numeric): Copier['copy'] {
  return (input, start, end) => {
    encode?.(input.text(start, end), out);
    return true;
  };
}

/** Days since 2000, or NaN for a date that does not exist, which MySQL can hold. */
function daysAt({ view }: Input, start: number, end: number): number {
  if (start === end) return Number.NaN;
  const year = view.getUint16(start, true);
  const month = view.getUint8(start + 2);
  const day = view.getUint8(start + 3);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const exists = year > 0 && day > 0 && day <= (month === 2 && !isLeap ? 28 : (DAYS_IN_MONTH[month] ?? 0));
  return exists ? daysFromCivil(year, month, day) - EPOCH_SECONDS / SECONDS_PER_DAY : Number.NaN;
}

function date(input: Input, start: number, end: number): boolean {
  const days = daysAt(input, start, end);
  out.int32(days);
  return !Number.isNaN(days);
}

function timestamp(zoneOffset: number): Copier['copy'] {
  return (input, start, end) => {
    const { view } = input;
    let seconds = daysAt(input, start, end) * SECONDS_PER_DAY - zoneOffset;
    if (end - start > 4)
      seconds += view.getUint8(start + 4) * 3600 + view.getUint8(start + 5) * 60 + view.getUint8(start + 6);
    const micros = seconds * 1e6 + (end - start > 7 ? view.getUint32(start + 7, true) : 0);
    writeInt64(micros, out);
    return Number.isSafeInteger(micros);
  };
}
