import {
  type Column,
  type ColumnType,
  type FloatType,
  plainDecimal,
  quoted,
  type Row,
  RowlineError,
  type RowSet,
  type Value,
} from '@rowline/core';
import {
  daysFromCivil,
  formatTime,
  formatTimestamp,
  integerCell,
  SECONDS_PER_DAY,
  shortestFloat32,
  storedFloat,
} from '@rowline/core/internal';
import { BINARY_FLAG, type Field, ZEROFILL_FLAG } from '../schema/types';
import { bitmapBytesFor, FIRST_NULL_BIT, PACKET_FORMAT, ROW_PREFIX, wireTypeOf } from './packet-layout';

/** Up to here, checking for ASCII in a loop is faster than a call into Node's decoder. */
const SHORT_TEXT = 96;
/** A larger row set is made of long values, which gain nothing from one shared string. */
const LARGEST_SHARED_TEXT = 512 * 1024;

/** A place in rows of the binary protocol, which unlike the text protocol keeps every digit of a FLOAT. */
class Cursor {
  readonly data: Buffer;
  readonly view: DataView;
  at = 0;
  #latin1: string | undefined;

  constructor(data: Buffer) {
    this.data = data;
    this.view = new DataView(data.buffer, data.byteOffset, data.length);
  }

  /** Steps over `count` bytes and gives where they start. */
  take(count: number): number {
    this.at += count;
    return this.at - count;
  }

  /** Steps over a length and the bytes that it counts, and gives where they start. */
  takeCounted(): number {
    const first = this.data[this.at++] as number;
    if (first < 0xfc) return this.take(first);
    const size = first === 0xfc ? 2 : first === 0xfd ? 3 : 8;
    return this.take(this.data.readUIntLE(this.take(size), Math.min(size, 6)));
  }

  text(): string {
    const start = this.takeCounted();
    const { data, at: end } = this;
    if (end - start <= SHORT_TEXT && data.length <= LARGEST_SHARED_TEXT) {
      let seen = 0;
      for (let index = start; index < end; index++) seen |= data[index] as number;
      this.#latin1 ??= data.toString('latin1');
      if (seen < 0x80) return this.#latin1.substring(start, end);
    }
    return data.toString('utf8', start, end);
  }

  bytes(): Buffer {
    const start = this.takeCounted();
    return this.data.subarray(start, this.at);
  }

  int64(unsigned: boolean): number | bigint {
    const { view } = this;
    const at = this.take(8);
    const high = unsigned ? view.getUint32(at + 4, true) : view.getInt32(at + 4, true);
    const value = high * 2 ** 32 + view.getUint32(at, true);
    if (Number.isSafeInteger(value)) return value;
    return integerCell(unsigned ? view.getBigUint64(at, true) : view.getBigInt64(at, true));
  }

  /** Hours, minutes and seconds at `at`, if the value that was just taken is long enough to have them. */
  seconds(at: number): number {
    const { view } = this;
    return at < this.at ? view.getUint8(at) * 3600 + view.getUint8(at + 1) * 60 + view.getUint8(at + 2) : 0;
  }

  nanos(at: number): number {
    return at < this.at ? this.view.getUint32(at, true) * 1000 : 0;
  }
}

type CellReader = (cursor: Cursor) => Value;

/** Spells the date's own numbers, because it may have zeros or be the 31st of February. */
function dateReader(): (cursor: Cursor, start: number) => string {
  let lastPacked = -1;
  let lastText = '';
  return ({ view, at }, start) => {
    const packed = start < at ? view.getUint32(start, true) : 0;
    if (packed !== lastPacked) {
      const parts = [packed & 0xffff, (packed >> 16) & 0xff, packed >> 24];
      lastText = parts.map((part, index) => `${part}`.padStart(index === 0 ? 4 : 2, '0')).join('-');
      lastPacked = packed;
    }
    return lastText;
  };
}

function temporalReader(kind: ColumnType['kind'], zoneOffset: number): CellReader {
  const date = dateReader();
  return (cursor) => {
    const { view } = cursor;
    const start = cursor.takeCounted();
    if (kind === 'date') return date(cursor, start);
    if (kind === 'time') {
      if (start === cursor.at) return '00:00:00';
      const seconds = view.getUint32(start + 1, true) * SECONDS_PER_DAY + cursor.seconds(start + 5);
      return (view.getUint8(start) ? '-' : '') + formatTime(seconds, cursor.nanos(start + 8));
    }
    const seconds = cursor.seconds(start + 4);
    const nanos = cursor.nanos(start + 7);
    if (kind === 'timestamp') return `${date(cursor, start)}T${formatTime(seconds, nanos)}`;
    if (start === cursor.at) return '0000-00-00T00:00:00Z';
    const days = daysFromCivil(
      view.getUint16(start, true),
      view.getUint8(start + 2),
      view.getUint8(start + 3),
    );
    return `${formatTimestamp(days * SECONDS_PER_DAY + seconds - zoneOffset, nanos)}Z`;
  };
}

function integerReader(bits: number, unsigned: boolean): CellReader {
  if (bits === 64) return (cursor) => cursor.int64(unsigned);
  if (bits === 8) return unsigned ? (c) => c.view.getUint8(c.take(1)) : (c) => c.view.getInt8(c.take(1));
  if (bits === 16) {
    return unsigned ? (c) => c.view.getUint16(c.take(2), true) : (c) => c.view.getInt16(c.take(2), true);
  }
  return unsigned ? (c) => c.view.getUint32(c.take(4), true) : (c) => c.view.getInt32(c.take(4), true);
}

function floatReader(type: FloatType): CellReader {
  const { fixedPoint } = type;
  const isSingle = (fixedPoint?.storedBits ?? type.bits) === 32;
  const single = (cursor: Cursor): number => cursor.view.getFloat32(cursor.take(4), true);
  const double = (cursor: Cursor): number => cursor.view.getFloat64(cursor.take(8), true);
  if (!fixedPoint) return isSingle ? (cursor) => shortestFloat32(single(cursor)) : double;
  return (cursor) => fixedPointCell(isSingle ? single(cursor) : double(cursor), type);
}

/** The cell for what a column such as FLOAT(10,6) has stored. */
export function fixedPointCell(stored: number, type: FloatType): number {
  const shown = Number(stored.toFixed(type.fixedPoint?.scale));
  // The sign of a zero is not shown, and is kept all the same.
  if (stored !== 0 && storedFloat(shown, type) === stored) return shown;
  return type.fixedPoint?.storedBits === 32 ? shortestFloat32(stored) : stored;
}

/** A stored BIT value comes as bytes, but both servers send that of some expressions as decimal digits. */
function bitsReader(field: Field): CellReader {
  const { columnLength: bits, name } = field;
  const fits = (value: bigint): boolean => value >> BigInt(bits) === 0n;
  const isStored = field.orgTable !== '' && (field.flags & BINARY_FLAG) === 0;
  return (cursor) => {
    const bytes = cursor.bytes();
    let value = BigInt(`0x0${bytes.toString('hex')}`);
    const text = bytes.toString('latin1');
    if (/^(?:0|[1-9]\d*)$/.test(text) && fits(BigInt(text))) {
      if (bytes.length !== Math.ceil(bits / 8) || !fits(value)) value = BigInt(text);
      else if (!isStored) {
        const message = `the server's form of the BIT expression ${quoted(name)} is ambiguous; CAST it AS UNSIGNED`;
        throw new RowlineError('fatal', 'AMBIGUOUS_VALUE', message, { column: name });
      }
    }
    return value.toString(2).padStart(bits, '0');
  };
}

function cellReader(field: Field, type: ColumnType, zoneOffset: number): CellReader {
  switch (type.kind) {
    case 'integer':
      return integerReader(type.bits, type.unsigned === true);
    case 'float':
      return floatReader(type);
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return temporalReader(type.kind, zoneOffset);
    case 'binary':
      return (cursor) => cursor.bytes();
    case 'bits':
      return bitsReader(field);
    default:
      return type.kind === 'decimal' && field.flags & ZEROFILL_FLAG
        ? (cursor) => plainDecimal(cursor.text())
        : (cursor) => cursor.text();
  }
}

/** Wraps the packets of some rows. `starts` has the offset of each, and then the end of the last. */
export type PacketRows = (data: Buffer, starts: readonly number[]) => RowSet;

/** Rows stay as bytes while they wait in a queue, and are decoded when someone needs their values. */
export function packetRows(
  fields: readonly Field[],
  columns: readonly Column[],
  zoneOffset: number,
): PacketRows {
  const readers = columns.map(({ type }, index) => cellReader(fields[index] as Field, type, zoneOffset));
  const width = readers.length;
  const bitmapBytes = bitmapBytesFor(width);
  const types = columns.map(({ type }) => wireTypeOf(type, zoneOffset));

  const decode = (data: Buffer, starts: readonly number[], count = width): Row[] => {
    const first = starts[0] as number;
    const cursor = new Cursor(data.subarray(first, starts.at(-1)));
    const rows = new Array<Row>(starts.length - 1);
    for (let index = 0; index < rows.length; index++) {
      const bitmap = (starts[index] as number) + ROW_PREFIX;
      cursor.at = bitmap - first + bitmapBytes;
      const row = new Array<Value>(count);
      for (let column = 0; column < count; column++) {
        const bit = column + FIRST_NULL_BIT;
        const isNull = (data[bitmap + (bit >> 3)] as number) & (1 << (bit & 7));
        row[column] = isNull ? null : (readers[column] as CellReader)(cursor);
      }
      rows[index] = row;
    }
    return rows;
  };

  const wrap: PacketRows = (data, starts) => ({
    columns,
    length: starts.length - 1,
    bytes: (starts.at(-1) as number) - (starts[0] as number) + starts.length * 8,
    wire: { format: PACKET_FORMAT, types, data: data.subarray(starts[0], starts.at(-1)) },
    rows: () => decode(data, starts),
    cells: (column) => decode(data, starts, column + 1).map((row) => row[column]),
    slice: (start, end) => wrap(data, starts.slice(Math.min(start, starts.length - 1), end + 1)),
  });
  return wrap;
}
