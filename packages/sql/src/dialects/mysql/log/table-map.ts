import type { QualifiedName } from '../../../dialect';
import { unreadableLog } from '../../../log/errors';
import { WIRE } from '../schema/types';
import { Bytes } from './bytes';

/** The types that only the log has, with those of the protocol. */
export const LOGGED = {
  ...WIRE,
  varchar: 15,
  timestamp2: 17,
  dateTime2: 18,
  time2: 19,
  enum: 247,
  set: 248,
} as const;

const METADATA_BYTES = new Map<number, number>([
  ...[LOGGED.float, LOGGED.double, LOGGED.blob, LOGGED.geometry, LOGGED.json, LOGGED.vector].map(
    (type) => [type, 1] as const,
  ),
  ...[LOGGED.timestamp2, LOGGED.dateTime2, LOGGED.time2].map((type) => [type, 1] as const),
  ...[LOGGED.varchar, LOGGED.string, LOGGED.bit, LOGGED.decimal].map((type) => [type, 2] as const),
]);
const NUMBERS = new Set<number>([
  ...[LOGGED.tiny, LOGGED.short, LOGGED.int24, LOGGED.long, LOGGED.longLong, LOGGED.year],
  ...[LOGGED.decimal, LOGGED.float, LOGGED.double],
]);
const STRINGS = new Set<number>([LOGGED.varchar, LOGGED.string, LOGGED.blob, LOGGED.vector]);

/** The kinds of field that `binlog_row_metadata = FULL` adds. */
const FIELD = {
  signs: 1,
  usualCollation: 2,
  collations: 3,
  names: 4,
  setLabels: 5,
  enumLabels: 6,
  usualLabelCollation: 10,
  labelCollations: 11,
} as const;

export interface MappedColumn {
  name?: string;
  readonly type: number;
  /** A length or a precision, in a form that depends on the type. */
  readonly metadata: number;
  isUnsigned?: boolean;
  collation?: number;
  labels?: readonly Buffer[];
}

export function readTableName(bytes: Bytes): QualifiedName {
  const [schema, name] = [0, 1].map(() => bytes.text(bytes.byte() + 1).slice(0, -1)) as [string, string];
  return { schema, name };
}

/** Reads what follows the names in a table map event. */
export function readColumns(bytes: Bytes, isMariadb: boolean): MappedColumn[] {
  const types = bytes.slice(bytes.packed());
  const metadata = new Bytes(bytes.slice(bytes.packed()));
  const columns = [...types].map((type): MappedColumn => {
    const size = METADATA_BYTES.get(type);
    const value = size ? metadata.uint(size) : 0;
    if (type !== LOGGED.string) return { type, metadata: value };
    // CHAR, ENUM and SET share a type. The first byte tells them apart, and holds two more bits of the length.
    return { type: (value & 0xff) | 0x30, metadata: (value >> 8) | (((value & 0x30) ^ 0x30) << 4) };
  });
  // Which columns may be NULL.
  bytes.take((columns.length + 7) >> 3);
  while (!bytes.isAtEnd) readField(bytes.byte(), new Bytes(bytes.slice(bytes.packed())), columns, isMariadb);
  return columns;
}

function readField(kind: number, bytes: Bytes, columns: readonly MappedColumn[], isMariadb: boolean): void {
  const ofType = (...types: number[]): MappedColumn[] => columns.filter(({ type }) => types.includes(type));
  const strings = columns.filter(({ type }) => STRINGS.has(type) || (isMariadb && type === LOGGED.geometry));
  switch (kind) {
    case FIELD.signs: {
      const bits = bytes.rest();
      for (const [index, column] of ofType(...NUMBERS).entries()) {
        column.isUnsigned = (bits.readUInt8(index >> 3) & (0x80 >> (index & 7))) !== 0;
      }
      return;
    }
    case FIELD.usualCollation:
    case FIELD.usualLabelCollation:
      readUsualCollation(bytes, kind === FIELD.usualCollation ? strings : ofType(LOGGED.enum, LOGGED.set));
      break;
    case FIELD.collations:
    case FIELD.labelCollations:
      for (const column of kind === FIELD.collations ? strings : ofType(LOGGED.enum, LOGGED.set)) {
        column.collation = bytes.packed();
      }
      break;
    case FIELD.names:
      for (const column of columns) column.name = bytes.text(bytes.packed());
      break;
    case FIELD.setLabels:
    case FIELD.enumLabels:
      for (const column of ofType(kind === FIELD.setLabels ? LOGGED.set : LOGGED.enum)) {
        const labels: Buffer[] = [];
        for (let count = bytes.packed(); count > 0; count--) labels.push(bytes.slice(bytes.packed()));
        column.labels = labels;
      }
      break;
    default:
      return;
  }
  if (!bytes.isAtEnd) throw unreadableLog("a table's description does not fit its columns");
}

/** The collation of most columns, and then the place and collation of each other. */
function readUsualCollation(bytes: Bytes, columns: readonly MappedColumn[]): void {
  const usual = bytes.packed();
  for (const column of columns) column.collation = usual;
  while (!bytes.isAtEnd) {
    const column = columns[bytes.packed()];
    if (!column) throw unreadableLog("a table's description does not fit its columns");
    column.collation = bytes.packed();
  }
}
