import { cdcSource, type Placement, type TargetSteps } from '@rowline/cdcsource';
import { RowlineError, type Sink, type Source, warningsOnly } from '@rowline/core';
import { tableSink } from '@rowline/jdbcsink';
import { displayName, openDatabase, type SourceTable } from '@rowline/sql';
import { SyncFailedError, SyncRefusedError } from './errors';
import { type SyncOptions, settingsOf } from './options';
import { planSync, type SyncRun } from './run';

export type FollowOptions = Omit<SyncOptions, 'reload'> & {
  /** Names and patterns of tables to copy again as the job starts. `*` also starts the log afresh. */
  readonly reload?: string | string[];
  /** Follows tables whose unlogged cascades cannot be worked out, without those changes. */
  readonly ignoreCascades?: boolean;
};

/** The two ends of a job that makes the target's tables, loads them, and follows the source's log. */
export interface Following {
  readonly source: Source;
  readonly sink: Sink;
  /** Call it once the job has ended. If the tables were all loaded, it sets the target's sequences. */
  finish(): Promise<void>;
}

/**
 * What `rowline sync --follow` runs. It connects to nothing until a runner is given the two ends.
 *
 * @example
 * <!-- example checkOnly: it would follow a whole database -->
 * ```ts
 * import { pipe } from '@rowline/runner';
 * import { follow } from '@rowline/sync';
 *
 * const job = await follow({ from: 'mysql://localhost/shop', to: 'postgres://localhost/shop' });
 * await pipe(job.source, job.sink, { once: true }).finally(job.finish);
 * ```
 */
export async function follow({ reload, ignoreCascades, ...options }: FollowOptions): Promise<Following> {
  const { from, to, tables, exclude, toSchema, timeZone, zeroDates, deletedColumn } = settingsOf(options);
  const [{ endpoint }] = await Promise.all([openDatabase(from), openDatabase(to)]);
  const target = new FollowedTarget(options);
  const list = (patterns: typeof tables): string[] | undefined =>
    patterns === undefined ? undefined : [patterns].flat();
  const source = cdcSource({
    ...from,
    tables: list(tables),
    exclude: list(exclude),
    reload,
    ignoreCascades,
    target,
  });
  const sink = tableSink({
    ...to,
    writeMode: 'INSERT',
    onRowError: 'STOP',
    delivery: 'EXACTLY_ONCE',
    timeZone,
    zeroDates,
    // So that a number is refused, and not rounded, where the target has no decimal without a limit.
    createTable: true,
    addColumns: deletedColumn !== undefined,
    deletedColumn,
  });
  // It is the job's default name, so two sources can be followed into one target.
  const name = `copy of ${endpoint.database}${toSchema === undefined ? '' : ` in ${toSchema}`}`;
  return { source, sink: Object.assign(sink, { target: name }), finish: () => target.finish() };
}

/** Takes the steps of a sync at the moments when the log's reader asks for them. */
class FollowedTarget implements TargetSteps {
  readonly #options: SyncOptions;
  /** Open from `prepare` until its foreign keys are made. */
  #run: SyncRun | undefined;
  #prepared: { readonly tables: string; readonly placements: readonly Placement[] } | undefined;
  #wasConsistent = false;

  constructor(options: SyncOptions) {
    this.#options = options;
  }

  async prepare(
    tables: readonly SourceTable[],
    fresh: readonly SourceTable[],
  ): Promise<readonly Placement[]> {
    const described = JSON.stringify(
      tables.map(({ from, columns, key, foreignKeys }) => [from, columns, key, foreignKeys]),
    );
    if (this.#prepared?.tables === described) return this.#prepared.placements;
    // A table that is altered between two looks at a catalogue, as by a second copy of the job, fails one try.
    const placements = await this.#create(tables, fresh).catch((error: unknown) => {
      if (error instanceof SyncRefusedError || error instanceof SyncFailedError)
        return this.#create(tables, fresh);
      throw error;
    });
    this.#prepared = { tables: described, placements };
    return placements;
  }

  async #create(tables: readonly SourceTable[], fresh: readonly SourceTable[]): Promise<Placement[]> {
    await this.#close();
    const { overwrite = false, logger = warningsOnly } = this.#options;
    const isFirst = fresh.length === tables.length;
    // Rows of an earlier sync are from no known place in the log, so they are replaced.
    const run = await planSync({
      ...this.#options,
      overwrite: overwrite && fresh.length > 0,
      reload: isFirst,
    });
    this.#run = run;
    await this.#take(() => run.create());
    await run.markLoaded();
    for (const note of isFirst ? run.plan.notes : []) logger.info({ event: 'note' }, note);
    for (const { kind, name, reason } of isFirst ? run.plan.leftOut : []) {
      logger.info({ event: 'left-out' }, `the ${kind} ${name} is not copied${reason ? `: ${reason}` : ''}`);
    }
    const planned = new Map(run.plan.tables.map((table) => [displayName(table.source), table]));
    return tables.map((table): Placement => {
      const found = planned.get(displayName(table));
      if (!found)
        throw new RowlineError(
          'transient',
          'TABLE_CHANGING',
          `${displayName(table)} was dropped a moment ago`,
        );
      const columns = new Map(found.columns.map(({ source, target }) => [source, target]));
      return { table: found.target, columns, replacesRows: found.action !== 'load' };
    });
  }

  loaded(): Promise<void> {
    return this.#take((run) => run.build({ foreignKeys: false }));
  }

  async consistent(): Promise<void> {
    await this.#take((run) => run.build());
    await this.#close();
    this.#wasConsistent = true;
  }

  async finish(): Promise<void> {
    await this.#close();
    if (!this.#wasConsistent) return;
    // The signal that stopped the job must not stop this too.
    this.#run = await planSync({ ...this.#options, overwrite: false, signal: undefined });
    await this.#take((run) => run.setSequences()).finally(() => this.#close());
  }

  async #take(step: (run: SyncRun) => Promise<void>): Promise<void> {
    const run = this.#run;
    if (!run) return;
    try {
      await step(run);
      const report = run.report();
      if (report.failures.length > 0) throw new SyncFailedError(report);
    } catch (error) {
      // The next try plans afresh.
      this.#prepared = undefined;
      throw error;
    }
  }

  async #close(): Promise<void> {
    await this.#run?.close();
    this.#run = undefined;
  }
}
