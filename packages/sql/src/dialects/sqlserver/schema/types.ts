import type { BinaryType, ColumnType, TemporalType, Value } from '@rowline/core';
import {
  floatText,
  formatDate,
  formatTime,
  formatTimestamp,
  integerCell,
  SECONDS_PER_DAY,
  shortestFloat32,
} from '@rowline/core/internal';
import { ticksPastMillisecond } from '../connection/internals';

/** A built-in type, as the catalogue and a result's metadata both give it. */
export interface NativeType {
  readonly name: string;
  /** In bytes; none for `max`. */
  readonly bytes?: number;
  readonly precision?: number;
  readonly scale?: number;
  /** For the name `udt`, which CLR type it is. */
  readonly clrName?: string;
}

/** The driver's account of a result column. */
export interface WireColumn {
  readonly name: string;
  readonly type?: { readonly declaration?: string };
  readonly length?: number;
  readonly precision?: number;
  readonly scale?: number;
  readonly udt?: { readonly name?: string };
}

/** `datetime` counts in 300ths of a second, so `.003` equals only a literal of that same type. */
interface LegacyDateTime extends TemporalType {
  readonly ticksPerSecond: 300;
}

/** ORDER BY refuses the old large types, xml and the spatial types. */
const LARGE_TEXT = { kind: 'text', unsortable: true } as const;
const LARGE_BINARY = { kind: 'binary', unsortable: true } as const;

export const MAX_BYTES = 8000;
const DATETIME: LegacyDateTime = { kind: 'timestamp', precision: 3, ticksPerSecond: 300 };

const PLAIN_TYPES = new Map<string, ColumnType>([
  ['bit', { kind: 'boolean' }],
  ['tinyint', { kind: 'integer', bits: 8, unsigned: true }],
  ['smallint', { kind: 'integer', bits: 16 }],
  ['int', { kind: 'integer', bits: 32 }],
  ['bigint', { kind: 'integer', bits: 64 }],
  ['real', { kind: 'float', bits: 32, finiteOnly: true }],
  ['float', { kind: 'float', bits: 64, finiteOnly: true }],
  ['money', { kind: 'decimal', precision: 19, scale: 4, finiteOnly: true }],
  ['smallmoney', { kind: 'decimal', precision: 10, scale: 4, finiteOnly: true }],
  ['date', { kind: 'date' }],
  ['datetime', DATETIME],
  ['smalldatetime', { kind: 'timestamp', precision: 0 }],
  ['uniqueidentifier', { kind: 'uuid' }],
  ['text', LARGE_TEXT],
  ['ntext', LARGE_TEXT],
  ['xml', { ...LARGE_TEXT, format: { name: 'xml' } }],
  ['sql_variant', { kind: 'other', format: { name: 'variant' } }],
  ['vector', { kind: 'other', format: { name: 'vector' } }],
  ['json', { kind: 'json' }],
  ['image', LARGE_BINARY],
  ['timestamp', { kind: 'binary', length: 8, fixed: true }],
]);

const CLR_FORMATS = new Map<string | undefined, BinaryType['format']>([
  ['hierarchyid', { name: 'hierarchy' }],
  ['geometry', { name: 'geometry', encoding: 'sqlserver-geometry' }],
  ['geography', { name: 'geometry', encoding: 'sqlserver-geography' }],
]);

export function columnType(
  { name, bytes, precision, scale, clrName }: NativeType,
  isUtf8 = false,
): ColumnType {
  switch (name) {
    case 'udt':
      return { ...LARGE_BINARY, format: CLR_FORMATS.get(clrName) };
    case 'decimal':
    case 'numeric':
      return { kind: 'decimal', precision, scale, finiteOnly: true };
    case 'time':
      return { kind: 'time', precision: scale };
    case 'datetime2':
      return { kind: 'timestamp', precision: scale };
    case 'datetimeoffset':
      return { kind: 'timestamptz', precision: scale, keepsOffset: true };
    case 'char':
    case 'varchar':
      return { kind: 'text', length: bytes, lengthUnit: isUtf8 ? 'utf8' : undefined, fixed: name === 'char' };
    case 'nchar':
    case 'nvarchar':
      return { kind: 'text', length: bytes && bytes / 2, lengthUnit: 'utf16', fixed: name === 'nchar' };
    case 'binary':
    case 'varbinary':
      return { kind: 'binary', length: bytes, fixed: name === 'binary' };
    default:
      return PLAIN_TYPES.get(name) ?? { kind: 'other' };
  }
}

/** As in CREATE TABLE. */
export function spelling({ name, bytes, precision, scale }: NativeType): string {
  if (name === 'decimal' || name === 'numeric') return `${name}(${precision},${scale})`;
  if (['time', 'datetime2', 'datetimeoffset'].includes(name)) return `${name}(${scale})`;
  if (/^(?:var)?(?:char|binary)$/.test(name)) return `${name}(${bytes ?? 'max'})`;
  if (/^n(?:var)?char$/.test(name)) return `${name}(${bytes === undefined ? 'max' : bytes / 2})`;
  return name === 'timestamp' ? 'rowversion' : name;
}

export function isSpatial(type: ColumnType): boolean {
  return type.kind === 'binary' && type.format?.name === 'geometry';
}

/** Text in the code page of its collation, not in UTF-16. */
export function usesCodePage({ name }: NativeType): boolean {
  return name === 'char' || name === 'varchar' || name === 'text';
}

export const isAscii = (text: string): boolean => !/[^\p{ASCII}]/u.test(text);

export function wireType({ type, udt, length, precision, scale }: WireColumn): NativeType {
  const name = udt ? 'udt' : (type?.declaration ?? 'int');
  const bytes = length !== undefined && length <= MAX_BYTES ? length : undefined;
  return { name: name === 'variant' ? 'sql_variant' : name, bytes, precision, scale, clrName: udt?.name };
}

type Decoder = (cell: never) => Value;

function clockText(date: Date, format: (seconds: number, nanos: number) => string): string {
  const seconds = Math.floor(date.getTime() / 1000);
  const ticks = ticksPastMillisecond(date);
  return format(seconds, (date.getTime() - seconds * 1000) * 1e6 + ticks * 100);
}

/** Turns the driver's value, which is not null, into a canonical cell. None where it is one already. */
export function decoder(type: ColumnType): Decoder | undefined {
  switch (type.kind) {
    case 'integer':
      return type.bits < 64
        ? undefined
        : (text: string) => (text.length < 16 ? +text : integerCell(BigInt(text)));
    case 'float':
      return type.bits === 32 ? shortestFloat32 : undefined;
    case 'decimal':
      return (value: number) => value.toFixed(type.scale);
    case 'date':
      return (date: Date) => formatDate(date.getTime() / 1000 / SECONDS_PER_DAY);
    case 'time':
      return (date: Date) => clockText(date, formatTime);
    case 'timestamp':
      return (date: Date) => clockText(date, formatTimestamp);
    case 'timestamptz':
      return (date: Date) => `${clockText(date, formatTimestamp)}Z`;
    default:
      return undefined;
  }
}

/** For Rowline's own small queries, which select no wide decimals. */
export function textOfCell(cell: unknown, column: WireColumn): string | null {
  if (cell === null || typeof cell === 'string') return cell;
  if (typeof cell === 'boolean') return cell ? '1' : '0';
  if (Buffer.isBuffer(cell)) return `0x${cell.toString('hex')}`;
  const value = decoder(columnType(wireType(column)))?.(cell as never) ?? cell;
  return typeof value === 'number' ? floatText(value) : String(value);
}
