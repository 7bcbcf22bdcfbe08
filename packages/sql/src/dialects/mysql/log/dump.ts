import { randomInt } from 'node:crypto';
import { messageOf, RowlineError } from '@rowline/core';
import { logLost } from '../../../log/errors';
import { Inbox } from '../../../log/inbox';
import type { MysqlConnection } from '../connection/connection';
import { streamCommand } from '../connection/internals';
import { errorNumber } from '../errors';
import type { Span } from './decoder';
import { BinlogEvent, EVENT } from './event';

const DUMP_COMMAND = 0x12;
const FIRST_POSITION = 4;
const CANNOT_READ_LOG = 1236;
const HEARTBEAT_NANOS = 1_000_000_000;

// Each server reads the variables that it knows. 4 says that MariaDB's own events are understood.
const SETUP = `SET @master_binlog_checksum = @@global.binlog_checksum,
  @source_binlog_checksum = @@global.binlog_checksum,
  @master_heartbeat_period = ${HEARTBEAT_NANOS}, @source_heartbeat_period = ${HEARTBEAT_NANOS},
  @mariadb_slave_capability = 4`;

export interface Dump {
  readonly inbox: Inbox<Span>;
  readonly hasChecksums: boolean;
}

/** Has the server send its log over this connection, until the connection is destroyed. */
export async function startDump(connection: MysqlConnection, file: string, position: number): Promise<Dump> {
  await connection.run(SETUP);
  const checksum = (await connection.query('SELECT @master_binlog_checksum')).rows[0]?.[0];
  const request = Buffer.alloc(11);
  request[0] = DUMP_COMMAND;
  request.writeUInt32LE(position, 1);
  // A server drops a reader when another comes with the same id. Replicas are given small ones.
  request.writeUInt32LE(randomInt(2 ** 31, 2 ** 32), 7);
  const inbox = new Inbox<Span>(connection.driver);
  const take = (buffer: Buffer, start: number, end: number): void => {
    if (buffer[start] === 0) inbox.add({ buffer, start: start + 1, end }, end - start);
    else
      inbox.fail(
        new RowlineError('transient', 'DATABASE_UNAVAILABLE', 'the source has ended the stream of its log'),
      );
  };
  connection
    .watch((_, fail) =>
      streamCommand(connection.driver, [request, Buffer.from(file)], take, (error) => fail(error as Error)),
    )
    .catch((error: unknown) => {
      const isLost = errorNumber(error) === CANNOT_READ_LOG;
      inbox.fail(
        isLost
          ? logLost(
              `the server cannot send its log from ${file}:${position}, which may have been purged (${messageOf(error)})`,
            )
          : error,
      );
    });
  return { inbox, hasChecksums: checksum !== 'NONE' };
}

/** Reads the event that begins a file. The connection is of no further use. */
export async function originOf(connection: MysqlConnection, file: string): Promise<string> {
  const { inbox } = await startDump(connection, file, FIRST_POSITION);
  for (;;) {
    for (const { buffer, start, end } of await inbox.take()) {
      const event = new BinlogEvent(buffer, start, end, false);
      if (event.type === EVENT.format) return event.origin;
    }
  }
}
