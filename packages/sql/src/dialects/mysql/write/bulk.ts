import type { ByteWriter } from '@rowline/core/internal';
import type { MysqlColumn } from '../schema/types';
import { WIRE } from '../schema/types';
import type { CellWriter, RowFormat } from '../values/encode';

// MariaDB's COM_STMT_BULK_EXECUTE runs one prepared statement for many rows of binary values. It is an ordinary
// strict INSERT, and costs the server a third less than LOAD DATA. The driver lacks it, so it is added here.

const BULK_EXECUTE = 0xfa;
const SENDS_TYPES = 128;
const UNSIGNED = 0x80;
const HAS_VALUE = 0;
/** Text this short has a length of one byte, even at three bytes a character. */
const SHORT_TEXT = 83;

/** The command for a prepared statement, without its rows. */
export function bulkHeader(statementId: number, columns: readonly MysqlColumn[]): Buffer {
  const start = Buffer.from([BULK_EXECUTE, 0, 0, 0, 0, SENDS_TYPES, 0]);
  start.writeUInt32LE(statementId, 1);
  return Buffer.concat([start, Buffer.from(columns.flatMap(wireType))]);
}

function wireType({ type, dataType }: MysqlColumn): [number, number] {
  if (type.kind === 'integer' && dataType !== 'year') return [WIRE.longLong, type.unsigned ? UNSIGNED : 0];
  if (type.kind === 'bits') return [WIRE.longLong, UNSIGNED];
  if (type.kind === 'float') return [WIRE.double, 0];
  return [type.kind === 'binary' ? WIRE.blob : WIRE.varString, 0];
}

/** Claims the bytes of a value, after the mark that there is one. */
export function claimValue(out: ByteWriter, count: number): number {
  const at = out.claim(count + 1);
  out.bytes[at] = HAS_VALUE;
  return at + 1;
}

export function writeLength(out: ByteWriter, length: number): void {
  const at = claimValue(out, length < 0xfb ? 1 : 9);
  out.bytes[at] = length < 0xfb ? length : 0xfe;
  if (length >= 0xfb) out.view.setBigUint64(at + 1, BigInt(length), true);
}

export const writeInteger: CellWriter = (out, cell) => {
  const at = claimValue(out, 8);
  if (typeof cell === 'bigint') out.view.setBigUint64(at, cell, true);
  else {
    out.view.setUint32(at, cell as number, true);
    out.view.setInt32(at + 4, Math.floor((cell as number) / 2 ** 32), true);
  }
};

const TYPED: Record<string, CellWriter> = {
  integer: writeInteger,
  bits: (out, cell) => writeInteger(out, BigInt(`0b0${cell}`)),
  float: (out, cell) => {
    const at = claimValue(out, 8);
    out.view.setFloat64(at, cell as number, true);
  },
  binary: (out, cell) => {
    writeLength(out, (cell as Buffer).length);
    out.copy(cell as Buffer);
  },
};

export const bulkFormat: RowFormat = {
  text(out, cell) {
    const text = cell as string;
    if (text.length > SHORT_TEXT) {
      writeLength(out, Buffer.byteLength(text));
      out.utf8(text);
      return;
    }
    const at = claimValue(out, 1);
    out.utf8(text);
    out.bytes[at] = out.length - at - 1;
  },
  typed: (column) => TYPED[column.type.kind],
  nullField: '\x01',
  defaultField: '\x02',
};
