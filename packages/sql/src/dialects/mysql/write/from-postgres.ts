import type { ColumnType, WireRows } from '@rowline/core';
import { ByteWriter, LONGEST_TIMESTAMP, putTimestamp, SECONDS_PER_DAY } from '@rowline/core/internal';
import type { WireField } from '../../../dialect';
import { BINARY_FORMAT } from '../../postgres/values/binary-rows';
import { Input } from '../../postgres/values/codec';
import { numeric } from '../../postgres/values/codec-numeric';
import { uuid } from '../../postgres/values/codecs-basic';
import { EPOCH_SECONDS } from '../../postgres/values/codecs-time';
import type { MysqlColumn } from '../schema/types';
import type { Chunk } from '../values/encode';
import { bulkFormat, claimValue, writeInteger, writeLength } from './bulk';

// From PostgreSQL's binary COPY to MariaDB's bulk command, with no value made in between.

/** Writes the cell between `start` and `end`. For a value that the usual conversion must judge, it gives false. */
type Copier = (input: Input, start: number, end: number) => boolean;

const IS_NULL = 1;
const DATE_LENGTH = 10;
/** 0001-01-01 and 10000-01-01, in seconds since 1970. */
const FIRST_SECOND = -62_135_596_800;
const END_SECOND = 253_402_300_800;

const out = new ByteWriter();

export function fromPostgres(fields: readonly WireField[], wire: WireRows, rows: number): Chunk | undefined {
  if (wire.format !== BINARY_FORMAT) return undefined;
  const copiers = fields.map(({ from, column }, at) =>
    copierFor(wire.types[at], from, column as MysqlColumn),
  );
  if (copiers.includes(undefined)) return undefined;
  const takesNull = fields.map(({ refusesNull, column }) => !refusesNull && column.nullable);
  const input = new Input(wire.data);
  const ends = new Uint32Array(rows);
  out.length = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    at += 2;
    for (let column = 0; column < copiers.length; column++) {
      const size = input.view.getInt32(at);
      at += 4;
      if (size >= 0) {
        if (!(copiers[column] as Copier)(input, at, at + size)) return undefined;
        at += size;
      } else if (takesNull[column]) out.byte(IS_NULL);
      else return undefined;
    }
    ends[row] = out.length;
  }
  return { data: out.take(), ends, hasDefaults: false };
}

function copierFor(
  codec: string | undefined,
  from: ColumnType,
  { type: to, dataType }: MysqlColumn,
): Copier | undefined {
  if ('format' in from || 'format' in to || 'currency' in from || dataType === 'year') return undefined;
  const isTimestamp = to.kind === 'timestamp' || to.kind === 'timestamptz';
  if (to.kind === 'integer' && ['bool', 'int2', 'int4', 'int8'].includes(codec ?? '')) {
    const count = 2 ** to.bits;
    return to.unsigned ? integer(0, count) : integer(-count / 2, count / 2);
  }
  if (to.kind === 'float' && codec === (to.bits === 32 ? 'float4' : 'float8')) return float;
  if (to.kind === 'decimal' && codec === 'numeric') return decimal(to.precision ?? 0, to.scale ?? 0);
  if (to.kind === 'text' && from.kind === 'text' && codec === 'text') return bytes(0, to.length);
  if (to.kind === 'binary' && !to.fixed && codec === 'bytea') return bytes(0, to.length);
  if (to.kind === 'json' && (codec === 'json' || codec === 'jsonb')) return bytes(codec === 'jsonb' ? 1 : 0);
  if (isTimestamp && (codec === 'timestamp' || codec === 'timestamptz')) return timestamp;
  if (to.kind === 'date' && codec === 'date') return date;
  const holdsUuid = to.kind === 'uuid' || (to.kind === 'text' && (to.length ?? 0) >= 36);
  return holdsUuid && codec === 'uuid' ? uuidText : undefined;
}

function integer(lowest: number, end: number): Copier {
  return ({ view }, start, stop) => {
    let value: number;
    if (stop - start === 8) value = view.getInt32(start) * 2 ** 32 + view.getUint32(start + 4);
    else if (stop - start === 4) value = view.getInt32(start);
    else value = stop - start === 2 ? view.getInt16(start) : view.getUint8(start);
    if (Number.isSafeInteger(value)) writeInteger(out, value);
    else writeInteger(out, view.getBigInt64(start));
    return value >= lowest && value < end;
  };
}

const float: Copier = ({ view }, start, end) => {
  const value = end - start === 8 ? view.getFloat64(start) : view.getFloat32(start);
  const at = claimValue(out, 8);
  // MariaDB has one zero, and adding zero turns -0 into it.
  out.view.setFloat64(at, value + 0, true);
  return Number.isFinite(value);
};

function decimal(precision: number, scale: number): Copier {
  return (input, start, end) => {
    const at = claimValue(out, 1);
    const ownScale = input.view.getUint16(start + 6);
    if (ownScale > scale || !numeric.printJson?.(input, start, end, out)) return false;
    const length = out.length - at - 1;
    const first = out.bytes[at + 1] === 0x2d ? 1 : 0;
    const wholeDigits =
      out.bytes[at + 1 + first] === 0x30 ? 0 : length - first - (ownScale > 0 ? ownScale + 1 : 0);
    out.bytes[at] = length;
    return wholeDigits <= precision - scale;
  };
}

/** No length counts more than a value's bytes. `skipped` is for the version that comes before a `jsonb`. */
function bytes(skipped: number, most = Number.POSITIVE_INFINITY): Copier {
  return (input, start, end) => {
    writeLength(out, end - start - skipped);
    out.copyRange(input.view, start + skipped, end);
    return end - start <= most;
  };
}

function putMoment(seconds: number, micros: number, length?: number): boolean {
  if (seconds < FIRST_SECOND || seconds >= END_SECOND) return false;
  const at = claimValue(out, LONGEST_TIMESTAMP);
  const end = putTimestamp(out.bytes, at + 1, seconds, (micros * 1000) | 0, false);
  out.length = length === undefined ? end : at + 1 + length;
  out.bytes[at] = out.length - at - 1;
  return true;
}

const timestamp: Copier = ({ view }, start) => {
  const count = view.getInt32(start) * 2 ** 32 + view.getUint32(start + 4);
  const seconds = Math.floor(count / 1e6);
  return Number.isSafeInteger(count) && putMoment(seconds + EPOCH_SECONDS, count - seconds * 1e6);
};

const date: Copier = ({ view }, start) =>
  putMoment(view.getInt32(start) * SECONDS_PER_DAY + EPOCH_SECONDS, 0, DATE_LENGTH);

const uuidText: Copier = (input, start, end) => {
  bulkFormat.text(out, uuid.decode(input, start, end));
  return true;
};
