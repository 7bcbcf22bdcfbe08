import {
  badValue,
  type ColumnType,
  cellText,
  type DecimalType,
  quoted,
  type TemporalType,
  type Value,
} from '@rowline/core';
import {
  isNonFiniteText,
  parseTime,
  parseTimestamp,
  SECONDS_PER_DAY,
  withoutOffset,
} from '@rowline/core/internal';
import type { TimeUnit } from 'hyparquet';
import type { ParquetWriter } from 'hyparquet-writer';
import { FRACTION_DIGITS, INFINITE_DAYS, INFINITE_TICKS } from '../conventions';

/** That of the release of hyparquet which the writer is built on. */
export type SchemaElement = ParquetWriter['schema'][number];

/** How Parquet stores the cells of one type. */
export interface Storage {
  readonly element: Omit<SchemaElement, 'name'>;
  /** From a cell that is not null to the value that hyparquet-writer takes. Throws if that would change it. */
  readonly store: (cell: Value) => unknown;
}

/** The widest decimal that DuckDB, Spark and most other readers keep exact. */
const MOST_DECIMAL_DIGITS = 38;

const asIs = (cell: Value): Value => cell;

export function storageOf(type: ColumnType): Storage {
  switch (type.kind) {
    case 'boolean':
      return { element: { type: 'BOOLEAN' }, store: asIs };
    case 'integer':
      return type.bits > 64 ? text(type) : integer(type.bits, type.unsigned ?? false);
    case 'decimal':
      return isTextDecimal(type) ? text(type) : decimal(type);
    case 'float':
      return { element: { type: type.bits === 32 && !type.fixedPoint ? 'FLOAT' : 'DOUBLE' }, store: asIs };
    case 'binary':
      return { element: { type: 'BYTE_ARRAY' }, store: asIs };
    case 'date':
      return {
        element: { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } },
        store: days,
      };
    case 'time':
      return time(unitOf(type));
    case 'timestamp':
    case 'timestamptz':
      return timestamp(unitOf(type), type.kind === 'timestamptz');
    case 'uuid':
      return {
        element: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } },
        store: (cell) => Buffer.from((cell as string).replaceAll('-', ''), 'hex'),
      };
    case 'json':
      return {
        ...text(type),
        element: { type: 'BYTE_ARRAY', converted_type: 'JSON', logical_type: { type: 'JSON' } },
      };
    default:
      return text(type);
  }
}

/** A decimal with no declared size, or a very wide one, is exact only as text. */
export function isTextDecimal(type: ColumnType): boolean {
  return type.kind === 'decimal' && !(sizeOf(type).precision <= MOST_DECIMAL_DIGITS);
}

/** PostgreSQL allows a scale that is negative, or above the precision. */
function sizeOf({ precision = Number.NaN, scale = 0 }: DecimalType): { precision: number; scale: number } {
  return { precision: Math.max(precision - Math.min(scale, 0), scale), scale: Math.max(scale, 0) };
}

function text(type: ColumnType): Storage {
  return {
    element: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
    store(cell) {
      const value = cellText(cell, type);
      if (!value.isWellFormed()) throw badValue('it holds half of a UTF-16 surrogate pair');
      return value;
    },
  };
}

function integer(bits: number, unsigned: boolean): Storage {
  const bitWidth = ([8, 16, 32] as const).find((width) => bits <= width) ?? 64;
  return {
    element: {
      type: bitWidth === 64 ? 'INT64' : 'INT32',
      // hyparquet-writer gives the logical type's width the wrong Thrift type, for which readers refuse the file.
      converted_type: `${unsigned ? 'UINT' : 'INT'}_${bitWidth}`,
    },
    store: bitWidth === 64 ? (cell) => BigInt(cell as number) : asIs,
  };
}

function decimal(type: DecimalType): Storage {
  const { precision, scale } = sizeOf(type);
  const physical: Storage['element'] =
    precision > 18
      ? { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 }
      : { type: precision > 9 ? 'INT64' : 'INT32' };
  const limit = 10n ** BigInt(precision);
  return {
    element: {
      ...physical,
      converted_type: 'DECIMAL',
      precision,
      scale,
      logical_type: { type: 'DECIMAL', precision, scale },
    },
    store(cell) {
      const plain = cell as string;
      if (isNonFiniteText(plain)) throw cannotHold(plain, 'a decimal');
      const point = plain.indexOf('.');
      const fraction = point < 0 ? '' : plain.slice(point + 1);
      const unscaled = BigInt(
        (point < 0 ? plain : plain.slice(0, point)) + fraction.slice(0, scale).padEnd(scale, '0'),
      );
      const losesDigits = fraction.length > scale && /[1-9]/.test(fraction.slice(scale));
      if (losesDigits || unscaled >= limit || unscaled <= -limit)
        throw cannotHold(plain, `DECIMAL(${precision},${scale})`);
      return unscaled;
    },
  };
}

function unitOf({ precision = 6 }: TemporalType): TimeUnit {
  return precision > 6 ? 'NANOS' : 'MICROS';
}

function days(cell: Value): number {
  if (cell === 'infinity' || cell === '-infinity')
    return cell === 'infinity' ? INFINITE_DAYS : -INFINITE_DAYS;
  const count = (parseTimestamp(cell as string)?.seconds ?? Number.NaN) / SECONDS_PER_DAY;
  if (!(Math.abs(count) < INFINITE_DAYS)) throw cannotHold(cell as string, 'a date');
  return count;
}

function time(unit: TimeUnit): Storage {
  return {
    element: { type: 'INT64', logical_type: { type: 'TIME', unit, isAdjustedToUTC: false } },
    store(cell) {
      const { seconds = Number.NaN, nanos = 0 } = parseTime(cell as string) ?? {};
      if (!(seconds + nanos / 1e9 <= SECONDS_PER_DAY)) throw cannotHold(cell as string, 'a time of day');
      return ticks(seconds, nanos, unit, cell as string);
    },
  };
}

function timestamp(unit: TimeUnit, isAdjustedToUTC: boolean): Storage {
  // The older annotation always means an instant.
  const converted = isAdjustedToUTC && unit === 'MICROS' ? 'TIMESTAMP_MICROS' : undefined;
  return {
    element: {
      type: 'INT64',
      converted_type: converted,
      logical_type: { type: 'TIMESTAMP', unit, isAdjustedToUTC },
    },
    store(cell) {
      if (cell === 'infinity' || cell === '-infinity')
        return cell === 'infinity' ? INFINITE_TICKS : -INFINITE_TICKS;
      const parsed = parseTimestamp(withoutOffset(cell as string));
      if (!parsed) throw cannotHold(cell as string, 'a timestamp');
      return ticks(parsed.seconds, parsed.nanos, unit, cell as string);
    },
  };
}

function ticks(seconds: number, nanos: number, unit: TimeUnit, cell: string): bigint {
  const perSecond = 10 ** FRACTION_DIGITS[unit];
  const rest = nanos / (1e9 / perSecond);
  if (!Number.isInteger(rest)) throw cannotHold(cell, 'microseconds');
  if (Number.isSafeInteger((Math.abs(seconds) + 1) * perSecond)) return BigInt(seconds * perSecond + rest);
  const count = BigInt(seconds) * BigInt(perSecond) + BigInt(rest);
  if (count < INFINITE_TICKS && count > -INFINITE_TICKS) return count;
  throw cannotHold(
    cell,
    unit === 'NANOS' ? 'nanoseconds, which span the years 1677 to 2262' : 'microseconds',
  );
}

function cannotHold(cell: string, what: string): Error {
  return badValue(`Parquet cannot hold ${quoted(cell)} as ${what}`);
}
