import { formatTime } from '@rowline/core/internal';
import { unreadableLog } from '../../../log/errors';
import { WIRE } from '../schema/types';
import { Bytes } from './bytes';
import { decimalReader } from './decimal';
import { packedDate, packedSeconds } from './times';

const TYPE = {
  smallObject: 0,
  largeObject: 1,
  smallArray: 2,
  largeArray: 3,
  literal: 4,
  int16: 5,
  uint16: 6,
  int32: 7,
  uint32: 8,
  int64: 9,
  uint64: 10,
  double: 11,
  string: 12,
  opaque: 15,
} as const;
const LITERALS = ['null', 'true', 'false'];
/** MySQL's own limit is 100. */
const DEEPEST = 128;
/** A double is printed with an exponent once its point is further than this from its digits. */
const PLAIN_DIGITS = 15;
const BASE64_LINE = /.{76}(?=.)/g;

const damaged = (): Error => unreadableLog('a JSON value is damaged');

/** MySQL's binary form of a JSON value, as the text that a SELECT gives. */
export function jsonText(data: Buffer): string {
  // Without strict mode, a NOT NULL column may be left empty.
  if (data.length === 0) return 'null';
  // Each value takes a byte or more, so entries that share their bytes cannot make the text grow without bound.
  let budget = data.length;

  function valueText(type: number, bytes: Bytes, depth: number): string {
    if (--budget < 0 || depth > DEEPEST) throw damaged();
    if (type <= TYPE.largeArray) return containerText(type, bytes, depth);
    const start = bytes.at;
    const text = scalarText(type, bytes);
    budget -= bytes.at - start - 1;
    return text;
  }

  /** A count, a size, an entry for each key and for each value, and then what the entries point to. */
  function containerText(type: number, bytes: Bytes, depth: number): string {
    const isObject = type <= TYPE.largeObject;
    const width = type & 1 ? 4 : 2;
    const start = bytes.at;
    const count = bytes.uint(width);
    const end = start + bytes.uint(width);
    if (end > bytes.end || count > budget) throw damaged();
    const pointedTo = (): Bytes => new Bytes(data, start + bytes.uint(width), end);
    const keys = Array.from({ length: isObject ? count : 0 }, () => {
      const key = pointedTo().text(bytes.uint(2));
      budget -= key.length;
      if (budget < 0) throw damaged();
      return `${JSON.stringify(key)}: `;
    });
    const items = Array.from({ length: count }, (_, index) => {
      const itemType = bytes.byte();
      const isInline = itemType >= TYPE.literal && itemType <= (width === 4 ? TYPE.uint32 : TYPE.uint16);
      const item = isInline ? new Bytes(data, bytes.take(width), bytes.at) : pointedTo();
      return (keys[index] ?? '') + valueText(itemType, item, depth + 1);
    });
    return isObject ? `{${items.join(', ')}}` : `[${items.join(', ')}]`;
  }

  return valueText(data[0] as number, new Bytes(data, 1), 0);
}

function scalarText(type: number, bytes: Bytes): string {
  const { data } = bytes;
  switch (type) {
    case TYPE.literal: {
      const literal = LITERALS[bytes.byte()];
      if (literal === undefined) throw damaged();
      return literal;
    }
    case TYPE.int16:
      return `${data.readInt16LE(bytes.take(2))}`;
    case TYPE.uint16:
      return `${bytes.uint(2)}`;
    case TYPE.int32:
      return `${data.readInt32LE(bytes.take(4))}`;
    case TYPE.uint32:
      return `${bytes.uint(4)}`;
    case TYPE.int64:
      return `${data.readBigInt64LE(bytes.take(8))}`;
    case TYPE.uint64:
      return `${data.readBigUInt64LE(bytes.take(8))}`;
    case TYPE.double:
      return doubleText(data.readDoubleLE(bytes.take(8)));
    case TYPE.string:
      return JSON.stringify(bytes.text(readLength(bytes)));
    case TYPE.opaque:
      return opaqueText(bytes.byte(), bytes.slice(readLength(bytes)));
    default:
      throw damaged();
  }
}

/** Seven bits to a byte, the lowest first. */
function readLength(bytes: Bytes): number {
  for (let length = 0, shift = 0; shift < 35; shift += 7) {
    const byte = bytes.byte();
    length += (byte & 0x7f) * 2 ** shift;
    if (byte < 0x80) return length;
  }
  throw damaged();
}

function doubleText(value: number): string {
  if (!Number.isFinite(value)) throw damaged();
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const [mantissa = '', exponent = ''] = Math.abs(value).toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const point = Number(exponent) + 1;
  if (point <= -PLAIN_DIGITS || (point > PLAIN_DIGITS && digits.length <= point)) {
    return `${sign}${mantissa}e${Number(exponent)}`;
  }
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  return `${sign}${digits.slice(0, point).padEnd(point, '0')}.${digits.slice(point) || '0'}`;
}

/** A value of one of SQL's own types, which keeps its type inside a document. */
function opaqueText(type: number, data: Buffer): string {
  const bytes = new Bytes(data);
  if (type === WIRE.decimal) return decimalReader(bytes.byte(), bytes.byte())(bytes);
  if (type === WIRE.varString) return JSON.stringify(data.toString());
  if (type !== WIRE.date && type !== WIRE.time && type !== WIRE.dateTime && type !== WIRE.timestamp) {
    return JSON.stringify(`base64:type${type}:${data.toString('base64').replace(BASE64_LINE, '$&\n')}`);
  }
  const signed = data.readBigInt64LE(bytes.take(8));
  const packed = signed < 0n ? -signed : signed;
  const whole = Number(packed >> 24n);
  const micros = `${packed & 0xffffffn}`.padStart(6, '0');
  const clock = (seconds: number): string => `${formatTime(packedSeconds(seconds), 0)}.${micros}`;
  if (type === WIRE.time) return `"${signed < 0n ? '-' : ''}${clock(whole)}"`;
  const date = packedDate(Math.floor(whole / 2 ** 17));
  return type === WIRE.date ? `"${date}"` : `"${date} ${clock(whole % 2 ** 17)}"`;
}
