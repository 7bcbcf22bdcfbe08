import { messageOf } from '@rowline/core';
import type { DatabaseError } from 'pg';
import type { Fault } from '../../dialect';
import { isNetworkError } from '../../driver';

// 53400 is a configured limit, which no wait will lift. 25006 is a primary that has become a standby.
const TRANSIENT = /^(?:08(?!P01)|53(?!400)|40001|40P01|55P03|57P0[1235]|25006|25P0[34])/;
// 21000 is one key twice in an upsert. 22P03 and 22P04 would mean that the COPY data itself is malformed.
const ROW = /^(?:22(?!P0[34])|23|21000|428C9|44000|54000|P0001)/;
// pg gives these no code.
const CONNECTION_LOST =
  /^Connection terminated|^timeout expired|not queryable|^Client network socket disconnected/;

export function classify(error: unknown): Fault {
  const { severity, code, detail, hint, where, column, routine } = error as Partial<DatabaseError>;
  const text = messageOf(error);
  if (severity === undefined || code === undefined) {
    return {
      kind: isNetworkError(error) || CONNECTION_LOST.test(text) ? 'transient' : 'fatal',
      message: text,
    };
  }
  // To PostgreSQL 13, the binary form of an infinite numeric is malformed data.
  const isInfiniteNumeric = code === '22P03' && routine === 'numeric_recv';
  const cause = isInfiniteNumeric ? 'before PostgreSQL 14, a numeric cannot hold Infinity' : text;
  const message = [cause, detail && `(${detail})`, hint].filter(Boolean).join(' ');
  // PgBouncer reports all of its own troubles as 08P01, with no routine.
  const poolerIsDown =
    code === '08P01' && !routine && !/auth|password|no such|unsupported|not allowed|SSL/i.test(text);
  if (TRANSIENT.test(code) || poolerIsDown) return { kind: 'transient', message, code };
  const refusedByPolicy = code === '42501' && routine === 'ExecWithCheckOptions';
  if (!ROW.test(code) && !refusedByPolicy && !isInfiniteNumeric) return { kind: 'fatal', message, code };
  const [, line, copyColumn] = /^COPY .*?, line (\d+)(?:, column (.*?)(?:: "|$))?/m.exec(where ?? '') ?? [];
  const keyColumn = /^Key \((.*?)\)=/.exec(detail ?? '')?.[1];
  return {
    kind: 'row',
    message,
    code,
    column: column ?? copyColumn ?? keyColumn,
    row: line === undefined ? undefined : Number(line) - 1,
  };
}
