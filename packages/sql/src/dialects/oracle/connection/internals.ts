// Every use of a part of `oracledb` that is not public. Any release may change them, so each is checked.
import type { Socket } from 'node:net';
import { RowlineError } from '@rowline/core';
import type oracledb from 'oracledb';
import { requireMethods } from '../../../driver';

interface Internals {
  readonly _impl?: { readonly nscon?: { readonly ntAdapter?: { readonly stream?: Socket | null } | null } };
}

/** The driver has no public way to drop a link or to see its traffic. A closed link has no socket. */
export function socketOf(client: oracledb.Connection): Socket | undefined {
  return (client as Internals)._impl?.nscon?.ntAdapter?.stream ?? undefined;
}

/** In thick mode the socket belongs to Oracle's libraries, and a call on a dead link could never be ended. */
export function checkThinMode(driver: typeof oracledb): void {
  if (driver.thin) return;
  const message =
    'oracledb is in thick mode, and Rowline needs its thin mode; run it in a process that does not call initOracleClient';
  throw new RowlineError('config', 'DRIVER_UNSUPPORTED', message);
}

export function checkSocket(client: oracledb.Connection): void {
  requireMethods('oracledb', '_impl.nscon.ntAdapter.stream', socketOf(client), ['destroy']);
}
