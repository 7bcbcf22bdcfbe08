import { messageOf } from '@rowline/core';
import type { Fault } from '../../dialect';
import { isNetworkError } from '../../driver';

export const DUPLICATE_KEY = 1062;
export const NO_SUCH_SAVEPOINT = 1305;
export const READ_ONLY_TRANSACTION = 1792;
const OPTION_PREVENTS_STATEMENT = 1290;

// Numbers, because the driver names MariaDB's errors from MySQL's table.
const TRANSIENT = new Set([
  ...[1020, 1205, 1213, 1412, 1614, 1615, 3101], // conflicts with other transactions, or with DDL
  ...[1021, 1037, 1040, 1041, 1114, 1135, 1203, 1226, 1461, 1637], // out of space, memory or connections
  ...[1047, 1053, 1152, 1154, 1156, 1158, 1159, 1160, 1161, 1184, 1317, 1927, 3169, 4031], // stopped or cut off
  ...[READ_ONLY_TRANSACTION, 1836], // read-only, as during a failover
  ...[1969, 3024], // timed out
]);

const ROW = new Set([
  ...[1048, 1263, 1364, 1423], // NULL, or no default
  ...[1022, DUPLICATE_KEY, 1169, 1586, 1859], // unique keys
  ...[1216, 1217, 1451, 1452, 1761, 1762], // foreign keys
  ...[1264, 1265, 1292, 1300, 1365, 1366, 1367, 1406, 1411, 1416, 1441, 1690, 1977, 3854, 3988], // values
  ...[1118, 1301], // too large
  ...[1369, 1526, 1643, 1644, 3819], // a view's check, no partition, SIGNAL, CHECK
  ...[3140, 3141, 3157, 3643, 3751, 3752, 3903, 3907], // JSON, geometry and functional indexes
]);

/** In MySQL this number is about a tablespace. */
const MARIADB_CHECK = { errno: 4025, sqlState: '23000' };

export interface ServerError extends Error {
  readonly errno?: number;
  readonly code?: string;
  readonly sqlState?: string;
  readonly connectionEnded?: boolean;
  /** The index of the row at fault within its `write`. */
  row?: number;
}

export function connectionLost(): Error {
  return Object.assign(new Error('the connection was lost'), { code: 'PROTOCOL_CONNECTION_LOST' });
}

export function errorNumber(error: unknown): number | undefined {
  const errno = (error as ServerError | undefined)?.errno;
  // Node's own errors have negative numbers.
  return errno !== undefined && errno > 0 ? errno : undefined;
}

export function classify(error: unknown): Fault {
  const errno = errorNumber(error);
  const message = messageOf(error);
  if (errno === undefined) return { kind: isLinkFailure(error) ? 'transient' : 'fatal', message };
  const { sqlState, row } = error as ServerError;
  const code = `${errno}`;
  if (TRANSIENT.has(errno) || (errno === OPTION_PREVENTS_STATEMENT && /read.only/.test(message))) {
    return { kind: 'transient', message, code };
  }
  const failsCheck =
    errno === MARIADB_CHECK.errno && (sqlState ?? MARIADB_CHECK.sqlState) === MARIADB_CHECK.sqlState;
  if (!ROW.has(errno) && !failsCheck && !/^2[23]/.test(sqlState ?? ''))
    return { kind: 'fatal', message, code };
  // 1052, an ambiguous column, has the state of a broken constraint.
  if (errno === 1052) return { kind: 'fatal', message, code };
  // The server counts rows within one statement, which means nothing to a user.
  return {
    kind: 'row',
    message: message.replace(/ at row \d+$/, ''),
    code,
    column: columnIn(message),
    row,
  };
}

function isLinkFailure(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.some(isLinkFailure);
  const { code, connectionEnded, syscall } = (error ?? {}) as ServerError & NodeJS.ErrnoException;
  // The driver gives this code to a refused certificate and to a link that drops during the handshake alike.
  if (code === 'HANDSHAKE_SSL_ERROR') return /ECONNRESET|EPIPE|socket disconnected/.test(messageOf(error));
  // A Unix socket is missing while its server restarts.
  if (code === 'ENOENT') return syscall === 'connect';
  return isNetworkError(error) || code === 'PROTOCOL_CONNECTION_LOST' || connectionEnded === true;
}

function columnIn(message: string): string | undefined {
  const match =
    /^(?:Column|Field) '(.*)' (?:cannot be null|doesn't have)|^.*column (?:'(.*)'|`.*`\.`(.*)`) at row \d+$/s.exec(
      message,
    );
  return match?.[1] ?? match?.[2] ?? match?.[3];
}
