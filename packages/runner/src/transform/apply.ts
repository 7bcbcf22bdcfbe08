import type { Batch, NodeContext, Transform } from '@rowline/core';
import type { Refusal } from '../dead-letters/letter';
import type { Named } from '../graph/routes';

type Path = readonly Named<Transform>[];

/** Gives what becomes of the batch along a path. Paths that begin alike share that much of the work. */
export function applyTransforms(batch: Batch, context: NodeContext): (path: Path) => Promise<Batch> {
  const known = new Map<string, Promise<Batch>>();
  const along = async (path: Path): Promise<Batch> => {
    const last = path.at(-1);
    if (!last) return batch;
    const key = JSON.stringify(path.map(({ id }) => id));
    const result = known.get(key) ?? along(path.slice(0, -1)).then((input) => apply(last, input, context));
    known.set(key, result);
    return result;
  };
  return along;
}

async function apply({ id, node }: Named<Transform>, input: Batch, context: NodeContext): Promise<Batch> {
  const output = await node.apply(input, context);
  if (!output.rejects?.length) return output;
  const earlier = new Set(input.rejects);
  const rejects = output.rejects.map(
    (reject): Refusal => (earlier.has(reject) ? reject : { ...reject, node: id }),
  );
  return { ...output, rejects };
}
