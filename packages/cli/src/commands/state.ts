import { quoted } from '@rowline/core';
import { type CheckpointReport, keepState, resetState, setState, showState } from '@rowline/runner';
import type { Dag } from '../dag/load';
import { EXIT, type ExitCode } from '../exit-code';
import { aligned, counted, printLines } from '../output/text';
import { type IdentityFlags, type Invocation, identityOf } from './job';

export interface StateFlags extends IdentityFlags {
  readonly source?: string;
  readonly sink?: string;
  readonly json?: boolean;
}

export type StateAction = { name: 'show' | 'reset' | 'keep' } | { name: 'set'; value: string };

const ACTIONS = { show: showState, reset: resetState, keep: keepState };
const OUTCOMES = { show: 'found', reset: 'deleted', keep: 'kept', set: 'set' };

export async function state(
  action: StateAction,
  dag: Dag,
  flags: StateFlags,
  invocation: Invocation,
): Promise<ExitCode> {
  const options = { ...identityOf(dag, flags, invocation), source: flags.source, sink: flags.sink };
  const checkpoints = await (action.name === 'set'
    ? setState(dag.nodes, action.value, options)
    : ACTIONS[action.name](dag.nodes, options));
  const outcome = `${counted(checkpoints.length, 'checkpoint')} ${OUTCOMES[action.name]}`;
  await printLines(
    flags.json
      ? checkpoints.map((each) => JSON.stringify(each))
      : [...table(checkpoints), ...checkpoints.flatMap(remarks), outcome],
  );
  return EXIT.ok;
}

function remarks({ job, sink, lag, removed = [] }: CheckpointReport): string[] {
  const lines = removed.map((thing) => `removed ${thing} from the source`);
  if (!lag) return lines;
  const size = (bytes: number): string => `${bytes.toLocaleString('en')} bytes`;
  const retained =
    lag.retainedBytes === undefined ? '' : `, and the source keeps ${size(lag.retainedBytes)} of log for it`;
  return [
    `${quoted(job)} to ${quoted(sink)} is behind by ${lag.seconds.toFixed(1)} s and ${size(lag.bytes)}${retained}`,
  ];
}

function table(checkpoints: readonly CheckpointReport[]): string[] {
  if (checkpoints.length === 0) return [];
  return aligned([
    ['JOB', 'SOURCE', 'PART', 'SINK', 'POSITION', 'SAVED', 'STORED IN'],
    ...checkpoints.map(({ job, source, part, sink, position, savedAt, storedIn }) => [
      job,
      source,
      part || '-',
      sink,
      position,
      savedAt,
      storedIn,
    ]),
  ]);
}
