import type { Row, Value } from '@rowline/core';
import { ByteWriter, localReading, roundDecimal } from '@rowline/core/internal';
import type { SqlServerColumn } from '../schema/columns';
import { isAscii, isSpatial, MAX_BYTES, usesCodePage } from '../schema/types';
import { stagedVariant } from '../values/variant';

/** How the cells of one column travel in the bulk load protocol of [MS-TDS], and their type in the staging table. */
export interface BulkType {
  readonly sql: string;
  typeInfo(collation: Buffer): Buffer;
  readonly nullBytes: Buffer;
  write(out: ByteWriter, cell: never): void;
}

export interface Chunk {
  /** ROW tokens, each starting with a row number that is filled in when it is sent. */
  readonly data: Buffer;
  readonly numberOffsets: Uint32Array;
  /** The columns in a code page that were given more than ASCII. */
  readonly beyondAscii: ReadonlySet<SqlServerColumn>;
}

const TOKEN = { columns: 0x81, row: 0xd1, done: 0xfd } as const;
const TYPE = { int: 0x26, bit: 0x68, float: 0x6d, varbinary: 0xa5, nvarchar: 0xe7 } as const;
const NULLABLE_AND_WRITABLE = 0x05;
const UNLIMITED = 0xffff;
const UNKNOWN_LENGTH = Buffer.from('feffffffffffffff', 'hex');
const DONE = Buffer.from([TOKEN.done, ...Buffer.alloc(12)]);
/** Below this many characters, a loop is faster than a call into Node's encoder. */
const SHORT_TEXT = 48;

function fixed<Cell>(
  sql: string,
  type: number,
  size: number,
  set: (view: DataView, at: number, cell: Cell) => void,
): BulkType {
  return {
    sql,
    typeInfo: () => Buffer.from([type, size]),
    nullBytes: Buffer.from([0]),
    write(out, cell: Cell) {
      const at = out.claim(1 + size);
      out.bytes[at] = size;
      set(out.view, at + 1, cell);
    },
  };
}

const BIT = fixed<boolean>('bit', TYPE.bit, 1, (view, at, cell) => view.setUint8(at, cell ? 1 : 0));
const INT = fixed<number>('int', TYPE.int, 4, (view, at, cell) => view.setInt32(at, cell, true));
const BIGINT = fixed<number | bigint>('bigint', TYPE.int, 8, (view, at, cell) =>
  view.setBigInt64(at, BigInt(cell), true),
);
const FLOAT = fixed<number>('float', TYPE.float, 8, (view, at, cell) => view.setFloat64(at, cell, true));

/** Writes the framing of a value, and gives the place for its bytes. */
function frame(out: ByteWriter, size: number, isUnlimited: boolean): number {
  if (!isUnlimited) {
    const at = out.claim(2 + size);
    out.view.setUint16(at, size, true);
    return at + 2;
  }
  // One piece with its length, then a length of zero. An empty value has only the latter.
  out.copy(UNKNOWN_LENGTH);
  const at = out.claim(size === 0 ? 4 : size + 8);
  out.view.setUint32(at, size, true);
  out.view.setUint32(out.length - 4, 0, true);
  return at + 4;
}

function variable(
  type: 'nvarchar' | 'varbinary',
  units: number | undefined,
  write: (out: ByteWriter, cell: never, isUnlimited: boolean) => void,
): BulkType {
  const bytes = (units ?? Number.POSITIVE_INFINITY) * (type === 'nvarchar' ? 2 : 1);
  const isUnlimited = bytes > MAX_BYTES;
  const size = isUnlimited ? UNLIMITED : bytes;
  return {
    sql: `${type}(${isUnlimited ? 'max' : units})`,
    typeInfo: (collation) =>
      Buffer.from([TYPE[type], size & 0xff, size >> 8, ...(type === 'nvarchar' ? collation : [])]),
    nullBytes: Buffer.alloc(isUnlimited ? 8 : 2, 0xff),
    write: (out, cell) => write(out, cell, isUnlimited),
  };
}

function writeText(out: ByteWriter, text: string, isUnlimited: boolean): void {
  const at = frame(out, text.length * 2, isUnlimited);
  if (text.length >= SHORT_TEXT) out.bytes.write(text, at, 'utf16le');
  else
    for (let index = 0; index < text.length; index++)
      out.view.setUint16(at + index * 2, text.charCodeAt(index), true);
}

function writeBytes(out: ByteWriter, bytes: Uint8Array, isUnlimited: boolean): void {
  const at = frame(out, bytes.length, isUnlimited);
  out.bytes.set(bytes, at);
}

const XML_DECLARATION = /^\ufeff?<\?xml\s[^>]*\?>/;

/** The server refuses UTF-16 text that declares another encoding, and never stores the declaration. */
function withoutDeclaration(xml: string): string {
  return xml.replace(XML_DECLARATION, '');
}

/** The server's own bytes in hexadecimal, or else `SRID=4326;POINT(1 2)`. */
function spatialText(cell: Buffer | string): string {
  return typeof cell === 'string' ? cell : `0x${cell.toString('hex')}`;
}

function respelled<Cell>(spell: (cell: Cell) => string): BulkType {
  return variable('nvarchar', undefined, (out, cell: Cell) => writeText(out, spell(cell), true));
}

/** Decimals, times and UUIDs travel as text, for the server to convert. */
export function bulkType({ type, native }: SqlServerColumn): BulkType {
  if (native.name === 'xml') return respelled(withoutDeclaration);
  if (native.name === 'sql_variant') return respelled(stagedVariant);
  if (isSpatial(type)) return respelled(spatialText);
  switch (type.kind) {
    case 'boolean':
      return BIT;
    case 'integer':
      return type.bits <= 32 ? INT : BIGINT;
    case 'float':
      return FLOAT;
    case 'binary':
      return variable('varbinary', type.length, writeBytes);
    case 'text':
      return variable('nvarchar', type.length && type.length * (type.lengthUnit ? 1 : 2), writeText);
    case 'decimal':
      return variable('nvarchar', 48, (out, cell: string) => writeText(out, roundDecimal(cell, type), false));
    case 'timestamptz':
      return variable('nvarchar', 48, (out, cell: string) =>
        writeText(out, localReading(cell).join(''), false),
      );
    case 'json':
    case 'other':
      return variable('nvarchar', undefined, writeText);
    default:
      return variable('nvarchar', 48, writeText);
  }
}

const out = new ByteWriter();

export function encodeRows(columns: readonly SqlServerColumn[], rows: readonly Row[]): Chunk {
  const bulkTypes = columns.map(bulkType);
  const numberOffsets = new Uint32Array(rows.length);
  out.length = 0;
  for (let number = 0; number < rows.length; number++) {
    const row = rows[number] as Row;
    out.byte(TOKEN.row);
    INT.write(out, 0 as never);
    numberOffsets[number] = out.length - 4;
    for (let index = 0; index < bulkTypes.length; index++) {
      const { nullBytes, write } = bulkTypes[index] as BulkType;
      if (row[index] === null) out.copy(nullBytes);
      else write(out, row[index] as never);
    }
  }
  const isWide = (cell: Value): boolean => typeof cell === 'string' && !isAscii(cell);
  const beyondAscii = columns.filter(
    (column, index) => usesCodePage(column.native) && rows.some((row) => isWide(row[index])),
  );
  return { data: out.take(), numberOffsets, beyondAscii: new Set(beyondAscii) };
}

/** The whole token stream of a load, with its rows numbered from 0 in a first column named `n`. */
export function bulkTokens(
  fields: readonly (readonly [name: string, BulkType])[],
  chunks: readonly Chunk[],
  collation: Buffer,
): Buffer[] {
  const all = [['n', INT] as const, ...fields];
  const metadata = all.flatMap(([name, { typeInfo }]) => [
    Buffer.from([0, 0, 0, 0, NULLABLE_AND_WRITABLE, 0]),
    typeInfo(collation),
    Buffer.from([name.length]),
    Buffer.from(name, 'utf16le'),
  ]);
  let number = 0;
  for (const { data, numberOffsets } of chunks) {
    for (const offset of numberOffsets) data.writeInt32LE(number++, offset);
  }
  const header = Buffer.from([TOKEN.columns, all.length & 0xff, all.length >> 8]);
  return [Buffer.concat([header, ...metadata]), ...chunks.map(({ data }) => data), DONE];
}
