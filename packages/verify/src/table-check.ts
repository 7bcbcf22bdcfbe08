import { isRowlineError, type NodeContext, type RowlineError } from '@rowline/core';
import { Semaphore } from '@rowline/core/internal';
import { comparePair, type Outcome } from './compare/compare-pair';
import { kindOf, Mismatches, type MismatchKind } from './compare/mismatch';
import { describeMismatch } from './describe';
import { PARALLEL_TABLES, retrying } from './ends/end';
import type { Follower } from './live/jobs';
import type { LogWatch } from './live/log-watch';
import { recheck } from './live/recheck';
import type { CheckSettings } from './options';
import type { Pair, Subject } from './plan/pair';
import type { RowDifference, TableNames, TableReport } from './report';
import type { Scratch } from './scratch/scratch';

const PAGE_ROWS = 1000;

export interface Workspace extends CheckSettings {
  readonly context: NodeContext;
  readonly scratch: Scratch;
  /** Resolved: 0 unless a job may be writing to the target. */
  readonly settleMs: number;
  readonly followers: readonly Follower[];
  readonly logs: LogWatch;
  advance(field: 'compared' | 'rows', count: number): void;
}

/** What is known of one table. A fault ends this table's check, and no other's. */
export class TableCheck {
  readonly subject: Subject;
  readonly names: TableNames;
  readonly repaired = { inserted: 0, updated: 0, deleted: 0 };
  refusal: string | undefined;
  pair: Pair | undefined;
  outcome: Outcome | undefined;
  readonly #workspace: Workspace;
  #inFlight = 0;
  #error: RowlineError | undefined;

  constructor(subject: Subject, workspace: Workspace) {
    this.names = { source: subject.source, target: subject.target };
    this.subject = subject;
    this.#workspace = workspace;
  }

  /** The rows that differ. */
  get differing(): number {
    return this.outcome?.mismatches.total ?? 0;
  }

  async open(): Promise<void> {
    const { context } = this.#workspace;
    await this.guard(async () => {
      this.pair = await retrying(context, () => this.subject.open(context));
    });
  }

  async compare(): Promise<void> {
    const { context, scratch, method, settleMs, repair, dryRun, onDifference, show, advance } =
      this.#workspace;
    const keepsAll = settleMs > 0 || (repair && !dryRun) || onDifference;
    const request = {
      method,
      newMismatches: () => new Mismatches(scratch, keepsAll ? undefined : show),
      onRows: (count: number) => advance('rows', count),
    };
    const isFirst = !this.outcome;
    await this.guard(async () => {
      this.outcome = await retrying(context, () => comparePair(this.pair as Pair, request, context));
      this.#inFlight = 0;
      if (isFirst) advance('compared', 1);
    });
    context.log.debug({ ...this.names, differing: this.differing }, 'compared a table');
  }

  async recheck(): Promise<void> {
    const { pair, outcome } = this;
    const { context } = this.#workspace;
    if (!pair || !outcome || this.differing === 0) return;
    await this.guard(async () => {
      const mismatches = await retrying(context, () =>
        recheck(pair, outcome.mismatches, this.#workspace, context),
      );
      this.#inFlight += Math.max(0, outcome.mismatches.total - mismatches.total);
      this.outcome = { ...outcome, mismatches };
    });
  }

  async guard(task: () => Promise<void>): Promise<void> {
    if (this.#error) return;
    try {
      await task();
    } catch (error) {
      this.#workspace.context.signal.throwIfAborted();
      if (!isRowlineError(error)) throw error;
      this.#error = error;
      this.outcome = undefined;
    }
  }

  async report(): Promise<TableReport> {
    const { pair, outcome } = this;
    const { repair, dryRun } = this.#workspace;
    const written = repair ? { repair: this.repaired } : {};
    if (!pair || !outcome) {
      const { code, message } = this.#error as RowlineError;
      return { ...emptyReport(this.names, 'failed'), ...written, error: { code, message } };
    }
    const { mismatches, ...read } = outcome;
    const { missingColumns, extraColumns, rule } = pair;
    const { missing, extra, changed } = mismatches.counts;
    const isEqual = mismatches.total + missingColumns.length + extraColumns.length === 0;
    return {
      ...emptyReport(this.names, isEqual ? 'equal' : 'different'),
      key: rule.key.map((at) => rule.columns[at]?.column.name as string),
      ...read,
      ...mismatches.counts,
      inFlight: this.#inFlight,
      missingColumns,
      extraColumns,
      differences: await this.#differences(pair, mismatches),
      ...(repair && dryRun ? { repair: { inserted: missing, updated: changed, deleted: extra } } : written),
      ...(mismatches.total > 0 && this.refusal !== undefined && { refusal: this.refusal }),
    };
  }

  async #differences({ rule }: Pair, mismatches: Mismatches): Promise<RowDifference[]> {
    const { show, onDifference } = this.#workspace;
    const shown: Record<MismatchKind, RowDifference[]> = { missing: [], extra: [], changed: [] };
    for await (const page of mismatches.kept.pages(PAGE_ROWS)) {
      for (const mismatch of page) {
        const list = shown[kindOf(mismatch)];
        if (list.length >= show && !onDifference) continue;
        const difference = describeMismatch(rule, mismatch);
        if (list.length < show) list.push(difference);
        await onDifference?.(difference, this.names);
      }
    }
    return Object.values(shown).flat();
  }
}

export function emptyReport(names: TableNames, status: TableReport['status']): TableReport {
  const counts = { sourceRows: 0, targetRows: 0, missing: 0, extra: 0, changed: 0, inFlight: 0 };
  return { ...names, status, key: [], ...counts, missingColumns: [], extraColumns: [], differences: [] };
}

/** Runs a task for a few tables at a time, and throws only once all have ended. */
export async function forEachTable(
  checks: readonly TableCheck[],
  task: (check: TableCheck) => Promise<void>,
): Promise<void> {
  const permits = new Semaphore(PARALLEL_TABLES);
  const results = await Promise.allSettled(
    checks.map(async (check) => {
      const release = await permits.acquire();
      await task(check).finally(release);
    }),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
