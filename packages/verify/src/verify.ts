import { setMaxListeners } from 'node:events';
import { type NodeContext, warningsOnly } from '@rowline/core';
import { checkPlans } from './check';
import { retrying, withEnds } from './ends/end';
import { settingsOf, type VerifyHooks, type VerifyOptions, verifyOptions } from './options';
import { planDatabases } from './plan/databases';
import type { TableReport, VerifyReport } from './report';

/**
 * Compares the tables of two databases and, with `repair`, writes what differs. A table that cannot be compared
 * is reported as `failed`; only a fault of the whole run is thrown.
 *
 * @example
 * ```ts
 * import { verify } from '@rowline/verify';
 *
 * const report = await verify({ from: 'mysql://localhost/shop', to: 'postgres://localhost/shop' });
 * for (const table of report.tables) console.log(table.target, table.status, table.differences);
 * ```
 */
export async function verify(given: VerifyOptions): Promise<VerifyReport> {
  const settings = settingsOf(verifyOptions, given);
  const { from, to, baseDir } = settings;
  return reportOn(given, (context) =>
    withEnds({ from: { ...from, baseDir }, to: { ...to, baseDir } }, context, async (source, end) => {
      const plan = await retrying(context, () => planDatabases(source, end, settings, context));
      return checkPlans([plan], settings, context);
    }),
  );
}

export async function reportOn(
  { logger = warningsOnly, signal = new AbortController().signal }: VerifyHooks,
  check: (context: NodeContext) => Promise<readonly TableReport[]>,
): Promise<VerifyReport> {
  const start = performance.now();
  // A signal of its own, since each connection listens to it, and Node warns of more than ten listeners.
  const own = AbortSignal.any([signal]);
  setMaxListeners(0, own);
  const tables = await check({ log: logger, signal: own });
  const equal = tables.every(({ status }) => status === 'equal');
  return { equal, tables, elapsedMs: Math.round(performance.now() - start) };
}
