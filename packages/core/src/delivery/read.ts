import { type Batch, rowChanges } from '../contracts/batch';
import type { NodeContext } from '../contracts/context';
import { DEFAULT_BATCH_ROWS, type RowSet } from '../contracts/rows';
import type { ReadRequest, Source, SourcePart } from '../contracts/source';
import { currentDownstream } from './downstream';
import { type RetryOptions, RetryPolicy } from './retry-policy';

/**
 * Reads a part through outages, going on each time from the position of the last batch that it yielded. If that
 * batch had no position, or was in the middle of a transaction, there is nowhere to go on from, and it throws.
 */
export async function* readResuming(
  part: Pick<SourcePart, 'read'>,
  context: NodeContext,
  request: ReadRequest,
  retry: RetryPolicy,
): AsyncGenerator<Batch, void> {
  const onStatus: ReadRequest['onStatus'] = (status) => {
    if (status !== 'reading') retry.progressed();
    request.onStatus?.(status);
  };
  let { position } = request;
  let canResume = true;
  for (;;) {
    try {
      for await (const batch of part.read(context, { ...request, position, onStatus })) {
        position = batch.position;
        canResume = position !== undefined && !batch.continues;
        if (canResume) retry.progressed();
        yield batch;
      }
      return;
    } catch (error) {
      context.signal.throwIfAborted();
      if (!canResume) throw error;
      await retry.waitAfter(error);
    }
  }
}

/** The rows of a source in order, for a program that iterates it without a runner. */
export async function* readRowSets(
  source: Source,
  given: NodeContext,
  limits?: RetryOptions,
): AsyncGenerator<RowSet, void> {
  const downstream = currentDownstream();
  const context = downstream
    ? { ...given, signal: AbortSignal.any([given.signal, downstream.signal]) }
    : given;
  const retry = new RetryPolicy(context, limits);
  const plan = await source.plan(context, { ordered: true });
  try {
    for (const part of plan.parts) {
      for await (const batch of readResuming(part, context, { batchRows: DEFAULT_BATCH_ROWS }, retry)) {
        for (const { rows } of rowChanges(batch)) yield rows;
      }
    }
  } finally {
    await plan.close?.();
  }
}
