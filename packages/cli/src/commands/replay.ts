import { messageOf } from '@rowline/core';
import { replay } from '@rowline/runner';
import type { Dag } from '../dag/load';
import { type ExitCode, exitCodeOf } from '../exit-code';
import { codeOf } from '../output/failure';
import { counted, grouped } from '../output/text';
import { type IdentityFlags, type Invocation, identityOf } from './job';

export async function replayDag(dag: Dag, flags: IdentityFlags, invocation: Invocation): Promise<ExitCode> {
  const { output } = invocation;
  const reports = await replay(dag.nodes, identityOf(dag, flags, invocation));
  for (const { error, ...report } of reports) {
    const fields = { event: 'summary', ...report };
    const message = `${report.sink}: ${counted(report.replayed, 'dead letter')} replayed, ${grouped(report.kept)} kept`;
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
