import { messageOf } from '@rowline/core';
import type { Fault } from '../dialect';
import { isNetworkError } from '../driver';

/** A lost connection, and a transaction that was rolled back for a deadlock or a serialization failure. */
const TRANSIENT = /^(?:08|40001)/;
/** Data exceptions, and broken constraints, deferred ones included. */
const ROW = /^(?:22|23|40002)/;

/** Sorts an error by its SQLSTATE, under any of the names that drivers give it. */
export function classifyBySqlState(error: unknown): Fault {
  const message = messageOf(error);
  const { sqlState, sqlstate, state, code: driverCode } = Object(error);
  const code = [sqlState, sqlstate, state, driverCode].find(
    (each) => typeof each === 'string' && /^\d[\dA-Z]{4}$/.test(each),
  );
  if (isNetworkError(error) || TRANSIENT.test(code ?? '')) return { kind: 'transient', message, code };
  return { kind: ROW.test(code ?? '') ? 'row' : 'fatal', message, code };
}
