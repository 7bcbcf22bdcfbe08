import type { ColumnType, Value } from '@rowline/core';
import { integerCell, shortestFloat32 } from '@rowline/core/internal';
import { unreadableLog } from '../../../log/errors';
import { fixedPointCell } from '../values/decode';
import type { Bytes } from './bytes';
import { decimalReader } from './decimal';
import { jsonText } from './json';
import { LOGGED, type MappedColumn } from './table-map';
import type { TextDecoding } from './text';
import { dateTimeReader, readDate, timeReader, timestampReader } from './times';

/** Reads a cell that is not NULL, as a SELECT would give it. `row` and `place` say where it will be put. */
export type CellReader = (bytes: Bytes, row: Value[], place: number) => Value;

/** A column as the catalogue has it, which tells apart what the log does not. */
export interface Declared {
  readonly dataType: string;
  readonly type: ColumnType;
}

const INTEGER_BYTES = new Map<number, number>([
  [LOGGED.tiny, 1],
  [LOGGED.short, 2],
  [LOGGED.int24, 3],
  [LOGGED.long, 4],
]);

/** What each type of the log may be called in the catalogue. */
const DATA_TYPES = new Map<number, RegExp>([
  [LOGGED.tiny, /^tinyint$/],
  [LOGGED.short, /^smallint$/],
  [LOGGED.int24, /^mediumint$/],
  [LOGGED.long, /^int$/],
  [LOGGED.longLong, /^bigint$/],
  [LOGGED.year, /^year$/],
  [LOGGED.float, /^float$/],
  [LOGGED.double, /^double$/],
  [LOGGED.decimal, /^decimal$/],
  [LOGGED.bit, /^bit$/],
  [LOGGED.date, /^date$/],
  [LOGGED.time2, /^time$/],
  [LOGGED.dateTime2, /^datetime$/],
  [LOGGED.timestamp2, /^timestamp$/],
  [LOGGED.enum, /^enum$/],
  [LOGGED.set, /^set$/],
  [LOGGED.json, /^json$/],
  [LOGGED.vector, /^vector$/],
  [LOGGED.geometry, /geom|point|linestring|polygon/],
  [LOGGED.string, /^(?:char|binary|uuid|inet[46])$/],
  [LOGGED.varchar, /^(?:varchar|varbinary|vector)$/],
  [LOGGED.blob, /text$|blob$/],
]);

export function isDeclaredAs({ type }: MappedColumn, { dataType }: Declared): boolean {
  return DATA_TYPES.get(type)?.test(dataType) ?? false;
}

/** `declared` is absent for a column that has since been dropped, whose cells are only stepped over. */
export async function cellReader(
  column: MappedColumn,
  declared: Declared | undefined,
  text: TextDecoding,
): Promise<CellReader> {
  const { type, metadata, isUnsigned = false } = column;
  const size = INTEGER_BYTES.get(type);
  if (size)
    return isUnsigned ? (bytes) => bytes.uint(size) : (bytes) => bytes.data.readIntLE(bytes.take(size), size);
  switch (type) {
    case LOGGED.longLong:
      return (bytes) => readInt64(bytes, isUnsigned);
    case LOGGED.year:
      return (bytes) => {
        const year = bytes.byte();
        return year === 0 ? 0 : 1900 + year;
      };
    case LOGGED.float:
    case LOGGED.double:
      return floatReader(type === LOGGED.float, declared?.type);
    case LOGGED.decimal:
      return decimalReader(metadata & 0xff, metadata >> 8);
    case LOGGED.bit: {
      const bits = (metadata >> 8) * 8 + (metadata & 0xff);
      return (bytes) =>
        BigInt(`0x0${bytes.slice((bits + 7) >> 3).toString('hex')}`)
          .toString(2)
          .padStart(bits, '0');
    }
    case LOGGED.date:
      return readDate;
    case LOGGED.time2:
      return timeReader(metadata);
    case LOGGED.dateTime2:
      return dateTimeReader(metadata);
    case LOGGED.timestamp2:
      return timestampReader(metadata);
    case LOGGED.enum:
    case LOGGED.set:
      return labelReader(column, await text.labels(column));
    case LOGGED.json:
      return (bytes) => jsonText(bytes.slice(bytes.uint(metadata)));
    case LOGGED.geometry:
    case LOGGED.vector:
      return (bytes) => bytes.slice(bytes.uint(metadata));
    case LOGGED.blob:
    case LOGGED.varchar:
    case LOGGED.string:
      return stringReader(column, declared, text);
    default:
      throw unreadableLog(`a column has the unknown type ${type}`);
  }
}

function readInt64(bytes: Bytes, isUnsigned: boolean): number | bigint {
  const { data } = bytes;
  const at = bytes.take(8);
  const value =
    (isUnsigned ? data.readUInt32LE(at + 4) : data.readInt32LE(at + 4)) * 2 ** 32 + data.readUInt32LE(at);
  if (Number.isSafeInteger(value)) return value;
  return integerCell(isUnsigned ? data.readBigUInt64LE(at) : data.readBigInt64LE(at));
}

function floatReader(isSingle: boolean, type: ColumnType | undefined): CellReader {
  const read = (bytes: Bytes): number =>
    isSingle ? bytes.data.readFloatLE(bytes.take(4)) : bytes.data.readDoubleLE(bytes.take(8));
  if (type?.kind === 'float' && type.fixedPoint) return (bytes) => fixedPointCell(read(bytes), type);
  return isSingle ? (bytes) => shortestFloat32(read(bytes)) : read;
}

/** An ENUM is the number of its label, from 1, and a SET has a bit for each of its labels. */
function labelReader({ type, metadata: size }: MappedColumn, labels: readonly string[]): CellReader {
  if (type === LOGGED.set) {
    return (bytes) => {
      const bits = bytes.slice(size);
      return labels.filter((_, index) => (bits[index >> 3] as number) & (1 << (index & 7))).join();
    };
  }
  const all = ['', ...labels];
  return (bytes) => {
    const label = all[bytes.uint(size)];
    if (label === undefined) throw unreadableLog('an ENUM has a value that is none of its labels');
    return label;
  };
}

async function stringReader(
  column: MappedColumn,
  declared: Declared | undefined,
  text: TextDecoding,
): Promise<CellReader> {
  const { type, metadata } = column;
  const prefix = type === LOGGED.blob ? metadata : 1 + Number(metadata > 255);
  const decode = await text.decoder(column);
  if (decode)
    return (bytes, row, place) => decode(bytes.data, bytes.take(bytes.uint(prefix)), bytes.at, row, place);
  const read = (bytes: Bytes): Buffer => bytes.slice(bytes.uint(prefix));
  if (type !== LOGGED.string) return read;
  // The log leaves out the zeros at the end of a value of fixed length.
  const padded = (bytes: Bytes): Buffer => Buffer.concat([read(bytes)], metadata);
  const dataType = declared?.dataType ?? '';
  if (dataType === 'uuid')
    return (bytes) =>
      padded(bytes)
        .toString('hex')
        .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  if (!dataType.startsWith('inet')) return padded;
  return (bytes, row, place) =>
    text.later(`CAST(X'${padded(bytes).toString('hex')}' AS ${dataType})`, row, place);
}
