import { integerCell } from '@rowline/core/internal';
import type { EnumType, IntegerEncoding } from '../schema/types';
import type { Reader } from './reader';

const TWO_TO_32 = 2 ** 32;
const INTERVAL_UNITS = [1000, 60_000, 3_600_000];

type ReadInteger = (reader: Reader) => number | bigint | null;

const int8 = (reader: Reader): number => reader.view.getInt8(reader.take(1));
const int16 = (reader: Reader): number => reader.view.getInt16(reader.take(2));
const int48 = (reader: Reader): number => int16(reader) * TWO_TO_32 + (int32(reader) >>> 0);
export const int32 = (reader: Reader): number => reader.view.getInt32(reader.take(4));

function int64(reader: Reader): number | bigint {
  const value = int32(reader) * TWO_TO_32 + (int32(reader) >>> 0);
  return Number.isSafeInteger(value) ? value : reader.view.getBigInt64(reader.at - 8);
}

function packed61(reader: Reader): number | bigint | null {
  const first = reader.byte();
  const count = first >> 5;
  const low = (first & 0x1f) + reader.littleEndian(Math.min(count, 6)) * 32;
  if (count === 7) return integerCell((BigInt(reader.byte()) << 53n) + BigInt(low) - 1n);
  return low === 0 ? null : low - 1;
}

function interval(reader: Reader): number | null {
  const first = reader.byte();
  if (first === 0) return null;
  const unit = INTERVAL_UNITS[first >> 6];
  return unit === undefined ? int32(reader) : (first & 0x3f) * unit;
}

export function withNull(read: (reader: Reader) => number | bigint, nothing: number | bigint): ReadInteger {
  return (reader) => {
    const value = read(reader);
    return value === nothing ? null : value;
  };
}

export const INTEGER_READERS: Readonly<Record<IntegerEncoding, ReadInteger>> = {
  INT8: withNull(int8, -(2 ** 7)),
  INT16: withNull(int16, -(2 ** 15)),
  INT32: withNull(int32, -(2 ** 31)),
  INT48: withNull(int48, -(2 ** 47)),
  INT64: withNull(int64, -(2n ** 63n)),
  PUINT30: withNull((reader) => reader.packed30() - 1, -1),
  PUINT61: packed61,
  PINTERVAL: interval,
};

export function enumeration({ values, isBitmask }: EnumType): (reader: Reader) => string | null {
  const fits = (bits: number): boolean => values.every(({ value }) => BigInt.asIntN(bits, value) === value);
  const read = fits(8) ? int8 : fits(16) ? int16 : fits(32) ? int32 : int64;
  // Reversed, so that the first of two symbols with one value wins.
  const symbols = new Map(values.toReversed().map(({ symbol, value }) => [integerCell(value), symbol]));
  return (reader) => {
    const stored = read(reader);
    if (stored === -1) return null;
    if (!isBitmask) return symbols.get(stored) ?? `${stored}`;
    const bits = BigInt(stored);
    return values.flatMap(({ symbol, value }) => (value & bits ? symbol : [])).join('|');
  };
}
