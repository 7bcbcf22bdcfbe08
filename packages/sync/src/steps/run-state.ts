import {
  isRowlineError,
  type Logger,
  messageOf,
  type NodeContext,
  RowlineError,
  type Sink,
} from '@rowline/core';
import { RetryPolicy } from '@rowline/core/internal';
import { type Ddl, displayName, type QualifiedName, type QueryResult } from '@rowline/sql';
import type { LeftOut, Step } from '@rowline/sql/design';
import type { Suspension, TableWork, Work } from '../plan/plan-types';
import type { RowChanges, SyncFailure, TableStatus } from '../report';
import { RETRY_LIMITS, type Side } from '../side';
import type { StateChange, TableState, TableStates } from '../table-states';

export interface TableRun extends TableWork {
  state: TableState;
  status: TableStatus;
  rows: number;
  changes?: RowChanges;
  /** Its rows are all in, by this run or an earlier one. */
  isLoaded: boolean;
  /** Settles when its keys and indexes are made. */
  building?: Promise<void>;
}

export interface RunParts {
  readonly work: Work;
  readonly from: Side;
  readonly to: Side;
  readonly sink: Sink;
  readonly states: TableStates;
  readonly context: NodeContext;
}

/** What the steps of a run share, and what they have done so far. */
export class RunState {
  readonly parts: RunParts;
  readonly tables: readonly TableRun[];
  readonly failures: SyncFailure[] = [];
  readonly leftOut: LeftOut[] = [];
  /** The foreign keys that the role could not drop. */
  readonly keptLinks: NonNullable<Suspension['link']>[] = [];
  readonly #byTarget: ReadonlyMap<string, TableRun>;

  /** The sink says for each table which columns gain or lose a zone. Once is enough for a database. */
  readonly sinkLog: Logger;

  constructor(parts: RunParts) {
    this.sinkLog = sayingZoneOnce(parts.context.log);
    this.parts = parts;
    this.tables = parts.work.tables.map((table) => ({
      ...table,
      status: 'waiting',
      rows: 0,
      isLoaded: table.action === 'keep',
    }));
    this.#byTarget = new Map(this.tables.map((table) => [displayName(table.target), table]));
  }

  tableAt(target: QualifiedName): TableRun | undefined {
    return this.#byTarget.get(displayName(target));
  }

  /** Notes a failure, so that the rest of the run can go on. A run that was stopped throws instead. */
  fail(subject: string, error: unknown, table?: TableRun): void {
    this.parts.to.context.signal.throwIfAborted();
    this.failures.push({ subject, error });
    if (table) table.status = 'failed';
  }

  retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
    return new RetryPolicy(this.parts.context, { ...RETRY_LIMITS, connected: true }).run(attempt);
  }

  saveStates(changes: readonly StateChange[]): Promise<void> {
    return this.retrying(() => this.parts.states.save(changes));
  }

  /** An error is of kind `row` if the table's rows are its cause. */
  execute(statements: readonly string[]): Promise<QueryResult> {
    const { to, work } = this.parts;
    to.context.log.debug({ statements }, 'running DDL');
    return to.use((session) => session.run((connection) => work.ddl.run(connection, statements), true));
  }

  /** Runs steps in order, and gives those that failed. Those that can stand or fall together are first tried as one. */
  async attempt<Each extends Step>(steps: readonly Each[]): Promise<Each[]> {
    const failed: Each[] = [];
    for (const batch of batchesOf(steps, this.parts.work.ddl)) {
      const isDone = batch.steps.length > 1 && !(await this.errorOf(batch.statements));
      if (!isDone) failed.push(...(await this.#attemptEach(batch.steps)));
    }
    return failed;
  }

  async #attemptEach<Each extends Step>(steps: readonly Each[]): Promise<Each[]> {
    const failed: Each[] = [];
    for (const step of steps) {
      const error = await this.errorOf(step.statements);
      if (!error) continue;
      if (step.ifRefused) {
        this.leftOut.push({ ...step.ifRefused, reason: `the target refused it: ${messageOf(error)}` });
        continue;
      }
      this.fail(step.label, error);
      failed.push(step);
    }
    return failed;
  }

  /** Why the target refused the statements, if it did. An outage is no refusal, and throws. */
  async errorOf(statements: readonly string[]): Promise<RowlineError | undefined> {
    try {
      await this.execute(statements);
      return undefined;
    } catch (error) {
      if (!isRowlineError(error) || isOutage(error) || this.parts.to.context.signal.aborted) throw error;
      return error;
    }
  }
}

/** The retries have run out. */
export function isOutage(error: unknown): boolean {
  return isRowlineError(error) && error.code === 'DATABASE_UNAVAILABLE';
}

function batchesOf<Each extends Step>(
  steps: readonly Each[],
  ddl: Ddl,
): { steps: Each[]; statements: readonly string[] }[] {
  if (ddl.rollsBack)
    return [{ steps: [...steps], statements: steps.flatMap(({ statements }) => statements) }];
  const batches: { steps: Each[]; statements: readonly string[] }[] = [];
  for (const step of steps) {
    const last = batches.at(-1);
    const [first, second, third] = [...(last?.statements ?? []), ...step.statements];
    const merged = last && first && second && !third ? ddl.merge?.(first, second) : undefined;
    if (last && merged) Object.assign(last, { steps: [...last.steps, step], statements: [merged] });
    else batches.push({ steps: [step], statements: step.statements });
  }
  return batches;
}

function sayingZoneOnce(log: Logger): Logger {
  let hasSaid = false;
  return {
    debug: log.debug.bind(log),
    warn: log.warn.bind(log),
    error: log.error.bind(log),
    info(fields, message) {
      if (!('timeZone' in fields)) return log.info(fields, message);
      if (!hasSaid)
        log.info({}, `times without a zone are taken as ${fields.timeZone}; --time-zone changes that`);
      hasSaid = true;
    },
  };
}

/** A database takes a lock for each table that a transaction touches, and has room for only so many. */
const STEPS_AT_ONCE = 50;

export function inGroups<Item>(items: readonly Item[]): Item[][] {
  const count = Math.ceil(items.length / STEPS_AT_ONCE);
  return Array.from({ length: count }, (_, at) => items.slice(at * STEPS_AT_ONCE, (at + 1) * STEPS_AT_ONCE));
}

/** Waits for every task before it throws, so that none is still at work when the run closes. */
export async function allOf(tasks: readonly (Promise<unknown> | undefined)[]): Promise<void> {
  const failure = (await Promise.allSettled(tasks)).find(({ status }) => status === 'rejected');
  if (failure) throw (failure as PromiseRejectedResult).reason;
}

export function stepFailed(label: string, error: RowlineError): RowlineError {
  return new RowlineError('fatal', error.code, `${label}: ${error.message}`, error.details);
}
