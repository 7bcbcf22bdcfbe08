import { type NodeContext, warningsOnly } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import type { DatabaseOptions } from '@rowline/sql';
import { checkPlan } from './check';
import { End, retrying } from './ends/end';
import { type CheckSettings, type VerifyHooks, type VerifyOptions, verifyOptions } from './options';
import { type DatabaseChoice, planDatabases } from './plan/databases';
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
  const { onDifference, logger, signal, baseDir, ...options } = { ...given };
  const { from, to, ...settings } = parseOptions('verify', verifyOptions, options);
  const ends = { from: { ...from, baseDir }, to: { ...to, baseDir } };
  return reportOn(given, (context) => checkDatabases(ends, { ...settings, onDifference }, context));
}

export async function reportOn(
  { logger = warningsOnly, signal = new AbortController().signal }: VerifyHooks,
  check: (context: NodeContext) => Promise<readonly TableReport[]>,
): Promise<VerifyReport> {
  const start = performance.now();
  const tables = await check({ log: logger, signal });
  const equal = tables.every(({ status }) => status === 'equal');
  return { equal, tables, elapsedMs: Math.round(performance.now() - start) };
}

export async function checkDatabases(
  {
    from,
    to,
    pollMs,
  }: { readonly from: DatabaseOptions; readonly to: DatabaseOptions; readonly pollMs?: number },
  settings: CheckSettings & DatabaseChoice,
  context: NodeContext,
): Promise<TableReport[]> {
  const opening = [End.open(from, context), End.open(to, context)] as const;
  try {
    const [source, target] = await Promise.all(opening);
    const plan = await retrying(context, () => planDatabases(source, target, settings, context));
    return await checkPlan(plan, { end: target, schema: settings.toSchema, pollMs }, settings, context);
  } finally {
    await Promise.allSettled(opening.map(async (end) => (await end).close()));
  }
}
