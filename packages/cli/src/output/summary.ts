import { messageOf } from '@rowline/core';
import type { Counts, FlowReport, JobReport } from '@rowline/runner';
import { codeOf, traceIfUnexpected } from './failure';
import type { Output } from './log';
import { counted, duration, grouped } from './text';

/** One line for each source and sink that rows went between, and a total if there are several. */
export function reportSummary(output: Output, { flows, ...total }: JobReport): void {
  for (const { error, ...flow } of flows) {
    const name = `${flow.source} -> ${flow.sink} (${flow.target})`;
    const fields = { event: 'summary', ...flow };
    if (error) {
      const message = `${name} failed, with ${committed(flow)}: ${messageOf(error)}`;
      output.say('error', { ...fields, code: codeOf(error) }, message);
      traceIfUnexpected(output, error);
    } else if (flow.status === 'interrupted') {
      output.say('error', fields, `${name} was interrupted, with ${committed(flow)}`);
    } else {
      const position = flow.position === undefined ? '' : `, at ${flow.position}`;
      const message = `${name}: ${tally(flow)}${position}${lettersOf(flow)}`;
      output.say(flow.rejected > 0 ? 'warn' : 'info', fields, message);
    }
  }
  if (flows.length > 1) output.say('info', { event: 'total', ...total }, `total: ${tally(total)}`);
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
