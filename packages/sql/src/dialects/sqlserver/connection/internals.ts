// Every use of a part of `mssql` or `tedious` that is not public. Any release may change them, so each is checked.
import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { ConnectionPool } from 'mssql';
import type { Connection as Link } from 'tedious';
import { driverChanged, requireMethods } from '../../../driver';

const BULK_LOAD_PACKET = 0x07;

/** The pool's public way logs in twice, and later replaces a lost link unseen, in mid-transaction too. */
export async function openLink(pool: ConnectionPool): Promise<Link> {
  requireMethods('mssql', 'ConnectionPool', pool, ['_poolCreate']);
  const link = await (pool as unknown as { _poolCreate(): Promise<Link> })._poolCreate();
  try {
    requireMethods('tedious', 'Connection', link, ['createTokenStreamParser', 'makeRequest', 'newBulkLoad']);
    requireMethods('tedious', 'Connection.socket', link.socket, ['destroy']);
    if (link.closed !== false) throw driverChanged('tedious', 'Connection.closed');
    if (!('databaseCollation' in link)) throw driverChanged('tedious', 'Connection.databaseCollation');
  } catch (error) {
    link.close();
    throw error;
  }
  dropRepliesAfterClose(link);
  return link;
}

/** If a link closes with the end of a reply still to be parsed, tedious 19 throws outside any call. */
function dropRepliesAfterClose(link: Link): void {
  const create = link.createTokenStreamParser.bind(link);
  link.createTokenStreamParser = (message, handler) => {
    const reply = create(message, handler);
    const emit = reply.emit.bind(reply);
    reply.emit = (event, ...values) => !link.closed && emit(event, ...values);
    return reply;
  };
}

/** All that a request asks of its pool, with this one link to lend. */
export function lenderOf(link: Link): ConnectionPool {
  const config = { stream: true, arrayRowMode: true };
  const acquire = (_: unknown, lend: (error: null, link: Link, config: object) => void): void =>
    lend(null, link, config);
  return { config, connected: true, acquire, release: () => {} } as unknown as ConnectionPool;
}

/** Gives each row of the running request to `take`, before the program's `mssql.valueHandler` changes it. */
export function watchRawRows(link: Link, take: (cells: unknown[]) => void): void {
  const request = link.request as EventEmitter | undefined;
  request?.prependListener('row', (cells: { value: unknown }[]) => take(cells.map(({ value }) => value)));
}

/** Sends the token stream that an INSERT BULK statement waits for. */
export function sendBulkTokens(
  link: Link,
  tokens: readonly Buffer[],
  finish: (error: unknown, rows: number) => void,
): void {
  const load = link.newBulkLoad('', (error, count) => finish(error, count ?? 0));
  link.makeRequest(load, BULK_LOAD_PACKET, tokens);
}

/** The five bytes that stand for the database's collation in a column's metadata. */
export function collationOf(link: Link): Buffer {
  return link.databaseCollation?.toBuffer() ?? Buffer.alloc(5);
}

export const socketOf = (link: Link): Socket | undefined => link.socket;

export const isClosed = (link: Link): boolean => link.closed;

/** The part of a time below its milliseconds, in units of 100 ns. The types that have none lack the field. */
export function ticksPastMillisecond(date: Date): number {
  // Despite its name, the field counts seconds.
  return Math.round(((date as { nanosecondsDelta?: number }).nanosecondsDelta ?? 0) * 1e7);
}

/** Babelfish keeps six digits of a second. */
export const SAMPLE_TIME = "CAST('2000-01-01T00:00:00.123456' AS datetime2(6))";

/** Takes `SAMPLE_TIME` as it was read. */
export function checkSampleTime(text: string | null | undefined): void {
  if (!text) throw driverChanged('mssql', 'the streaming of rows');
  if (!text.includes('.123456')) throw driverChanged('tedious', 'nanosecondsDelta');
}
