import { isDeepStrictEqual } from 'node:util';
import { type Change, isRowlineError, type SinkSession } from '@rowline/core';
import { kindOf, type Mismatch } from '../compare/mismatch';
import { retrying } from '../ends/end';
import { canLookUp, sourceRowsNow } from '../live/look-up';
import { append } from '../scratch/partitions';
import type { Workspace } from '../table-check';
import { isUnfit } from '../values/column-rule';
import type { TargetTable } from './target-table';

/** How often a row that keeps changing in the source is tried with its newest values. */
const MOST_REFRESHES = 2;
const COUNTED_AS = { missing: 'inserted', changed: 'updated', extra: 'deleted' } as const;

/** One row to put right. */
export interface Fix {
  readonly table: TargetTable;
  readonly mismatch: Mismatch;
}

/** A change, and the fix that each of its rows is for. Without `fixes`, a refused row fails them all. */
export interface Step {
  readonly change: Change;
  readonly fixes?: readonly Fix[];
}

export interface Recipe {
  steps(fixes: readonly Fix[]): Promise<readonly Step[]> | readonly Step[];
  /** A fix has several steps, which must not be committed unless all succeed. */
  readonly isAtomic: boolean;
}

/**
 * Writes fixes in one transaction, and gives those that the target refused.
 *
 * The source is read again between the write and the commit. A row that is still the same then cannot be older
 * than what a running job has written, and whatever the job writes later waits for this transaction's locks.
 */
export async function commitFixes(
  sink: SinkSession,
  given: readonly Fix[],
  recipe: Recipe,
  workspace: Workspace,
): Promise<Fix[]> {
  const refused: Fix[] = [];
  const refuse = (fix: Fix, reason: string): void => {
    fix.table.check.refusal = reason;
    refused.push(fix);
  };
  let fixes = given.filter((fix) => {
    const unfit = fix.mismatch.source?.find(isUnfit);
    if (unfit) refuse(fix, unfit.unfit);
    return !unfit;
  });
  for (let attempt = 0; fixes.length > 0; attempt++) {
    const { isCommitted, reasons, moved } = await retrying(workspace.context, () =>
      tryOnce(sink, fixes, recipe, workspace),
    );
    for (const [fix, reason] of reasons) refuse(fix, reason);
    fixes = fixes.filter((fix) => !reasons.has(fix));
    if (isCommitted) {
      for (const { table, mismatch } of fixes)
        table.check.repaired[COUNTED_AS[kindOf(mismatch)]] += mismatch.count;
      break;
    }
    fixes = fixes.flatMap((fix) =>
      moved.has(fix) ? (attempt < MOST_REFRESHES && moved.get(fix)) || [] : fix,
    );
  }
  return refused;
}

interface Attempt {
  readonly isCommitted: boolean;
  readonly reasons: ReadonlyMap<Fix, string>;
  /** Fixes whose rows have changed in the source, each with its successor if it is still of the same kind. */
  readonly moved: ReadonlyMap<Fix, Fix | undefined>;
}

async function tryOnce(
  sink: SinkSession,
  fixes: readonly Fix[],
  recipe: Recipe,
  workspace: Workspace,
): Promise<Attempt> {
  const steps = await recipe.steps(fixes);
  const transaction = await sink.begin({ isolateRows: true });
  const reasons = new Map<Fix, string>();
  try {
    const { rejects } = await transaction.apply([{ changes: steps.map(({ change }) => change) }]);
    for (const { change, row, error } of rejects) {
      const own = steps[change]?.fixes?.[row];
      for (const fix of own ? [own] : fixes) if (!reasons.has(fix)) reasons.set(fix, error);
    }
    const written = fixes.filter((fix) => !reasons.has(fix));
    const moved = await movedAmong(written, workspace);
    const isCommitted = moved.size === 0 && !(recipe.isAtomic && reasons.size > 0);
    await (isCommitted ? transaction.commit() : transaction.rollback());
    return { isCommitted, reasons, moved };
  } catch (error) {
    await transaction.rollback();
    // A deferred constraint, or a delete by condition, does not say which row it minds.
    if (!isRowlineError(error, 'row')) throw error;
    return {
      isCommitted: false,
      reasons: new Map(fixes.map((fix) => [fix, error.message])),
      moved: new Map(),
    };
  }
}

async function movedAmong(
  fixes: readonly Fix[],
  { context, settleMs }: Workspace,
): Promise<Attempt['moved']> {
  const byTable = new Map<TargetTable, Fix[]>();
  for (const fix of fixes) append(byTable, fix.table, fix);
  const moved = new Map<Fix, Fix | undefined>();
  for (const [{ pair }, own] of byTable) {
    // To read a whole source for each transaction is worth it only while a job may be writing.
    if (pair.source.isFixed || !(canLookUp(pair) || settleMs > 0)) continue;
    const mismatches = own.map(({ mismatch }) => mismatch);
    const now = await sourceRowsNow(pair, mismatches, context);
    for (const fix of own) {
      const { mismatch } = fix;
      const source = now.get(mismatch.id);
      // A second copy of a row is extra although the source has its id.
      const isSurplus = !mismatch.source && !fix.table.isKeyed;
      if (isSurplus || isDeepStrictEqual(source, mismatch.source)) continue;
      const isSameKind = source && mismatch.source && !source.some(isUnfit);
      moved.set(fix, isSameKind ? { ...fix, mismatch: { ...mismatch, source } } : undefined);
    }
  }
  return moved;
}
