import {
  type Column,
  isRowlineError,
  messageOf,
  type NodeContext,
  type Problem,
  quoted,
  type SinkInput,
} from '@rowline/core';
import { type LoadedNode, readDag } from '../dag/load';
import { Findings, locate, placeOf } from '../dag/problems';
import { EXIT, type ExitCode } from '../exit-code';
import { counted, hideUrlPasswords, printLines } from '../output/text';
import type { Invocation } from './job';

/** Checks the file, and then every node that it could make against that node's database. */
export async function check(file: string, { output, signal }: Invocation): Promise<ExitCode> {
  const findings = new Findings();
  const { nodes } = await readDag(file, findings);
  const context: NodeContext = { log: output.log, signal };
  let failed = false;

  const inspect = async (
    { id, config }: LoadedNode,
    find: () => Promise<readonly Problem[] | undefined>,
  ): Promise<void> => {
    const problems = await find().catch((error): Problem[] => {
      signal.throwIfAborted();
      failed ||= !isRowlineError(error, 'config');
      const option = isRowlineError(error) ? error.details.option : undefined;
      return [{ severity: 'error', message: messageOf(error), option }];
    });
    for (const { severity, message, option } of problems ?? []) {
      findings.add({
        severity,
        line: locate(config, option).line,
        message: `node ${quoted(id)}: ${message}`,
      });
    }
  };

  // One node at a time, so that forty tables do not take eighty connections.
  const inputs: Input[] = [];
  const followed = new Set<string>();
  /** Notes what each node downstream gets. Past a transform that cannot say, the columns are unknown. */
  const follow = async (from: LoadedNode, input: SinkInput): Promise<void> => {
    for (const next of nodes.filter(({ id }) => from.outputs?.includes(id))) {
      const { id, node } = next;
      const step = JSON.stringify([id, input]);
      // The file may have a cycle, which has been reported.
      if (followed.has(step)) continue;
      followed.add(step);
      inputs.push({ ...input, to: id });
      if (node.role !== 'transform') continue;
      let columns: readonly Column[] | undefined;
      await inspect(next, async () => {
        columns = input.columns && node.columnsAfter?.(input.columns);
        return [];
      });
      await follow(next, { ...input, columns });
    }
  };
  for (const loaded of nodes) {
    const { node } = loaded;
    if (node.role !== 'source') continue;
    let columns: readonly Column[] | undefined;
    await inspect(loaded, async () => {
      const result = await node.check?.(context);
      columns = result?.columns;
      return result?.problems;
    });
    await follow(loaded, { columns, streaming: !node.bounded });
  }
  for (const loaded of nodes) {
    const { id, node } = loaded;
    if (node.role !== 'sink') continue;
    const own = inputs.filter(({ to }) => to === id);
    for (const input of own.length > 0 ? own : [{ streaming: false }]) {
      await inspect(loaded, async () => node.check?.(context, input));
    }
  }

  const { all, errors } = findings;
  const lines = all.map(({ severity, line, message }) => `${placeOf(file, line)}${severity}: ${message}`);
  const verdict =
    all.length === 0
      ? 'no problems found'
      : `${counted(errors, 'error')}, ${counted(all.length - errors, 'warning')}`;
  await printLines([...lines, `${file}: ${verdict}`].map(hideUrlPasswords));
  if (failed) return EXIT.failed;
  return errors > 0 ? EXIT.badUsage : EXIT.ok;
}

interface Input extends SinkInput {
  readonly to: string;
}
