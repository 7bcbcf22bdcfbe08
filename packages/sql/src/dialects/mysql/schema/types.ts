import type { ColumnType } from '@rowline/core';
import type { FieldPacket } from 'mysql2';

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
  json: 245,
  blob: 252,
  varString: 253,
  string: 254,
} as const;

const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;
export const ZEROFILL_FLAG = 64;
export const BINARY_FLAG = 128;
const BYTES_PER_CHARACTER = 4;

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
      return { kind: 'float', bits: columnType === WIRE.float ? 32 : 64, finiteOnly: true };
    case WIRE.date:
      return { kind: 'date', range: 'lenient' };
    case WIRE.time:
      return { kind: 'time', precision, range: 'lenient' };
    case WIRE.dateTime:
      return { kind: 'timestamp', precision, range: 'lenient' };
    case WIRE.timestamp:
      return { kind: 'timestamptz', precision, range: 'lenient' };
    case WIRE.bit:
      return { kind: 'bits', length: columnLength, fixed: true };
    case WIRE.null:
      return { kind: 'text' };
  }
  // The length of an expression is only the server's estimate.
  const isSized =
    (columnType === WIRE.varString || columnType === WIRE.string) && field.orgTable && columnLength > 0;
  if (field.characterSet === BINARY_CHARSET)
    return { kind: 'binary', length: isSized ? columnLength : undefined };
  return { kind: 'text', length: isSized ? Math.ceil(columnLength / BYTES_PER_CHARACTER) : undefined };
}

const INTEGER_BITS = new Map(
  Object.entries({ tinyint: 8, smallint: 16, year: 16, mediumint: 24, int: 32, bigint: 64 }),
);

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
}

export function declaredType(column: Declaration, takesZeroDates: boolean): ColumnType {
  const { dataType, timePrecision: precision } = column;
  const bits = INTEGER_BITS.get(dataType);
  if (bits) return { kind: 'integer', bits, unsigned: column.columnType.includes('unsigned') };
  const range = takesZeroDates ? 'lenient' : undefined;
  switch (dataType) {
    case 'decimal':
      return { kind: 'decimal', precision: column.digits, scale: column.scale, finiteOnly: true };
    case 'float':
    case 'double':
      return { kind: 'float', bits: dataType === 'float' ? 32 : 64, finiteOnly: true };
    case 'bit':
      return { kind: 'bits', length: column.digits, fixed: true };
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
      return { kind: 'text' };
  }
  if (dataType.endsWith('text')) {
    const isUtf8 = column.charset?.startsWith('utf8');
    return isUtf8
      ? { kind: 'text', length: column.bytes, lengthUnit: 'utf8' }
      : { kind: 'text', length: column.characters };
  }
  return /blob|geom|point|linestring|polygon|vector/.test(dataType) ? { kind: 'binary' } : { kind: 'other' };
}
