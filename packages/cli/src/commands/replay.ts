import { messageOf } from '@rowline/core';
import { type ReplayReport, replay } from '@rowline/runner';
import type { Dag } from '../dag/load';
import { type ExitCode, exitCodeOf } from '../exit-code';
import { codeOf } from '../output/failure';
import { counted, grouped } from '../output/text';
import { type IdentityFlags, type Invocation, identityOf } from './job';

interface ReplayFlags extends IdentityFlags {
  readonly force?: boolean;
}

export async function replayDag(dag: Dag, flags: ReplayFlags, invocation: Invocation): Promise<ExitCode> {
  const { output } = invocation;
  const reports = await replay(dag.nodes, {
    ...identityOf(dag, flags, invocation),
    force: flags.force,
  });
  for (const { error, ...report } of reports) {
    const fields = { event: 'summary', ...report };
    const message = summaryOf(report);
    if (error)
      output.say('error', { ...fields, code: codeOf(error) }, `${message}, then: ${messageOf(error)}`);
    else output.say(report.kept > 0 ? 'warn' : 'info', fields, message);
  }
  return exitCodeOf({
    errors: reports.flatMap(({ error }) => error ?? []),
    wroteNothing: reports.every(({ replayed }) => replayed === 0),
    deadLetters: reports.some(({ kept }) => kept > 0),
  });
}

function summaryOf({ sink, replayed, kept, superseded, held }: ReplayReport): string {
  let text = `${sink}: ${counted(replayed, 'dead letter')} replayed, ${grouped(kept)} kept`;
  if (superseded) text += `, ${grouped(superseded)} dropped because a later version of the row has come`;
  if (held) {
    text += `; ${grouped(held)} of those kept may be older than the row in the table, and only --force lets them change it`;
  }
  return text;
}
