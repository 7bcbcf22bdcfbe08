import type { NodeContext } from '@rowline/core';
import { followersOf } from './live/jobs';
import { LogWatch } from './live/log-watch';
import { settle } from './live/settle';
import type { CheckSettings } from './options';
import type { Subject } from './plan/pair';
import type { Plan } from './plan/plan';
import type { TableReport } from './report';
import { Scratch } from './scratch/scratch';
import { emptyReport, forEachTable, TableCheck, type Workspace } from './table-check';

const SETTLE_MS = 10_000;
/** A second round mends what a cascade or a busy source spoiled in the first. */
const MOST_REPAIR_ROUNDS = 3;

interface Settings extends CheckSettings {
  beforeWriting?(differing: readonly Subject[]): Promise<void>;
}

/** The work on one target database. */
interface Run {
  readonly plan: Plan;
  readonly workspace: Workspace;
  readonly checks: readonly TableCheck[];
}

/** Compares the tables of the plans, waits for rows in flight, and repairs if it is asked to. */
export async function checkPlans(
  plans: readonly Plan[],
  settings: Settings,
  context: NodeContext,
): Promise<TableReport[]> {
  const scratch = new Scratch();
  const progress = { tables: plans.flatMap(({ subjects }) => subjects).length, compared: 0, rows: 0 };
  const advance: Workspace['advance'] = (field, count) => {
    progress[field] += count;
    settings.onProgress?.({ ...progress });
  };
  try {
    const runs: Run[] = [];
    for (const plan of plans) runs.push(await open(plan, { ...settings, context, scratch, advance }));
    // A table that could not be opened may have had the column.
    if (runs.every(({ checks }) => checks.every(({ pair }) => pair)) || settings.repair)
      settings.ignored.requireMatched();
    const reports: TableReport[] = [];
    for (const run of runs) {
      await compare(run.checks, run.workspace);
      if (settings.repair && !settings.dryRun) await repair(run, settings);
      reports.push(...run.plan.missing.map((names) => emptyReport(names, 'missing')));
      for (const check of run.checks) reports.push(await check.report());
      reports.push(...run.plan.extra.map((names) => emptyReport(names, 'extra')));
    }
    return reports;
  } finally {
    await scratch.close();
  }
}

async function open(
  plan: Plan,
  shared: CheckSettings & Pick<Workspace, 'context' | 'scratch' | 'advance'>,
): Promise<Run> {
  const { target, subjects } = plan;
  const watched = { ...target, tables: subjects.map((subject) => subject.target) };
  const followers = await followersOf(watched, shared.context);
  const settleMs = shared.settleMs ?? (followers.length > 0 ? SETTLE_MS + (target.pollMs ?? 0) : 0);
  const workspace = { ...shared, settleMs, followers, logs: new LogWatch(watched) };
  const checks = subjects.map((subject) => new TableCheck(subject, workspace));
  await forEachTable(checks, (check) => check.open());
  return { plan, workspace, checks };
}

async function compare(checks: readonly TableCheck[], workspace: Workspace): Promise<void> {
  await forEachTable(checks, (check) => check.compare());
  await settle(checks, workspace);
}

async function repair({ plan, workspace, checks }: Run, settings: Settings): Promise<void> {
  const standing = (): string => JSON.stringify(checks.map(({ outcome }) => outcome?.mismatches.counts));
  for (let round = 0; round < MOST_REPAIR_ROUNDS; round++) {
    const differing = checks.filter((check) => check.differing > 0);
    if (differing.length === 0) return;
    const before = standing();
    await settings.beforeWriting?.(differing.map(({ subject }) => subject));
    const { repairTables } = await import('./repair/repair');
    await compare(await repairTables(checks, plan.target.end, workspace), workspace);
    // Whatever refused or undid the writes, such as a trigger, would do so again.
    if (standing() === before) return;
  }
}
