import type { NodeContext } from '@rowline/core';
import { followersOf, type Watched } from './live/jobs';
import { LogWatch } from './live/log-watch';
import { settle } from './live/settle';
import type { CheckSettings } from './options';
import type { Plan } from './plan/databases';
import type { Subject } from './plan/pair';
import { repairTables } from './repair/repair';
import type { TableReport } from './report';
import { Scratch } from './scratch/scratch';
import { emptyReport, forEachTable, TableCheck, type Workspace } from './table-check';

const SETTLE_MS = 10_000;
/** A second round mends what a cascade or a busy source spoiled in the first. */
const MOST_REPAIR_ROUNDS = 3;

export interface Target extends Omit<Watched, 'tables'> {
  /** How long a job that follows the source may sleep between its polls. */
  readonly pollMs?: number;
}

/** Compares the tables of a plan, waits for rows in flight, and repairs if it is asked to. */
export async function checkPlan(
  { subjects, missing, extra }: Plan,
  target: Target,
  settings: CheckSettings & { beforeWriting?(differing: readonly Subject[]): Promise<void> },
  context: NodeContext,
): Promise<TableReport[]> {
  const watched = { ...target, tables: subjects.map((subject) => subject.target) };
  const followers = await followersOf(watched, context);
  const settleMs = settings.settleMs ?? (followers.length > 0 ? SETTLE_MS + (target.pollMs ?? 0) : 0);
  const logs = new LogWatch(watched);
  const workspace: Workspace = { ...settings, context, settleMs, followers, logs, scratch: new Scratch() };
  const checks = subjects.map((subject) => new TableCheck(subject, workspace));
  const compare = async (some: readonly TableCheck[]): Promise<void> => {
    await forEachTable(some, (check) => check.compare());
    await settle(some, workspace);
  };
  try {
    await compare(checks);
    for (let round = 0; settings.repair && !settings.dryRun && round < MOST_REPAIR_ROUNDS; round++) {
      const differing = checks.filter((check) => check.differing > 0);
      if (differing.length === 0) break;
      await settings.beforeWriting?.(differing.map(({ subject }) => subject));
      const affected = await repairTables(checks, target.end, workspace);
      if (affected.length === 0) break;
      await compare(affected);
    }
    const reports = missing.map((names) => emptyReport(names, 'missing'));
    for (const check of checks) reports.push(await check.report());
    return [...reports, ...extra.map((names) => emptyReport(names, 'extra'))];
  } finally {
    await workspace.scratch.close();
  }
}
