import type { Socket } from 'node:net';
import type { ByteWriter } from '@rowline/core/internal';
import type { Connection as Driver, ResultSetHeader } from 'mysql2';
import type { MysqlColumn } from '../schema/catalogue';
import { WIRE } from '../schema/types';
import type { CellWriter, RowFormat } from '../values/encode';

// MariaDB's COM_STMT_BULK_EXECUTE runs one prepared statement for many rows of binary values. It is an ordinary
// strict INSERT, and costs the server a third less than LOAD DATA. The driver lacks it, so it is added here.

const BULK_EXECUTE = 0xfa;
const SENDS_TYPES = 128;
const BULK_OPERATIONS = 4;
/** Only with this one does the driver have the server read MariaDB's capabilities at all. */
const EXTENDED_METADATA = 8;
const PACKET_HEADER = 4;
const UNSIGNED = 0x80;
const HAS_VALUE = 0;
/** Text this short has a length of one byte, even at three bytes a character. */
const SHORT_TEXT = 83;

interface Handshake {
  mariadbExtendedClientFlags: number;
  readonly handshake: { readonly mariadbExtendedCapabilityFlags?: number } | null;
}

/** Call before the server's greeting. Gives a test, for after the login, of whether the server agreed. */
export function askForBulk(driver: Driver, socket: Socket): () => boolean {
  const login = (driver as unknown as { _command: Handshake })._command;
  socket.prependOnceListener('data', (greeting: Buffer) => {
    if (greeting.includes('MariaDB')) login.mariadbExtendedClientFlags |= BULK_OPERATIONS;
  });
  const both = BULK_OPERATIONS | EXTENDED_METADATA;
  return () =>
    (login.mariadbExtendedClientFlags & (login.handshake?.mariadbExtendedCapabilityFlags ?? 0)) === both;
}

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

type Answer = (error: Error | null, result: ResultSetHeader) => void;

interface Command {
  start(packet: undefined, link: { writePacket(packet: object): void }): unknown;
  readonly resultsetHeader: unknown;
}

/** Queues a command of the driver's that sends these bytes, and reads the answer as it would a query's. */
export function sendBulk(driver: Driver, parts: readonly Buffer[], answer: Answer): void {
  const internals = driver as unknown as { addCommand(command: Command): void };
  const { createQuery } = driver.constructor as unknown as {
    createQuery(sql: string, answer: Answer): Command;
  };
  const buffer = Buffer.concat([Buffer.alloc(PACKET_HEADER), ...parts]);
  const command = createQuery('', answer);
  command.start = (_, link) => {
    link.writePacket({
      buffer,
      length: () => buffer.length,
      writeHeader: (sequence: number) =>
        buffer.writeUInt8(sequence, buffer.writeUIntLE(buffer.length - PACKET_HEADER, 0, 3)),
    });
    return command.resultsetHeader;
  };
  internals.addCommand(command);
}

/** Claims the bytes of a value, after the mark that there is one. */
function claimValue(out: ByteWriter, count: number): number {
  const at = out.claim(count + 1);
  out.bytes[at] = HAS_VALUE;
  return at + 1;
}

function writeLength(out: ByteWriter, length: number): void {
  const at = claimValue(out, length < 0xfb ? 1 : 9);
  out.bytes[at] = length < 0xfb ? length : 0xfe;
  if (length >= 0xfb) out.view.setBigUint64(at + 1, BigInt(length), true);
}

const writeInteger: CellWriter = (out, cell) => {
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
