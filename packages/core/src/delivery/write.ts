import type { Batch } from '../contracts/batch';
import type { Applied, SinkTransaction } from '../contracts/sink';
import type { StateWriter } from '../contracts/state';
import { isRowlineError } from '../errors';
import type { Group, Unit } from './batch-queue';

/** What the caller does inside a transaction, besides applying its batches. */
export interface TransactionSteps {
  readonly first?: () => Promise<void>;
  readonly afterApply?: (
    batches: readonly Batch[],
    applied: Applied,
    state: StateWriter | undefined,
  ) => Promise<void> | void;
  readonly last?: () => Promise<void>;
}

/** Applies a group and commits it, or rolls back and throws. */
export async function transact(
  transaction: SinkTransaction,
  { units, rest }: Group,
  { first, afterApply, last }: TransactionSteps = {},
): Promise<void> {
  const apply = async (batches: readonly Batch[]): Promise<void> => {
    if (batches.length === 0) return;
    const applied = await transaction.apply(batches);
    await afterApply?.(batches, applied, transaction.state);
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
 * the units one by one. A unit that fails by itself goes to `onBadUnit`, or else ends the call.
 */
export async function commitBisecting(
  group: Group,
  commit: (group: Group) => Promise<void>,
  onBadUnit?: (unit: Unit, error: unknown) => void,
): Promise<void> {
  const { units } = group;
  try {
    await commit(group);
  } catch (error) {
    if (!isRowlineError(error, 'row')) throw error;
    if (units.length === 1) {
      if (!onBadUnit) throw error;
      return onBadUnit(units[0] as Unit, error);
    }
    const middle = units.length >> 1;
    await commitBisecting({ units: units.slice(0, middle) }, commit, onBadUnit);
    await commitBisecting({ units: units.slice(middle) }, commit, onBadUnit);
  }
}
