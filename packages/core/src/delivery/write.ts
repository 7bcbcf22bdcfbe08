import type { Batch } from '../contracts/batch';
import type { Applied, SinkTransaction } from '../contracts/sink';
import type { StateWriter } from '../contracts/state';
import { isRowlineError } from '../errors';
import type { BatchQueue, Group, Unit } from './batch-queue';

/** The code by which a sink asks for the batches that follow. */
export const WANTS_MORE = 'WANTS_MORE';
/** How long a stream may take to bring the rows that a sink has asked for. */
const STREAM_PATIENCE_MS = 2000;

export function wantsMore(error: unknown): boolean {
  return isRowlineError(error, 'row') && error.code === WANTS_MORE;
}

/** What the caller does inside a transaction, besides applying its batches. */
export interface TransactionSteps {
  readonly first?: () => Promise<void>;
  readonly afterApply?: (
    batches: readonly Batch[],
    applied: Applied,
    state: StateWriter | undefined,
  ) => Promise<void> | void;
  readonly last?: () => Promise<void>;
  /** If every row is written, the steps neither fail nor change anything that must come before the commit. */
  readonly onlyCount?: boolean;
}

/** Applies a group and commits it, or rolls back and throws. */
export async function transact(
  transaction: SinkTransaction,
  { units, rest, hasMore, canSplit }: Group,
  { first, afterApply, last, onlyCount }: TransactionSteps = {},
): Promise<void> {
  /** What the sink has handed back, and how many batches to gather before it is asked again. */
  let waiting: readonly Batch[] = [];
  let wanted = 0;
  const apply = async (more: readonly Batch[]): Promise<void> => {
    const batches = [...waiting, ...more];
    const continues = batches.at(-1)?.continues ?? false;
    waiting = batches;
    if (batches.length === 0 || (continues && batches.length < wanted)) return;
    try {
      const commitsNext = onlyCount && !rest && batches.every(({ rejects }) => !rejects?.length);
      const applied = await transaction.apply(batches, {
        hasMore: continues || hasMore,
        canSplit,
        commitsNext,
      });
      waiting = [];
      wanted = 0;
      await afterApply?.(batches, applied, transaction.state);
    } catch (error) {
      if (!continues || !wantsMore(error)) throw error;
      wanted = 2 * batches.length;
    }
  };
  try {
    await first?.();
    await apply(units.flat());
    for await (const batches of rest ?? []) await apply(batches);
    await last?.();
    await transaction.commit();
  } catch (error) {
    await transaction.rollback();
    throw error;
  }
}

/**
 * Commits a group. If a row is at fault it commits each half in turn, so that the outcome is that of writing
 * the units one by one. A unit that fails by itself goes to `onBadUnit`.
 */
export async function commitBisecting(
  group: Group,
  commit: (group: Group) => Promise<void>,
  onBadUnit: (unit: Unit, error: unknown) => void,
): Promise<void> {
  const { units } = group;
  try {
    await commit(group);
  } catch (error) {
    if (!isRowlineError(error, 'row')) throw error;
    if (units.length === 1) return onBadUnit(units[0] as Unit, error);
    for (const half of halvesOf(units)) await commitBisecting(half, commit, onBadUnit);
  }
}

/**
 * Commits all that comes through a queue, in order. As with `commitBisecting`, a bad row leaves the units before
 * its own committed. A group for which the sink wants more rows grows to twice its size, and is tried again.
 */
export async function commitAll(
  queue: BatchQueue,
  commit: (group: Group) => Promise<void>,
  { isEndless }: { readonly isEndless: boolean },
): Promise<void> {
  /** Groups that have left the queue, and come before all that is in it. */
  const taken: Group[] = [];
  const next = async (): Promise<Group | undefined> => taken.shift() ?? queue.take();
  const patienceMs = isEndless ? STREAM_PATIENCE_MS : Number.POSITIVE_INFINITY;
  const grown = async ({ units }: Group): Promise<Group> => {
    let unit = units.flat();
    for (const wanted = 2 * unit.length; unit.length < wanted; ) {
      const more = taken.length > 0 || (await queue.hasMoreWithin(patienceMs)) ? await next() : undefined;
      unit = unit.concat(more?.units.flat() ?? []);
      if (!more || more.rest) return { units: [unit], rest: more?.rest, hasMore: false };
    }
    return { units: [unit] };
  };
  for (let group = await next(); group; group = await next()) {
    const { units } = group;
    try {
      await commit({ hasMore: !queue.hasBatchSize && !group.rest, ...group, canSplit: units.length > 1 });
    } catch (error) {
      if (wantsMore(error)) {
        const larger = await grown(group);
        taken.unshift(larger);
      } else if (isRowlineError(error, 'row') && units.length > 1) taken.unshift(...halvesOf(units));
      else throw error;
    }
  }
}

function halvesOf(units: readonly Unit[]): Group[] {
  const middle = units.length >> 1;
  return [{ units: units.slice(0, middle) }, { units: units.slice(middle) }];
}
