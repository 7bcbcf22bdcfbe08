import { type Dag, loadDag } from '../dag/load';
import { DagError, Findings } from '../dag/problems';
import { copyDag } from './copy';
import type { CopyFlags } from './copy-flags';
import type { SyncFlags } from './sync-flags';

/** The job that `state` or `replay` is about: that of a DAG file, or else the one that the flags describe. */
export async function namedJob(
  file: string | undefined,
  flags: Partial<CopyFlags> & Pick<SyncFlags, 'follow' | 'toSchema'>,
): Promise<Dag> {
  if (file !== undefined) return loadDag(file);
  const { from, to } = flags;
  if (from !== undefined && to !== undefined) {
    if (!flags.follow) return copyDag({ ...flags, from, to });
    return (await import('./follow')).followDag({ from, to, toSchema: flags.toSchema });
  }
  const findings = new Findings();
  findings.error(undefined, 'give a DAG file, or --from, --to and the other flags of the copy');
  throw new DagError(undefined, findings);
}
