import { messageOf, RowlineError } from '@rowline/core';
import { carryOut, planSync, type SyncOptions, SyncRefusedError, type SyncRun } from '@rowline/sync';
import { EXIT, type ExitCode } from '../exit-code';
import { codeOf, traceIfUnexpected } from '../output/failure';
import { SyncMeter } from '../output/sync-progress';
import { leftOutLines, reportSync } from '../output/sync-summary';
import { printLines } from '../output/text';
import { isDatabase } from './copy-flags';
import type { Invocation } from './job';
import type { SyncFlags } from './sync-flags';

export async function syncDatabases(flags: SyncFlags, invocation: Invocation): Promise<ExitCode> {
  if (!isDatabase(flags.to)) return (await import('./sync-to-files')).syncToFiles(flags, invocation);
  if (flags.toFormat) throw new RowlineError('config', 'BAD_OPTIONS', '--to-format goes with a folder');
  const { output } = invocation;
  let run: SyncRun;
  try {
    run = await planSync(syncOptionsOf(flags, invocation));
  } catch (error) {
    if (!(error instanceof SyncRefusedError)) throw error;
    for (const problem of error.problems) output.say('error', { code: error.code }, problem);
    return EXIT.badUsage;
  }
  try {
    return await (flags.dryRun ? printPlan(run) : carryOutShowing(run, invocation));
  } finally {
    await run.close();
  }
}

export function syncOptionsOf(flags: SyncFlags, { output, signal }: Invocation): SyncOptions {
  const { from, to, tables, exclude, toSchema, overwrite, fireTriggers, parallel, timeZone, zeroDates } =
    flags;
  const types = { types: flags.type, columnTypes: flags.columnType, timeZone, zeroDates };
  return {
    from,
    to,
    tables,
    exclude,
    toSchema,
    overwrite,
    fireTriggers,
    parallel,
    ...types,
    deletedColumn: flags.deletedColumn,
    logger: output.log,
    signal,
  };
}

async function printPlan({ plan }: SyncRun): Promise<ExitCode> {
  const remarks = [...plan.notes, ...leftOutLines(plan.leftOut)];
  await printLines([...plan.script(), ...remarks.map((remark) => remark.replace(/^/gm, '-- '))]);
  return EXIT.ok;
}

async function carryOutShowing(run: SyncRun, { output, signal }: Invocation): Promise<ExitCode> {
  for (const note of run.plan.notes) output.say('info', { event: 'note' }, note);
  const meter = new SyncMeter();
  const stopShowing = output.show?.(() => meter.lines(run.report()));
  try {
    await carryOut(run).finally(stopShowing);
  } catch (error) {
    const cause = signal.aborted ? 'stopped' : messageOf(error);
    output.say(
      'error',
      { code: signal.aborted ? 'STOPPED' : codeOf(error) },
      `${cause}; the next run does what is left`,
    );
    if (!signal.aborted) traceIfUnexpected(output, error);
    return EXIT.failed;
  }
  return reportSync(output, run.report());
}
