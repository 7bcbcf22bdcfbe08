import { RowlineError } from '@rowline/core';
import { type Progress, type VerifyReport, verify, verifyFlows } from '@rowline/verify';
import { loadDag } from '../dag/load';
import { EXIT, type ExitCode } from '../exit-code';
import { printLines } from '../output/text';
import { progressLine, verifyLines } from '../output/verify-report';
import type { Invocation } from './job';
import type { VerifyFlags } from './verify-flags';
import { flowsOf } from './verify-flows';

export async function verifyCommand(
  file: string | undefined,
  flags: VerifyFlags,
  invocation: Invocation,
): Promise<ExitCode> {
  const { output, signal } = invocation;
  const start = performance.now();
  let progress: Progress | undefined;
  const onProgress = (latest: Progress): void => {
    progress = latest;
  };
  const stopShowing = output.show?.(() =>
    progress ? [progressLine(progress, performance.now() - start)] : [],
  );
  const report = await compare(file, flags, invocation, onProgress)
    .finally(stopShowing)
    .catch((error) => {
      if (!signal.aborted) throw error;
      throw new RowlineError('fatal', 'INTERRUPTED', 'stopped before the comparison was finished');
    });
  await printLines(flags.json ? [asJson(report)] : verifyLines(report, flags.dryRun ?? false));
  const failed = report.tables.filter(({ error }) => error);
  for (const { target, error } of failed) {
    output.say('error', { code: error?.code, table: target }, `${target}: ${error?.message}`);
  }
  if (failed.length > 0) return EXIT.failed;
  return report.equal ? EXIT.ok : EXIT.different;
}

async function compare(
  file: string | undefined,
  flags: VerifyFlags,
  { output, signal }: Invocation,
  onProgress: (progress: Progress) => void,
): Promise<VerifyReport> {
  const { from, to, tables, exclude, toSchema, timeZone, zeroDates } = flags;
  const { ignoreColumns, settle, method, dryRun, show } = flags;
  const settleMs = settle === undefined ? undefined : Math.round(settle * 1000);
  const repair = flags.repair || dryRun;
  const options = {
    ignoreColumns,
    settleMs,
    method,
    repair,
    dryRun,
    show,
    onProgress,
    logger: output.log,
    signal,
  };
  if (file !== undefined) {
    const given = [tables, exclude, toSchema, timeZone, zeroDates].some((flag) => flag !== undefined);
    // The variables may be set for other commands.
    if (given || from !== process.env.ROWLINE_FROM || to !== process.env.ROWLINE_TO) {
      throw badUsage('a DAG file says what to compare, so it goes with no flag for two databases');
    }
    return verifyFlows(flowsOf(await loadDag(file), output), options);
  }
  if (!from || !to) throw badUsage('verify needs --from and --to, or a DAG file');
  return verify({ ...options, from, to, tables, exclude, toSchema, timeZone, zeroDates });
}

function badUsage(message: string): RowlineError {
  return new RowlineError('config', 'BAD_OPTIONS', message);
}

/** JSON leaves some control characters as they are, and printing would replace those. */
function asJson(report: VerifyReport): string {
  return JSON.stringify(report).replace(
    /\p{Cc}/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
