import { messageOf } from '@rowline/core';
import type { Counts, FlowReport, JobReport } from '@rowline/runner';
import { type ExitCode, exitCodeOf } from '../exit-code';
import { codeOf, traceIfUnexpected } from './failure';
import type { Output } from './log';
import { counted, duration, grouped } from './text';

/** Says a line for each source and sink that rows went between, and gives the job's exit code. */
export function reportSummary(output: Output, report: JobReport, once = false): ExitCode {
  const { flows: all, ...total } = report;
  // A reader that has left, as `head` does, has all that it wanted.
  const flows = all.filter(({ error }) => codeOf(error) !== 'PIPE_CLOSED');
  const errors = flows.flatMap(({ error }) => error ?? []);
  const unfinished = (flow: FlowReport): boolean => flow.interrupted && (once || !flow.streaming);
  const told = new Set<Error>();
  for (const { error, ...flow } of flows) {
    const name = `${flow.source} -> ${flow.sink}${flow.target === flow.sink ? '' : ` (${flow.target})`}`;
    const fields = { event: 'summary', ...flow, code: error && codeOf(error) };
    if (error && told.has(error)) {
      output.say('error', fields, `${name} failed for the same cause, with ${committed(flow)}`);
    } else if (error) {
      told.add(error);
      output.say('error', fields, `${name} failed with ${committed(flow)}: ${messageOf(error)}`);
      traceIfUnexpected(output, error);
    } else if (unfinished(flow)) {
      output.say(
        errors.length > 0 ? 'warn' : 'error',
        fields,
        `${name} was interrupted, with ${committed(flow)}`,
      );
    } else {
      const position = flow.position === undefined ? '' : `, at ${flow.position}`;
      output.say(
        flow.rejected > 0 ? 'warn' : 'info',
        fields,
        `${name}: ${tally(flow)}${lettersOf(flow)}${position}`,
      );
    }
  }
  if (flows.length > 1) output.say('info', { event: 'total', ...total }, `total: ${tally(total)}`);
  return exitCodeOf({
    errors,
    wroteNothing: total.read === 0,
    interrupted: flows.some(unfinished),
    // A stream that is stopped has not finished, and its supervisor expects 0.
    deadLetters: flows.some((flow) => flow.rejected > 0 && (once || !flow.streaming)),
  });
}

function tally({ read, written, skipped, rejected, elapsedMs }: Counts & { elapsedMs: number }): string {
  const rate = elapsedMs >= 1000 ? ` (${grouped((read * 1000) / elapsedMs)} rows/s)` : '';
  return [
    `${counted(written, 'row')} written in ${duration(elapsedMs)}${rate}`,
    skipped > 0 && `${grouped(skipped)} skipped`,
    rejected > 0 && `${grouped(rejected)} rejected`,
  ]
    .filter(Boolean)
    .join(', ');
}

function committed(flow: FlowReport): string {
  const rejected = flow.rejected > 0 ? ` and ${grouped(flow.rejected)} rejected${lettersOf(flow)}` : '';
  return `${counted(flow.written, 'row')} committed${rejected}`;
}

function lettersOf({ deadLetters }: FlowReport): string {
  return deadLetters ? ` (dead letters in ${deadLetters})` : '';
}
