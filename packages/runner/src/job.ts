import { quoted, RowlineError, type Sink, type Source, type Transform } from '@rowline/core';
import type { FlowReport, Graph, JobOptions, JobReport, RunningJob } from './api';
import { runBranch } from './branch';
import { Flow, totalOf } from './flow';
import { type Branch, branchesOf } from './graph';
import { refuseUnshardable } from './plan';
import { Budget } from './queue';
import { type Settings, settingsOf } from './settings';

export interface PipeOptions extends JobOptions {
  /** Applied in order between the source and the sink. */
  readonly transforms?: readonly Transform[];
}

/**
 * Moves a source's rows to a sink, with checkpoints, retries and dead letters. It rejects if the job fails,
 * and also if the signal aborts it with work left; a streaming job that is aborted resolves.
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

/** Rejects only for a bad graph or bad options. Any other failure is on its flow in the report. */
export async function runJob(graph: Graph, options: JobOptions = {}): Promise<JobReport> {
  return startJob(graph, options).result;
}

/** As `runJob`, with a view of its progress. */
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
  readonly #flows: ReadonlyMap<Branch, readonly Flow[]>;
  readonly #runs = new Map<Branch, Promise<void>>();
  readonly #budget = new Budget();
  readonly #waitingForSlot: (() => void)[] = [];
  readonly #startedAt = performance.now();
  #endedAt: number | undefined;
  #freeSlots: number;

  constructor(branches: readonly Branch[], settings: Settings) {
    this.#settings = settings;
    this.#freeSlots = settings.maxParallel;
    const allRoutes = branches.flatMap(({ routes }) => routes);
    const flowsOf = ({ routes }: Branch): Flow[] =>
      routes.map((route) => new Flow(route, allRoutes, settings, (flow) => this.#afterFailure(flow)));
    this.#flows = new Map(branches.map((branch) => [branch, flowsOf(branch)]));
    this.result = this.#run();
  }

  progress(): JobReport {
    const flows = this.#allFlows().map((flow) => flow.report());
    const elapsedMs = Math.round((this.#endedAt ?? performance.now()) - this.#startedAt);
    return { ...totalOf(flows), flows, elapsedMs };
  }

  #allFlows(): Flow[] {
    return [...this.#flows.values()].flat();
  }

  async #run(): Promise<JobReport> {
    const { signal } = this.#settings;
    const stop = (): void => {
      for (const flow of this.#allFlows()) flow.stop();
    };
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    await Promise.all([...this.#flows.keys()].map((branch) => this.#runOnce(branch)));
    signal.removeEventListener('abort', stop);
    this.#endedAt = performance.now();
    return this.progress();
  }

  #runOnce(branch: Branch): Promise<void> {
    const run = this.#runs.get(branch) ?? this.#runInTurn(branch);
    this.#runs.set(branch, run);
    return run;
  }

  async #runInTurn(branch: Branch): Promise<void> {
    const flows = this.#flows.get(branch) ?? [];
    for (const [earlier, theirs] of this.#flows) {
      const name = branch.after.find((id) => earlier.ids.has(id));
      if (name === undefined) continue;
      await this.#runOnce(earlier);
      if (theirs.every((flow) => flow.succeeded)) continue;
      const error = new RowlineError(
        'fatal',
        'NOT_RUN',
        `not run, because it is after ${quoted(name)}, which failed`,
      );
      for (const flow of flows) {
        if (theirs.some((other) => other.error)) flow.fail(error);
        else flow.interrupt();
      }
    }
    const needsSlot = !flows.some((flow) => flow.endless);
    if (needsSlot && this.#freeSlots-- <= 0) await new Promise<void>((go) => this.#waitingForSlot.push(go));
    if (flows.some((flow) => flow.signal.aborted)) for (const flow of flows) flow.interrupt();
    else await runBranch(flows, this.#settings, this.#budget);
    for (const flow of flows) flow.end();
    if (!needsSlot) return;
    this.#freeSlots++;
    this.#waitingForSlot.shift()?.();
  }

  /** Work that will end by itself goes on. Work that may never end stops, or the failure would go unseen. */
  #afterFailure(failed: Flow): void {
    for (const flow of this.#allFlows()) {
      const { source } = flow.route;
      const sharesInput = !source.node.repeatable && source.id === failed.route.source.id;
      // Later, so that an error which several flows share reaches them all as an error.
      if (flow.endless || sharesInput) queueMicrotask(() => flow.stop());
    }
  }
}
