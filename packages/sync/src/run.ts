import { setMaxListeners } from 'node:events';
import { messageOf, type NodeContext, type SinkSession, warningsOnly } from '@rowline/core';
import { tableSink } from '@rowline/jdbcsink';
import { openSnapshot, type SourceSnapshot } from '@rowline/sql/design';
import { type SyncOptions, type SyncSettings, settingsOf } from './options';
import { planWork } from './plan/plan';
import type { SyncPlan } from './plan/plan-types';
import { scriptOf } from './plan/script';
import type { SyncReport, TableReport } from './report';
import { Side } from './side';
import { buildTables, putBack } from './steps/build';
import { createTables } from './steps/create';
import { loadTables } from './steps/load';
import { refreshKeptTables } from './steps/refresh';
import { RunState, type TableRun } from './steps/run-state';
import { setSequences } from './steps/sequences';
import { STATE_TABLE, TableStates } from './table-states';

/** A source with less than this is read on one connection, which needs no lock to begin. */
const FEWEST_PARALLEL_BYTES = 1024 * 1024;
/** What a table with no statistics is taken to weigh. */
const UNKNOWN_BYTES = FEWEST_PARALLEL_BYTES;
const PUT_BACK_MS = 30_000;

/**
 * Reads both databases and works out what to do. It writes nothing, and throws a `SyncRefusedError` with every
 * problem that it finds. Close the run, whether or not you carry it out.
 *
 * @example
 * <!-- example checkOnly: it would copy a whole database -->
 * ```ts
 * import { planSync } from '@rowline/sync';
 *
 * const run = await planSync({ from: 'mysql://localhost/shop', to: 'postgres://localhost/shop' });
 * console.log(run.plan.script().join('\n'));
 * await run.close();
 * ```
 */
export function planSync(options: SyncOptions): Promise<SyncRun> {
  return SyncRun.plan(options);
}

/** One run of sync. Its steps are `create`, `load`, `refresh`, `build` and `setSequences`, in that order. */
export class SyncRun {
  readonly plan: SyncPlan;
  readonly #settings: SyncSettings;
  readonly #state: RunState;
  readonly #release: () => Promise<void>;
  readonly #startedAt: number;
  #owesTarget = false;

  private constructor(
    settings: SyncSettings,
    state: RunState,
    notes: readonly string[],
    release: () => Promise<void>,
    startedAt: number,
  ) {
    const { work } = state.parts;
    this.#settings = settings;
    this.#state = state;
    this.#release = release;
    this.#startedAt = startedAt;
    this.plan = {
      tables: work.tables.map(({ source, target, columns, action }) => ({ source, target, columns, action })),
      leftOut: work.leftOut,
      notes,
      script: () => scriptOf(work),
    };
  }

  static async plan(options: SyncOptions): Promise<SyncRun> {
    const startedAt = performance.now();
    const settings = settingsOf(options);
    const { logger = warningsOnly, parallel, toSchema, timeZone, zeroDates } = settings;
    // A signal of its own, since each connection listens to it, and Node warns of more than ten listeners.
    const signal = AbortSignal.any(settings.signal ? [settings.signal] : []);
    setMaxListeners(0, signal);
    const context: NodeContext = { log: logger, signal, pool: { maxSize: parallel, minIdle: 1 } };
    const from = await Side.open(settings.from, context, parallel);
    const to = await Side.open(settings.to, context, parallel);
    const sink = tableSink({
      ...settings.to,
      schemaName: toSchema && (to.database.dialect.syntax.newName?.(toSchema) ?? toSchema),
      writeMode: 'INSERT',
      onRowError: 'STOP',
      delivery: 'EXACTLY_ONCE',
      timeZone,
      zeroDates,
      // So that a number is refused, and not rounded, where the target has no decimal without a limit.
      createTable: true,
      keepIdentity: true,
      leavesSequences: true,
      checkpointTable: STATE_TABLE,
    });
    let session: SinkSession | undefined;
    const release = async (): Promise<void> => {
      await Promise.all([from.close(), to.close(), session?.close()]);
    };
    try {
      const opened = await to.use(() => sink.open(context));
      session = opened;
      const { work, states, notes } = await planWork(settings, from, to, () => TableStates.read(opened));
      return new SyncRun(
        settings,
        new RunState({ work, from, to, sink, states, context }),
        notes,
        release,
        startedAt,
      );
    } catch (error) {
      await release();
      throw error;
    }
  }

  /** Fixes the source's present moment, for `load`. The caller closes it. */
  async snapshot(): Promise<SourceSnapshot> {
    const { from, context } = this.#state.parts;
    const tables = this.plan.tables.map(({ source }) => source);
    const bytes = tables.reduce((total, { estimatedBytes }) => total + (estimatedBytes || UNKNOWN_BYTES), 0);
    const readers = bytes < FEWEST_PARALLEL_BYTES ? 1 : Math.min(this.#settings.parallel, tables.length);
    const snapshot = await this.#state.retrying(() =>
      openSnapshot(from.database, context, { tables, readers }),
    );
    for (const caveat of snapshot.caveats) context.log.warn({}, caveat);
    return snapshot;
  }

  /** Makes the schemas, types, bare tables and new columns, and suspends the triggers and foreign keys in the way. */
  create(): Promise<void> {
    this.#owesTarget = this.#state.tables.some(({ state }) => state.setAside);
    return createTables(this.#state);
  }

  /** Copies the rows of every table whose action is not `keep`. A table that fails is in the report. */
  load(snapshot: SourceSnapshot): Promise<void> {
    return loadTables(this.#state, snapshot);
  }

  /** Writes what differs in the tables whose action is `keep`, deletes included. */
  async refresh(snapshot: SourceSnapshot): Promise<void> {
    try {
      await refreshKeptTables(this.#state, snapshot, this.#settings);
    } finally {
      this.#owesTarget ||= this.#state.tables.some(({ state }) => state.setAside);
    }
  }

  /** In place of `load`, for a caller that writes the rows itself. Later runs then `keep` the tables. */
  async markLoaded(): Promise<void> {
    const tables = this.#state.tables.filter(({ isLoaded, status }) => !isLoaded && status !== 'failed');
    await this.#state.saveStates(tables.map(({ target }) => [target, { stage: 'loaded' }]));
    for (const table of tables) table.isLoaded = true;
  }

  /**
   * Makes the keys, indexes, checks and foreign keys, and puts back what `create` suspended. With
   * `foreignKeys: false`, those wait for a later call or run.
   */
  async build({ foreignKeys = true }: { readonly foreignKeys?: boolean } = {}): Promise<void> {
    await buildTables(this.#state, foreignKeys);
    this.#owesTarget = false;
  }

  /** Sets the target's sequences to the source's next values. It may be called again, as at a cut-over. */
  setSequences(): Promise<void> {
    return setSequences(this.#state);
  }

  /** How things stand, at any time. */
  report(): SyncReport {
    const { tables, failures, leftOut } = this.#state;
    return {
      tables: tables.map(tableReport),
      failures: [...failures],
      leftOut: [...this.plan.leftOut, ...leftOut],
      notes: this.plan.notes,
      elapsedMs: performance.now() - this.#startedAt,
    };
  }

  /** Closes the connections. If the run ended before `build`, it first puts back what `create` suspended. */
  async close(): Promise<void> {
    const { to, context } = this.#state.parts;
    await Promise.allSettled(this.#state.tables.map(({ building }) => building));
    if (this.#owesTarget) {
      this.#owesTarget = false;
      to.context = { ...context, signal: AbortSignal.timeout(PUT_BACK_MS) };
      await putBack(this.#state).catch((error) => {
        context.log.warn(
          {},
          `the target lacks triggers or foreign keys until the next run: ${messageOf(error)}`,
        );
      });
    }
    await this.#release();
  }
}

function tableReport({ source, target, action, status, rows, changes }: TableRun): TableReport {
  const { schema, name, estimatedRows, estimatedBytes } = source;
  return { source: { schema, name }, target, action, status, rows, changes, estimatedRows, estimatedBytes };
}
