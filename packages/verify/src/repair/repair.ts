import { isDeepStrictEqual } from 'node:util';
import { isRowlineError, type SinkSession } from '@rowline/core';
import type { Mismatch } from '../compare/mismatch';
import { type End, retrying } from '../ends/end';
import { canLookUp } from '../live/look-up';
import { Spool } from '../scratch/spool';
import type { TableCheck, Workspace } from '../table-check';
import { deleteStep, upsertStep } from './by-key';
import { byValue, isRewritten, MOST_DELETES, rewrite } from './by-value';
import { commitFixes, type Fix, type Recipe } from './commit';
import { isUndelivered, refusalFor, refusalToDelete } from './held-back';
import { untangling } from './knots';
import { Relations } from './relations';
import { TargetTable, withSink } from './target-table';

/** Few enough that a running job does not wait long for their locks. */
const ROWS_IN_TRANSACTION = 2000;
/** Where each transaction may have to read the whole source. */
const ROWS_IN_LARGE_TRANSACTION = 20_000;

const LEFT_TO_JOB = 'its job has yet to deliver some rows, and would insert them a second time; run the job';

/** Rows of one table that are written in one way. Those that the target refuses stay for another pass. */
interface Task {
  readonly table: TargetTable;
  readonly op: 'upsert' | 'delete' | 'replace';
  left: Spool<Mismatch>;
  /** How many rows had been written, to any table, when it last began. */
  triedAt: number;
}

const SELECTS: Record<Task['op'], (mismatch: Mismatch) => boolean> = {
  upsert: ({ source }) => source !== undefined,
  delete: ({ source }) => source === undefined,
  replace: () => true,
};

/** Writes what differs, and gives the tables that must be compared again because of it. */
export async function repairTables(
  checks: readonly TableCheck[],
  end: End,
  given: Workspace,
): Promise<TableCheck[]> {
  const tables = checks.flatMap((check) => {
    const { pair, outcome } = check;
    return pair && outcome && check.differing > 0 ? new TargetTable(check, pair, outcome.mismatches) : [];
  });
  const workspace = { ...given, context: { ...given.context, pool: { maxSize: 1, minIdle: 1 } } };
  const { context } = workspace;
  const relations = await retrying(context, () =>
    Relations.read(
      end,
      tables.map(({ table }) => table),
      context,
    ),
  );
  const before = new Map(tables.map((table) => [table, writtenTo(table)]));
  const total = (): number => tables.reduce((sum, table) => sum + writtenTo(table), 0);

  const tasks = tasksFor(relations.parentsFirst(tables), relations);
  // A row that was refused may be accepted once some other row has been written.
  const isDue = (task: Task): boolean => task.left.length > 0 && total() > task.triedAt;
  while (tasks.some(isDue)) {
    for (const task of tasks) {
      if (!isDue(task)) continue;
      task.triedAt = total();
      await runTask(task, relations, workspace);
    }
  }
  await untangle(tasks, relations, workspace);

  const written = tables.filter((table) => writtenTo(table) !== before.get(table)).map(({ table }) => table);
  if (written.length === 0) return [];
  const isReached = written.some((table) => table.hasSideEffects)
    ? () => true
    : relations.reachedFrom(written);
  return checks.filter(({ pair }) => pair && isReached(pair.table));
}

function writtenTo({ check: { repaired } }: TargetTable): number {
  return repaired.inserted + repaired.updated + repaired.deleted;
}

/**
 * Deletes come first where nothing can refer to the rows, since that frees their unique values. A parent's come
 * last, once its children have moved on, or else they would be refused or cascade.
 */
function tasksFor(parentsFirst: readonly TargetTable[], relations: Relations): Task[] {
  const task = (table: TargetTable, op: Task['op']): Task => ({
    table,
    op,
    left: table.mismatches.kept,
    triedAt: -1,
  });
  const keyed = parentsFirst.filter(({ isKeyed }) => isKeyed);
  const deletes = keyed.toReversed().map((table) => task(table, 'delete'));
  const isLate = ({ table }: Task): boolean => relations.isParent(table.table);
  return [
    ...deletes.filter((each) => !isLate(each)),
    ...parentsFirst.map((table) => task(table, table.isKeyed ? 'upsert' : 'replace')),
    ...deletes.filter(isLate),
  ];
}

async function runTask(task: Task, relations: Relations, workspace: Workspace): Promise<void> {
  const { table, op, left } = task;
  const { context, scratch } = workspace;
  const { mismatches } = table;
  const refused = new Spool<Mismatch>(scratch);
  task.left = refused;
  if (op === 'delete' && mismatches.counts.extra === 0) return;
  const refusal =
    refusalFor(table, workspace) ?? (op === 'upsert' ? undefined : refusalToDelete(table, relations));
  if (refusal) {
    table.check.refusal = refusal;
    return;
  }
  const write = async (sink: SinkSession): Promise<void> => {
    if (op === 'replace' && left === mismatches.kept && isRewritten(table, relations, workspace)) {
      return rewrite(sink, table, context);
    }
    const isLeftToJob = await isUndelivered(table, workspace);
    for await (const page of left.pages(pageSize(task))) {
      const own = page.filter(SELECTS[op]);
      const fixes = own.filter((mismatch) => !isLeftToJob(mismatch)).map((mismatch) => ({ table, mismatch }));
      if (fixes.length < own.length) table.check.refusal = LEFT_TO_JOB;
      const failed = await commitFixes(sink, fixes, recipeOf(task, workspace), workspace);
      await refused.add(failed.map(({ mismatch }) => mismatch));
    }
  };
  await table.check.guard(() =>
    withSink([table], context, write).catch((error) => {
      if (!isRowlineError(error, 'row')) throw error;
      table.check.refusal = error.message;
    }),
  );
}

function pageSize({ table, op }: Task): number {
  if (op === 'replace' && !table.onlyLacksRows) return MOST_DELETES;
  return canLookUp(table.pair) ? ROWS_IN_TRANSACTION : ROWS_IN_LARGE_TRANSACTION;
}

function recipeOf({ table, op }: Task, { context }: Workspace): Recipe {
  if (op === 'replace') return byValue(table, context);
  const step = op === 'upsert' ? upsertStep : deleteStep;
  return { isAtomic: false, steps: (fixes) => [step(table, fixes)] };
}

async function untangle(tasks: readonly Task[], relations: Relations, workspace: Workspace): Promise<void> {
  const fixes: Fix[] = [];
  for (const { table, left } of tasks.filter((task) => task.table.isKeyed)) {
    const page = (await left.pages(ROWS_IN_LARGE_TRANSACTION).next()).value ?? [];
    for (const mismatch of page) fixes.push({ table, mismatch });
  }
  const tables = [...new Set(fixes.map(({ table }) => table))];
  const sharesSink = (table: TargetTable): boolean =>
    isDeepStrictEqual(table.keyNames, table.table.uniqueKeys[0]);
  const groups = [
    tables.filter(sharesSink),
    ...tables.filter((table) => !sharesSink(table)).map((table) => [table]),
  ];
  for (const [first, ...others] of groups) {
    if (!first) continue;
    const group = [first, ...others] as const;
    const own = fixes.filter(({ table }) => group.includes(table));
    // What the plain write was told says more than what becomes of the stand-ins.
    const reasons = group.map(({ check }) => check.refusal);
    await first.check.guard(async () => {
      const recipe = await untangling(own, relations, workspace.context);
      await withSink(group, workspace.context, (sink) => commitFixes(sink, own, recipe, workspace));
    });
    for (const [at, { check }] of group.entries()) check.refusal = reasons[at];
  }
}
