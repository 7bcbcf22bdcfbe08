import { messageOf } from '@rowline/core';
import type { Fault } from '../../dialect';
import { isNetworkError } from '../../driver';

export const UNIQUE_VIOLATION = 1;

const TRANSIENT = new Set([
  // Locks, deadlocks and snapshots.
  54, 60, 1466, 1555, 2049, 4020, 4021, 8103, 8176, 8177, 30006,
  // The server is starting, stopping, failing over or full.
  18, 20, 257, 1033, 1034, 1089, 1090, 1109, 1219, 3113, 3114, 3135, 4030, 4031, 16000, 25402, 25408,
  // Space, which an administrator can add.
  1652, 1653, 1654, 1683, 1688, 1691, 1692, 30036,
  // A package that a trigger uses was compiled again.
  4061, 4065, 4068,
]);

/** Lost or refused connections. A restarting server's service is unknown to its listener (518, 519). */
const TRANSIENT_DRIVER = /^NJS-(?:003|123|500|501|503|504|510|511|513|518|519|521|530)$/;

const ROW = new Set([
  // Constraints, check options, row policies and partitions.
  UNIQUE_VIOLATION,
  1400,
  1402,
  1407,
  2290,
  2291,
  2292,
  14300,
  14400,
  14402,
  28115,
  30926,
  32795,
  32796,
  // Values that do not fit or convert.
  1426,
  1438,
  1461,
  1465,
  1476,
  1722,
  1830,
  1839,
  1841,
  1843,
  1847,
  1850,
  1851,
  1852,
  1858,
  1861,
  1867,
  1873,
  1877,
  6502,
  12899,
  22835,
  61800,
  // Malformed XML, JSON and vectors.
  31011,
  40441,
  40473,
  40587,
  51803,
  51804,
  51805,
]);

/** These only say where the next error on the stack happened: in recursive SQL, or at COMMIT. */
const WRAPPERS = new Set([604, 2091]);

/** Errors of single rows in an array write have no `errorNum`, only a message. */
export function oracleNumber(error: unknown): number | undefined {
  const numbers = [...messageOf(error).matchAll(/^ORA-(\d{5})/gm)].map((match) => Number(match[1]));
  return numbers.find((number) => !WRAPPERS.has(number)) ?? numbers[0];
}

/** Oracle hides an object from a role with no right to it. Release 23 names the missing right (41900). */
export function isDenied(error: unknown): boolean {
  return [942, 1031, 41900].includes(oracleNumber(error) ?? 0);
}

function kindOf(error: unknown, number: number | undefined): Fault['kind'] {
  const { code = '', isRecoverable } = (error ?? {}) as { code?: string; isRecoverable?: boolean };
  // When the link breaks while the driver recovers from another error, only the message says so.
  if (isRecoverable || isNetworkError(error) || TRANSIENT_DRIVER.test(code)) return 'transient';
  if (/^NJS-500|^NJS-506.*\n.*(?:ECONNRESET|socket disconnected)/.test(messageOf(error))) return 'transient';
  if (number === undefined) return 'fatal';
  if (TRANSIENT.has(number)) return 'transient';
  const isRaisedByTrigger = number >= 20_000 && number <= 20_999 && !messageOf(error).includes('ORA-00604');
  return ROW.has(number) || isRaisedByTrigger ? 'row' : 'fatal';
}

export function classify(error: unknown): Fault {
  const number = oracleNumber(error);
  const lines = messageOf(error).trim().split('\n');
  const message = lines.filter((line) => !line.startsWith('Help: ')).join('; ');
  const kind = kindOf(error, number);
  // Only the server's own errors have a code: one is taken as a sign that the server is alive.
  const code = number === undefined ? undefined : `ORA-${`${number}`.padStart(5, '0')}`;
  if (kind !== 'row') return { kind, message, code };
  const column = /"[^"]+"\."[^"]+"\."([^"]+)"/.exec(message)?.[1];
  return { kind, message, code, column, row: (error as { row?: number }).row };
}
