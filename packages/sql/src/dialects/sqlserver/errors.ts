import { messageOf } from '@rowline/core';
import type { Fault } from '../../dialect';
import { isNetworkError } from '../../driver';

export interface ServerMessage {
  readonly number: number;
  /** The severity. From 20 up, the server ends the session. */
  readonly class: number;
  readonly message: string;
}

/** The errors that a server sent in answer to one request. The first is the cause. */
export class ServerError extends Error {
  readonly messages: readonly ServerMessage[];

  constructor(messages: readonly ServerMessage[]) {
    super([...new Set(messages.map(({ message }) => message))].slice(0, 3).join(' '));
    this.messages = messages;
  }

  has(...numbers: number[]): boolean {
    return this.messages.some(({ number }) => numbers.includes(number));
  }
}

export const LOCK_TIMEOUT = 1222;
export const DEADLOCK = 1205;
export const CANNOT_OPEN_DATABASE = 4060;
/** Babelfish's number for every PostgreSQL error that it has no SQL Server number for. */
const BABELFISH_UNMAPPED = 33_557_097;
/** What THROW and RAISERROR raise, as in a trigger that refuses a row. */
const FIRST_USER_NUMBER = 50_000;

const TRANSIENT = new Set(
  [
    // Locks, snapshots, and conflicts on memory-optimised tables.
    [601, 1204, DEADLOCK, LOCK_TIMEOUT, 3960, 3961, 41301, 41302, 41305, 41325, 41839],
    // Out of memory, or the log is full until its next backup.
    [701, 8645, 8651, 9002],
    // Starting, stopping, recovering or failing over.
    [596, 921, 922, 927, 952, 976, 978, 983, 3906, 6005, 6006, 17142, 17809, 18401],
    // Lost links, and the reconfigurations and limits of Azure SQL.
    [64, 233, 4221, 10053, 10054, 10928, 10929, 40020, 40143, 40166, 40197, 40501, 40540, 40613],
    [42108, 42109, 49918, 49919, 49920],
  ].flat(),
);

const BAD_ROW = new Set(
  [
    // Constraints, a view's CHECK OPTION, and a trigger that rolled back.
    [515, 547, 550, 2601, 2627, 3609],
    // Too long for the column, the row or an index.
    [511, 1946, 2628, 8152],
    // Conversions and overflows, also in computed columns.
    [
      220, 232, 235, 236, 237, 241, 242, 244, 245, 248, 294, 295, 296, 298, 517, 537, 3623, 8114, 8115, 8134,
      8169,
    ],
    [9813],
    // Bytes that are no value of a CLR type, and text that is not JSON.
    [6522, 13609],
  ].flat(),
);

const BABELFISH_TRANSIENT =
  /^(?:could not serialize|canceling statement due to|terminating connection|the database system is)/;
const BABELFISH_BAD_ROW =
  /invalid input syntax|out of range|overflow|invalid byte sequence|invalid XML|value too long/i;
const LOST_LINK = new Set(['ESOCKET', 'ETIMEOUT', 'ECLOSE', 'EINSTLOOKUP']);
const TLS_REFUSAL = /CERT|^ERR_(?:TLS|SSL|OSSL)_|^UNABLE_TO_|^INVALID_(?:CA|PURPOSE)$/;

export function classify(error: unknown): Fault {
  const message = messageOf(error);
  if (error instanceof ServerError) {
    const [cause] = error.messages as [ServerMessage];
    return {
      kind: error.messages.some(isTransient) ? 'transient' : isBadRow(cause) ? 'row' : 'fatal',
      message,
      code: String(cause.number),
      column: /\bcolumn (['"])(.+?)\1(?:[,. ]|$)/.exec(cause.message)?.[2],
    };
  }
  const codes = causes(error).map(({ code }) => String(code));
  if (codes.some((code) => TLS_REFUSAL.test(code))) {
    return {
      kind: 'fatal',
      message: `${message}; see trustStore, hostNameInCertificate and trustServerCertificate in jdbcUrl`,
    };
  }
  const isLost = codes.some((code) => LOST_LINK.has(code)) || isNetworkError(error);
  return { kind: isLost ? 'transient' : 'fatal', message };
}

function isTransient({ number, class: severity, message }: ServerMessage): boolean {
  if (number === BABELFISH_UNMAPPED) return BABELFISH_TRANSIENT.test(message);
  return TRANSIENT.has(number) || (severity >= 20 && number < FIRST_USER_NUMBER);
}

function isBadRow({ number, message }: ServerMessage): boolean {
  if (number === BABELFISH_UNMAPPED) return BABELFISH_BAD_ROW.test(message);
  const isBadXml = (number >= 9400 && number <= 9465) || (number >= 6900 && number <= 6999);
  return BAD_ROW.has(number) || isBadXml || number >= FIRST_USER_NUMBER;
}

interface DriverError {
  readonly code?: unknown;
  readonly cause?: DriverError;
  readonly originalError?: DriverError;
}

/** mssql wraps the errors of tedious, which wraps those of the socket. */
function causes(error: unknown): DriverError[] {
  const chain: DriverError[] = [];
  for (let next = error as DriverError | undefined; next; next = next.originalError ?? next.cause)
    chain.push(next);
  return chain;
}
