import { COMMANDS } from '../dag/commands';
import { type Entry, Scalar } from '../dag/entry';
import type { Dag, LoadedNode } from '../dag/load';
import { createNode } from '../dag/node';
import { DagError, Findings } from '../dag/problems';
import { type CopyFlags, type End, type Setting, SHORTHANDS } from './copy-flags';

const STANDARD_STREAM = '-';
const REQUIRED = new Set(['query', 'tableName']);
const CHOSEN_BY: Record<End, string> = {
  jdbcsource: '--from URL',
  jdbcsink: '--to URL',
  stdin: '--from -',
  stdout: '--to -',
};

/** The DAG of two nodes that the flags describe. */
export async function copyDag(flags: CopyFlags): Promise<Dag> {
  const findings = new Findings();
  const { from, to, sourceOption = [], sinkOption = [] } = flags;
  const source = from === STANDARD_STREAM ? 'stdin' : 'jdbcsource';
  const sink = to === STANDARD_STREAM ? 'stdout' : 'jdbcsink';
  const settings: Record<End, Setting[]> = {
    jdbcsource: [['jdbcUrl', from]],
    jdbcsink: [
      ['jdbcUrl', to],
      ['writeMode', flags.upsert === undefined ? 'INSERT' : 'UPSERT'],
    ],
    stdin: [],
    stdout: [],
  };
  for (const { flag, option, ends } of SHORTHANDS) {
    const value = flags[flag.attributeName()];
    const end = ends.find((each) => each === source || each === sink);
    if (value === undefined) {
      if (end && REQUIRED.has(option)) findings.error(undefined, `${CHOSEN_BY[end]} needs ${flag.long}`);
    } else if (end) {
      settings[end].push([option, String(value)]);
    } else {
      findings.error(undefined, `${flag.long} goes with ${ends.map((each) => CHOSEN_BY[each]).join(' or ')}`);
    }
  }
  if (findings.errors > 0) throw new DagError(undefined, findings);

  const load = async (
    id: string,
    command: End,
    extra: readonly Setting[],
    outputs: string[],
  ): Promise<LoadedNode[]> => {
    const config = configOf([...settings[command], ...extra]);
    const surroundings = { baseDir: process.cwd(), credentials: new Map(), findings };
    const node = await createNode(await COMMANDS[command](), config, id, surroundings);
    return node ? [{ id, outputs, command, config, node }] : [];
  };
  const nodes = [
    ...(await load('source', source, sourceOption, ['sink'])),
    ...(await load('sink', sink, sinkOption, [])),
  ];
  if (findings.errors > 0) throw new DagError(undefined, findings);
  return { nodes, context: {} };
}

function configOf(settings: readonly Setting[]): Entry {
  const fields = settings.map(([name, text]) => [name, { line: 0, value: new Scalar(text, text) }] as const);
  return { line: 0, value: new Map(fields) };
}
