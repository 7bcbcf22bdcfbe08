import { type Lag, quoted, RowlineError, type Sink, type Source, type Transform } from '@rowline/core';
import { MemoryBudget, Semaphore } from '@rowline/core/internal';
import type { FlowReport, Graph, JobOptions, JobReport, RunningJob } from '../api';
import { forgetLoads } from '../checkpoints/loads';
import { type Branch, branchesOf } from '../graph/routes';
import { type Settings, settingsOf } from '../settings';
import { runBranch } from './branch';
import { Moments } from './moments';
import { ParentWaits } from './parent-waits';
import { refuseUnshardable } from './plan';
import { RouteRun, totalOf } from './route-run';
import { RouteLinks } from './table-links';

/** Less than a scraper of metrics waits. */
const LAG_TIMEOUT_MS = 5000;

export interface PipeOptions extends JobOptions {
  /** Applied in order between the source and the sink. */
  readonly transforms?: readonly Transform[];
}

/**
 * Moves a source's rows to a sink, with checkpoints, retries and dead letters. It rejects if the job fails,
 * and also if the signal aborts it with work left; a streaming job that is aborted resolves.
 *
 * @example
 * ```ts
 * import { jdbcSink } from '@rowline/jdbcsink';
 * import { jdbcSource } from '@rowline/jdbcsource';
 * import { pipe } from '@rowline/runner';
 *
 * const { written } = await pipe(
 *   jdbcSource({ jdbcUrl: 'postgres://localhost/shop', query: 'SELECT * FROM orders' }),
 *   jdbcSink({ jdbcUrl: 'mysql://localhost/reports', tableName: 'orders' }),
 * );
 * ```
 */
export async function pipe(source: Source, sink: Sink, options: PipeOptions = {}): Promise<FlowReport> {
  const nodes = [
    { id: 'source', node: source },
    ...(options.transforms ?? []).map((node, index) => ({ id: `transform-${index + 1}`, node })),
    { id: 'sink', node: sink },
  ];
  const graph = nodes.map((entry, index) => ({
    ...entry,
    outputs: nodes.slice(index + 1, index + 2).map(({ id }) => id),
  }));
  const flow = (await runJob(graph, options)).flows[0] as FlowReport;
  if (flow.error) throw flow.error;
  if (flow.interrupted && (!flow.streaming || options.once)) {
    const message = `interrupted after ${flow.written} rows were committed to ${quoted(flow.target)}`;
    throw new RowlineError('fatal', 'INTERRUPTED', message, { cause: options.signal?.reason });
  }
  return flow;
}

/**
 * Rejects only for a bad graph or bad options. Any other failure is on its flow in the report.
 *
 * @example
 * ```ts
 * import { jdbcSource } from '@rowline/jdbcsource';
 * import { runJob } from '@rowline/runner';
 * import { stdoutSink } from '@rowline/stdio';
 *
 * const orders = jdbcSource({ jdbcUrl: 'postgres://localhost/shop', query: 'SELECT * FROM orders' });
 * const { flows } = await runJob([
 *   { id: 'orders', node: orders, outputs: ['print'] },
 *   { id: 'print', node: stdoutSink() },
 * ]);
 * for (const { error } of flows) if (error) throw error;
 * ```
 */
export async function runJob(graph: Graph, options: JobOptions = {}): Promise<JobReport> {
  return startJob(graph, options).result;
}

/**
 * As `runJob`, with a view of its progress.
 *
 * @example
 * ```ts
 * import { type Graph, startJob } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * const job = startJob(graph);
 * const timer = setInterval(() => console.log(job.progress().written), 1000);
 * await job.result;
 * clearInterval(timer);
 * ```
 */
export function startJob(graph: Graph, options: JobOptions = {}): RunningJob {
  const settings = settingsOf(options);
  const branches = branchesOf(graph, settings);
  if (settings.shard) refuseUnshardable(branches.flatMap(({ routes }) => routes));
  const job = new Job(branches, settings);
  settings.metrics?.watch(job);
  return job;
}

class Job implements RunningJob {
  readonly result: Promise<JobReport>;
  readonly #settings: Settings;
  readonly #routeRuns: ReadonlyMap<Branch, readonly RouteRun[]>;
  readonly #runs = new Map<Branch, Promise<void>>();
  readonly #budget = new MemoryBudget();
  readonly #slots: Semaphore;
  readonly #branchOf: ReadonlyMap<RouteRun, Branch>;
  /** Aborted for a branch that must not wait for a slot, as one that holds a slot waits for it. */
  readonly #hurries: ReadonlyMap<Branch, AbortController>;
  readonly #moments: Moments;
  readonly #startedAt = performance.now();
  #endedAt: number | undefined;

  constructor(branches: readonly Branch[], settings: Settings) {
    this.#settings = settings;
    this.#slots = new Semaphore(settings.maxParallel);
    const allRoutes = branches.flatMap(({ routes }) => routes);
    const runsOf = ({ routes }: Branch): RouteRun[] =>
      routes.map((route) => new RouteRun(route, allRoutes, settings, (run) => this.#afterFailure(run)));
    this.#routeRuns = new Map(branches.map((branch) => [branch, runsOf(branch)]));
    this.#branchOf = new Map(
      [...this.#routeRuns].flatMap(([branch, runs]) => runs.map((run) => [run, branch])),
    );
    this.#hurries = new Map(branches.map((branch) => [branch, new AbortController()]));
    const links = new RouteLinks(this.#allRuns(), settings);
    const parents = new ParentWaits(links, {
      before: (run) => this.#before(run),
      hurry: (run) => this.#hurry(run),
      runAgain: (run) => runBranch([run], settings, this.#budget).then(() => run.end()),
    });
    for (const run of this.#allRuns()) run.parents = parents;
    this.#moments = new Moments(links);
    this.result = this.#run();
  }

  progress(): JobReport {
    const flows = this.#allRuns().map((run) => run.report());
    const elapsedMs = Math.round((this.#endedAt ?? performance.now()) - this.#startedAt);
    return { ...totalOf(flows), flows, elapsedMs };
  }

  lags(): Promise<(Lag | undefined)[]> {
    const { log, signal } = this.#settings;
    const context = { log, signal: AbortSignal.any([signal, AbortSignal.timeout(LAG_TIMEOUT_MS)]) };
    return Promise.all(
      this.#allRuns().map(
        ({ route, position }) =>
          position && route.source.node.lag?.(context, position).catch(() => undefined),
      ),
    );
  }

  #allRuns(): RouteRun[] {
    return [...this.#routeRuns.values()].flat();
  }

  async #run(): Promise<JobReport> {
    const { signal } = this.#settings;
    const stop = (): void => {
      for (const run of this.#allRuns()) run.stop();
    };
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    await this.#moments.plan(this.#allRuns(), (run, other) => this.#dependsOn(run, other));
    await Promise.all([...this.#routeRuns.keys()].map((branch) => this.#runOnce(branch)));
    signal.removeEventListener('abort', stop);
    if (this.#allRuns().every((run) => run.succeeded)) await forgetLoads(this.#allRuns(), this.#settings);
    this.#endedAt = performance.now();
    return this.progress();
  }

  #runOnce(branch: Branch): Promise<void> {
    const run = this.#runs.get(branch) ?? this.#runInTurn(branch);
    this.#runs.set(branch, run);
    return run;
  }

  async #runInTurn(branch: Branch): Promise<void> {
    const runs = this.#routeRuns.get(branch) ?? [];
    for (const [earlier, theirs] of this.#routeRuns) {
      const name = branch.after.find((id) => earlier.ids.has(id));
      if (name === undefined) continue;
      await this.#runOnce(earlier);
      if (theirs.every((run) => run.succeeded)) continue;
      const error = new RowlineError(
        'fatal',
        'NOT_RUN',
        `not run, because it is after ${quoted(name)}, which failed`,
      );
      for (const run of runs) {
        if (theirs.some((other) => other.error)) run.fail(error);
        else run.interrupt();
      }
    }
    const parents = runs.flatMap((run) => this.#moments.parentsOf(run));
    await Promise.all(parents.map((parent) => this.#runOnce(this.#branchOf.get(parent) as Branch)));
    const releaseSlot = runs.some((run) => run.endless)
      ? undefined
      : await this.#slots.acquire(this.#hurries.get(branch)?.signal).catch(() => undefined);
    if (runs.some((run) => run.signal.aborted)) for (const run of runs) run.interrupt();
    else await runBranch(runs, this.#settings, this.#budget);
    for (const run of runs) run.end();
    for (const run of runs) await this.#moments.leave(run);
    releaseSlot?.();
  }

  /** The routes that must end before this one's branch starts. */
  #before(run: RouteRun): RouteRun[] {
    const branch = this.#branchOf.get(run) as Branch;
    const named = [...this.#routeRuns].flatMap(([{ ids }, runs]) =>
      branch.after.some((id) => ids.has(id)) ? runs : [],
    );
    return [...named, ...(this.#routeRuns.get(branch) ?? []).flatMap((own) => this.#moments.parentsOf(own))];
  }

  #dependsOn(run: RouteRun, other: RouteRun, seen = new Set<RouteRun>()): boolean {
    if (this.#branchOf.get(run) === this.#branchOf.get(other)) return true;
    return this.#before(run).some((next) => !seen.has(next) && this.#dependsOn(next, other, seen.add(next)));
  }

  #hurry(run: RouteRun): void {
    const hurry = this.#hurries.get(this.#branchOf.get(run) as Branch) as AbortController;
    if (hurry.signal.aborted) return;
    hurry.abort();
    for (const earlier of this.#before(run)) this.#hurry(earlier);
  }

  /** Work that will end by itself goes on. Work that may never end stops, or the failure would go unseen. */
  #afterFailure(failed: RouteRun): void {
    for (const run of this.#allRuns()) {
      const { source } = run.route;
      const sharesInput = !source.node.repeatable && source.id === failed.route.source.id;
      // Later, so that an error which several routes share reaches them all as an error.
      if (run.endless || sharesInput) queueMicrotask(() => run.stop());
    }
  }
}
