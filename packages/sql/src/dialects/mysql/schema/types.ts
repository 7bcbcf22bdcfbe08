import type { ColumnType } from '@rowline/core';
import type { FieldPacket } from 'mysql2';
import type { TableColumn } from '../../../table';

/** The protocol's numbers for the types that are not sent as strings, or whose strings are special. */
export const WIRE = {
  decimal: 246,
  tiny: 1,
  short: 2,
  long: 3,
  float: 4,
  double: 5,
  null: 6,
  timestamp: 7,
  longLong: 8,
  int24: 9,
  date: 10,
  time: 11,
  dateTime: 12,
  year: 13,
  bit: 16,
  vector: 242,
  json: 245,
  blob: 252,
  varString: 253,
  string: 254,
  geometry: 255,
} as const;

const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;
export const ZEROFILL_FLAG = 64;
export const BINARY_FLAG = 128;
const ENUM_FLAG = 256;
const SET_FLAG = 2048;
const BYTES_PER_CHARACTER = 4;
/** A float with no declared scale has this or more. */
const FLOATING_SCALE = 31;

export const VECTOR: ColumnType = { kind: 'binary', format: { name: 'vector' } };

const WIRE_INTEGER_BITS: Record<number, number> = {
  [WIRE.tiny]: 8,
  [WIRE.short]: 16,
  [WIRE.year]: 16,
  [WIRE.int24]: 24,
  [WIRE.long]: 32,
  [WIRE.longLong]: 64,
};

/** A column of a result, as the driver parsed it. The last two are MariaDB's. */
export type Field = FieldPacket & {
  readonly columnType: number;
  readonly columnLength: number;
  readonly flags: number;
  readonly extendedTypeName?: string;
  readonly extendedFormat?: string;
};

export function resultType(field: Field): ColumnType {
  const { columnType, columnLength, decimals } = field;
  const unsigned = (field.flags & UNSIGNED_FLAG) !== 0;
  const bits = WIRE_INTEGER_BITS[columnType];
  // BOOLEAN is only a name for TINYINT(1), which can hold 2.
  if (bits) return { kind: 'integer', bits, unsigned };
  if (columnType === WIRE.json || field.extendedFormat === 'json') return { kind: 'json' };
  if (field.extendedTypeName === 'uuid') return { kind: 'uuid' };
  const precision = Math.min(decimals, 6);
  switch (columnType) {
    case WIRE.decimal: {
      const digits = columnLength - (decimals > 0 ? 1 : 0) - (unsigned ? 0 : 1);
      return { kind: 'decimal', precision: Math.max(digits, decimals, 1), scale: decimals, finiteOnly: true };
    }
    case WIRE.float:
    case WIRE.double:
      return floatType(field);
    case WIRE.geometry:
      return geometryType();
    case WIRE.vector:
      return VECTOR;
    case WIRE.date:
      return { kind: 'date', range: 'lenient' };
    case WIRE.time:
      return { kind: 'time', precision, range: 'lenient' };
    case WIRE.dateTime:
      return { kind: 'timestamp', precision, range: 'lenient' };
    case WIRE.timestamp:
      return { kind: 'timestamptz', precision, range: 'lenient' };
    case WIRE.bit:
      return { kind: 'bits', length: columnLength, fixed: true, isNumber: true };
    case WIRE.null:
      return { kind: 'text' };
  }
  // The length of an expression is only the server's estimate.
  const isSized =
    (columnType === WIRE.varString || columnType === WIRE.string) && field.orgTable && columnLength > 0;
  if (field.characterSet === BINARY_CHARSET)
    return { kind: 'binary', length: isSized ? columnLength : undefined };
  const length = isSized ? Math.ceil(columnLength / BYTES_PER_CHARACTER) : undefined;
  if (field.flags & SET_FLAG) return { kind: 'text', length, format: { name: 'set' } };
  return field.flags & ENUM_FLAG
    ? { kind: 'text', length, format: { name: 'enum' } }
    : { kind: 'text', length };
}

/** FLOAT(10,6) shows 126.752251 for a float whose shortest name is 126.75225. It takes a double to hold that. */
function floatType({ columnType, decimals, orgTable }: Field): ColumnType {
  const bits = columnType === WIRE.float ? 32 : 64;
  // The scale of an expression of doubles only says how to print it: its value is not rounded.
  const isFixedPoint = decimals < FLOATING_SCALE && (bits === 32 || Boolean(orgTable));
  if (!isFixedPoint) return { kind: 'float', bits, finiteOnly: true };
  return { kind: 'float', bits: 64, finiteOnly: true, fixedPoint: { scale: decimals, storedBits: bits } };
}

function geometryType(srid?: number): ColumnType {
  return { kind: 'binary', format: { name: 'geometry', encoding: 'mysql', ...(srid && { srid }) } };
}

const INTEGER_BITS = new Map(
  Object.entries({ tinyint: 8, smallint: 16, year: 16, mediumint: 24, int: 32, bigint: 64 }),
);

export interface MysqlColumn extends TableColumn {
  readonly dataType: string;
  readonly charset: string | undefined;
  readonly collation: string | undefined;
  /** It has ON UPDATE CURRENT_TIMESTAMP, which MariaDB 10.5 gives a table's first TIMESTAMP unasked. */
  readonly stampsUpdates: boolean;
}

/** A row of `information_schema.COLUMNS`. */
export interface Declaration {
  readonly dataType: string;
  readonly columnType: string;
  readonly charset: string | undefined;
  readonly characters: number;
  readonly bytes: number;
  readonly digits: number;
  readonly scale: number;
  readonly timePrecision: number;
  readonly srid: number;
}

interface ServerTraits {
  readonly isMariadb: boolean;
  readonly modes: readonly string[];
}

export function declaredType(column: Declaration, { isMariadb, modes }: ServerTraits): ColumnType {
  const { dataType, timePrecision: precision } = column;
  const bits = INTEGER_BITS.get(dataType);
  if (bits) return { kind: 'integer', bits, unsigned: column.columnType.includes('unsigned') };
  const range = modes.includes('NO_ZERO_DATE') ? undefined : 'lenient';
  switch (dataType) {
    case 'decimal':
      return { kind: 'decimal', precision: column.digits, scale: column.scale, finiteOnly: true };
    case 'float':
    case 'double':
      return {
        kind: 'float',
        bits: dataType === 'float' ? 32 : 64,
        finiteOnly: true,
        unsignedZero: isMariadb,
      };
    case 'bit':
      return { kind: 'bits', length: column.digits, fixed: true, isNumber: true };
    case 'date':
      return { kind: 'date', range };
    case 'time':
      return { kind: 'time', precision, range: 'lenient' };
    case 'datetime':
      return { kind: 'timestamp', precision, range };
    case 'timestamp':
      return { kind: 'timestamptz', precision, range };
    case 'json':
    case 'uuid':
      return { kind: dataType };
    case 'char':
    case 'varchar':
      return { kind: 'text', length: column.characters, fixed: dataType === 'char' };
    case 'binary':
    case 'varbinary':
      return { kind: 'binary', length: column.bytes, fixed: dataType === 'binary' };
    case 'enum':
    case 'set':
      return { kind: 'text', format: { name: dataType } };
    case 'vector':
      return VECTOR;
  }
  if (dataType.endsWith('text')) {
    const isUtf8 = column.charset?.startsWith('utf8');
    return isUtf8
      ? { kind: 'text', length: column.bytes, lengthUnit: 'utf8' }
      : { kind: 'text', length: column.characters };
  }
  if (/geom|point|linestring|polygon/.test(dataType)) return geometryType(column.srid);
  return dataType.endsWith('blob') ? { kind: 'binary' } : { kind: 'other' };
}
