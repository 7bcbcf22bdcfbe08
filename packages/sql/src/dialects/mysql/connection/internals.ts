// Every use of a part of `mysql2` that is not public. Any release may change them, so each is checked.
import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { Connection as Driver, ResultSetHeader } from 'mysql2';
import { driverChanged, requireMethods } from '../../../driver';
import type { Field } from '../schema/types';

const BULK_OPERATIONS = 4;
/** Only with this one does the driver have the server read MariaDB's capabilities at all. */
const EXTENDED_METADATA = 8;
const PACKET_HEADER = 4;

export interface Statement {
  readonly id: number;
  readonly columns: readonly Field[];
  execute(parameters: []): unknown;
  close(): void;
}

/** The bytes of one row, from the start of its header, within a buffer of the socket. */
export interface Packet {
  readonly buffer: Buffer;
  readonly start: number;
  readonly end: number;
}

export interface PacketListener {
  /** A result begins. Gives the function that takes its rows. */
  result(fields: readonly Field[]): (packet: Packet) => void;
  end(error: unknown): void;
}

interface Execution extends EventEmitter {
  buildParserFromFields(fields: readonly Field[]): new () => { next(packet: Packet): void };
}

interface Handshake {
  mariadbExtendedClientFlags: number;
  readonly handshake: { readonly mariadbExtendedCapabilityFlags?: number } | null;
}

interface Command {
  start(packet: undefined, link: { writePacket(packet: object): void }): unknown;
  readonly resultsetHeader: unknown;
}

type Answer = (error: Error | null, result: ResultSetHeader) => void;

interface Internals {
  readonly stream: Socket;
  readonly _command?: Handshake;
  addCommand(command: Command): void;
  readonly constructor: {
    createQuery(sql: string | object, answer: Answer, none?: undefined, config?: object): Command;
  };
}

const internalsOf = (driver: Driver): Internals => driver as unknown as Internals;

/** The driver replaces it when TLS starts. */
export function socketOf(driver: Driver): Socket {
  return internalsOf(driver).stream;
}

/** Call before the server's greeting. Gives a test, for after the login, of whether the server agreed. */
export function askForBulk(driver: Driver, socket: Socket): () => boolean {
  const login = internalsOf(driver)._command;
  if (typeof login?.mariadbExtendedClientFlags !== 'number') {
    throw driverChanged('mysql2', 'mariadbExtendedClientFlags');
  }
  socket.prependOnceListener('data', (greeting: Buffer) => {
    if (greeting.includes('MariaDB')) login.mariadbExtendedClientFlags |= BULK_OPERATIONS;
  });
  const both = BULK_OPERATIONS | EXTENDED_METADATA;
  return () =>
    (login.mariadbExtendedClientFlags & (login.handshake?.mariadbExtendedCapabilityFlags ?? 0)) === both;
}

/** A command has been sent by the time it is answered, so the next can use its megabytes again. */
const commandBuffers = new WeakMap<Driver, Buffer>();

/** Queues a command of the driver's that sends these bytes, and reads the answer as it would a query's. */
export function sendCommand(driver: Driver, parts: readonly Buffer[], answer: Answer): void {
  queueCommand(driver, parts, answer, (command) => command.resultsetHeader);
}

/** Sends a command whose answer is packets without end. `take` gets the payload of each, and `fail` any error. */
export function streamCommand(
  driver: Driver,
  parts: readonly Buffer[],
  take: (buffer: Buffer, start: number, end: number) => void,
  fail: (error: Error | null) => void,
): void {
  const onPacket = ({ buffer, start, end }: Packet): unknown => {
    take(buffer, start + PACKET_HEADER, end);
    return onPacket;
  };
  queueCommand(driver, parts, fail, () => onPacket);
}

/** `reader` gives the function to which the driver hands the first packet of the answer. */
function queueCommand(
  driver: Driver,
  parts: readonly Buffer[],
  answer: Answer,
  reader: (command: Command) => unknown,
): void {
  const internals = internalsOf(driver);
  const length = parts.reduce((total, part) => total + part.length, PACKET_HEADER);
  const spare = commandBuffers.get(driver);
  const whole = spare && spare.length >= length ? spare : Buffer.allocUnsafeSlow(length);
  commandBuffers.set(driver, whole);
  const buffer = whole.subarray(0, length);
  let at = PACKET_HEADER;
  for (const part of parts) at += part.copy(buffer, at);
  const command = internals.constructor.createQuery('', answer);
  command.start = (_, link) => {
    link.writePacket({
      buffer,
      length: () => buffer.length,
      writeHeader: (sequence: number) =>
        buffer.writeUInt8(sequence, buffer.writeUIntLE(buffer.length - PACKET_HEADER, 0, 3)),
    });
    return reader(command);
  };
  internals.addCommand(command);
}

/** Runs a statement with the driver's parser replaced, since the driver has no way to hand over a row's bytes. */
export function executeForPackets(statement: Statement, listener: PacketListener): void {
  const execution = statement.execute([]) as Execution;
  let announced = 0;
  let parsed = 0;
  let failure: unknown;
  execution.buildParserFromFields = (fields) => {
    parsed++;
    const take = listener.result(fields);
    return class {
      next(packet: Packet): void {
        take(packet);
      }
    };
  };
  execution.on('fields', (fields: unknown) => {
    if (fields) announced++;
  });
  execution.on('error', (error) => {
    failure = error;
  });
  execution.on('end', () => {
    // A result that went through the driver's own parser would pass for one of no rows.
    const bypassed = parsed < announced || (parsed === 0 && statement.columns.length > 0);
    listener.end(failure ?? (bypassed ? driverChanged('mysql2', 'buildParserFromFields') : undefined));
  });
}

/** Call once the login has succeeded. */
export function checkMethods(driver: Driver): void {
  const internals = internalsOf(driver);
  requireMethods('mysql2', 'connection.stream', internals.stream, ['destroy']);
  requireMethods('mysql2', 'connection', internals, ['addCommand']);
  requireMethods('mysql2', 'Connection', internals.constructor, ['createQuery']);
  const command = internals.constructor.createQuery('', () => {});
  requireMethods('mysql2', 'Query', command, ['start', 'resultsetHeader']);
}

export const SAMPLE_QUERY = "SELECT 'ok'";
/** The row of `SAMPLE_QUERY` after its header: a mark, the map of NULLs, and the text with its length. */
const SAMPLE_ROW = Buffer.from('\0\0\x02ok');

/** Reads the prepared `SAMPLE_QUERY` as any query is read, and rejects unless its bytes arrive. */
export async function checkPackets(statement: Statement): Promise<void> {
  const rows: Buffer[] = [];
  await new Promise<void>((resolve, reject) => {
    executeForPackets(statement, {
      result: () => (packet) => rows.push(packet.buffer?.subarray(packet.start + PACKET_HEADER, packet.end)),
      end: (error) => (error ? reject(error) : resolve()),
    });
  });
  if (rows.length !== 1 || !rows[0]?.equals(SAMPLE_ROW)) throw driverChanged('mysql2', 'Packet');
}

const LOCAL_FILES = 128;

/** The login told the server that this connection may send files. */
export function sendsFiles(driver: Driver): boolean {
  return (((driver.config as { clientFlags?: number }).clientFlags ?? 0) & LOCAL_FILES) !== 0;
}

/** Queues a query as it is, past the `queryFormat` and `namedPlaceholders` of a connection that is not ours. */
export function sendQuery(driver: Driver, query: object, answer: Answer): void {
  const internals = internalsOf(driver);
  internals.addCommand(internals.constructor.createQuery(query, answer, undefined, driver.config));
}
