import { type Following, follow } from '@rowline/sync';
import type { Dag } from '../dag/load';
import { EXIT, type ExitCode } from '../exit-code';
import { reportFailure } from '../output/failure';
import { configOf } from './copy';
import { type Invocation, runDag } from './job';
import { syncDatabases, syncOptionsOf } from './sync';
import type { SyncFlags } from './sync-flags';

export async function followDatabase(flags: SyncFlags, invocation: Invocation): Promise<ExitCode> {
  const { output, signal } = invocation;
  const job = await followingOf(flags, invocation);
  if (flags.dryRun) {
    const { problems = [] } = (await job.source.check?.({ log: output.log, signal })) ?? {};
    for (const { message } of problems) output.say('error', { code: 'SOURCE_NOT_READY' }, message);
    const code = await syncDatabases(flags, invocation);
    return problems.length > 0 ? EXIT.badUsage : code;
  }
  const code = await runDag(dagOf(job), flags, invocation);
  return job.finish().then(
    () => code,
    (error: unknown) => {
      reportFailure(output, error);
      return code === EXIT.ok ? EXIT.failed : code;
    },
  );
}

/** The job that these flags run, for `rowline state`. */
export async function followDag(flags: SyncFlags): Promise<Dag> {
  return dagOf(await follow({ from: flags.from, to: flags.to, toSchema: flags.toSchema }));
}

function followingOf(flags: SyncFlags, invocation: Invocation): Promise<Following> {
  const { reload, ignoreCascades } = flags;
  return follow({ ...syncOptionsOf(flags, invocation), reload, ignoreCascades });
}

function dagOf({ source, sink }: Following): Dag {
  const config = configOf([]);
  const nodes = [
    { id: 'source', command: 'cdcsource', config, node: source, outputs: ['sink'] },
    { id: 'sink', command: 'jdbcsink', config, node: sink, outputs: [] },
  ];
  return { nodes, context: {} };
}
