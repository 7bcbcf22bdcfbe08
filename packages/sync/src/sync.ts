import { SyncFailedError } from './errors';
import type { SyncOptions } from './options';
import type { SyncReport } from './report';
import { planSync, type SyncRun } from './run';

/**
 * Makes the target equal to the source: tables, rows, keys, indexes and sequences. It throws a `SyncRefusedError`
 * before it writes anything, or a `SyncFailedError` once it has done all that it can.
 *
 * @example
 * <!-- example checkOnly: it would copy a whole database -->
 * ```ts
 * import { sync } from '@rowline/sync';
 *
 * const report = await sync({ from: 'mysql://localhost/shop', to: 'postgres://localhost/shop' });
 * console.log(report.leftOut);
 * ```
 */
export async function sync(options: SyncOptions): Promise<SyncReport> {
  const run = await planSync(options);
  try {
    await carryOut(run);
  } finally {
    await run.close();
  }
  const report = run.report();
  if (report.failures.length > 0) throw new SyncFailedError(report);
  return report;
}

/** Takes a run through all its steps. Its report then says what failed. */
export async function carryOut(run: SyncRun): Promise<void> {
  const snapshot = await run.snapshot();
  try {
    await run.create();
    await run.load(snapshot);
    await run.refresh(snapshot);
  } finally {
    await snapshot.close();
  }
  await run.build();
  await run.setSequences();
}
