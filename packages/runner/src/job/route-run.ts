import { isRowlineError, type Logger, type Moment, messageOf, type Position } from '@rowline/core';
import type { Counts, FlowReport, FlowStatus } from '../api';
import type { RouteKey } from '../checkpoints/store';
import { PollDemand } from '../delivery/poll-demand';
import type { Route } from '../graph/routes';
import { jobName, type Settings, scoped } from '../settings';

export const NO_COUNTS: Counts = { read: 0, written: 0, skipped: 0, rejected: 0 };

export function totalOf(all: readonly Counts[]): Counts {
  const sum = (field: keyof Counts): number => all.reduce((total, counts) => total + counts[field], 0);
  return { read: sum('read'), written: sum('written'), skipped: sum('skipped'), rejected: sum('rejected') };
}

export function asError(error: unknown): Error {
  return error instanceof Error ? error : new Error(messageOf(error));
}

/** What one part of the source adds to the report. */
export interface PartProgress {
  readonly counts: Counts;
  readonly status: FlowStatus;
}

/** The other routes of the job, as far as this one's target refers to theirs. */
export interface Parents {
  mayHaveParents(run: RouteRun): boolean;
  /** Resolves once they have delivered all that their sources had committed by now. */
  waitFor(run: RouteRun): Promise<void>;
}

/** Where parts differ, the flow shows the status that comes first here. */
const URGENCY: readonly FlowStatus[] = [
  'retrying',
  'blocked',
  'standby',
  'connecting',
  'reading',
  'caught-up',
];

/** The progress and the fate of one route. */
export class RouteRun {
  readonly route: Route;
  /** Every route of the job, this one included. */
  readonly allRoutes: readonly Route[];
  readonly job: string;
  readonly key: RouteKey;
  readonly log: Logger;
  /** It runs until it is stopped, so a stop leaves no work unfinished. */
  readonly endless: boolean;
  readonly parts: PartProgress[] = [];
  /** The last that was committed. */
  position: Position | undefined;
  deadLetters: string | undefined;
  retries = 0;
  readonly demand: PollDemand = new PollDemand();
  parents: Parents | undefined;
  /** Set if it must read its source as other routes do. */
  moment: Moment | undefined;

  readonly #stop = new AbortController();
  readonly #onFailure: (run: RouteRun) => void;
  #status: FlowStatus = 'waiting';
  #changedAt = performance.now();
  #elapsedMs = 0;
  #blockedMs = 0;
  #behindMs = 0;
  #error: Error | undefined;
  #interrupted = false;

  constructor(
    route: Route,
    allRoutes: readonly Route[],
    settings: Settings,
    onFailure: (run: RouteRun) => void,
  ) {
    this.route = route;
    this.allRoutes = allRoutes;
    this.job = jobName(settings, route.sink.node);
    this.key = { job: this.job, source: route.source.id, sink: route.sink.id };
    this.log = scoped(settings.log, { source: route.source.id, sink: route.sink.id });
    this.endless = !route.source.node.bounded && !settings.once;
    this.#onFailure = onFailure;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get error(): Error | undefined {
    return this.#error;
  }

  get succeeded(): boolean {
    return !this.#error && (this.endless || !this.#interrupted);
  }

  /** It has read its source to the end, and committed all of it. */
  get isDone(): boolean {
    return this.parts.length > 0 && this.parts.every(({ status }) => status === 'done');
  }

  start(): void {
    this.#enter('connecting');
  }

  /** A part's status has changed. */
  refresh(): void {
    this.#enter(URGENCY.find((status) => this.parts.some((part) => part.status === status)) ?? this.#status);
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Some of its work will not be done, through no fault of its own. */
  interrupt(): void {
    this.#interrupted = true;
    this.stop();
  }

  /** Keeps the first error. One that merely comes of being stopped is an interruption. */
  fail(error: unknown): void {
    if (this.#error) return;
    if (this.signal.aborted && (!isRowlineError(error) || error.kind === 'transient')) {
      this.interrupt();
      return;
    }
    this.#error = asError(error);
    this.stop();
    this.#onFailure(this);
  }

  end(): void {
    if (this.#error) this.#enter('failed');
    else this.#enter(this.#interrupted ? 'interrupted' : 'done');
  }

  report(): FlowReport {
    this.#enter(this.#status);
    const { source, sink } = this.route;
    return {
      ...this.key,
      target: sink.node.target,
      streaming: !source.node.bounded,
      status: this.#status,
      ...totalOf(this.parts.map((part) => part.counts)),
      ...(sink.node.publishesAtEnd && (this.#error || this.#interrupted) && { written: 0 }),
      position: this.position?.label,
      retries: this.retries,
      elapsedMs: Math.round(this.#elapsedMs),
      blockedMs: Math.round(this.#blockedMs),
      behindMs: Math.round(this.#behindMs),
      deadLetters: this.deadLetters,
      error: this.#error,
      interrupted: this.#interrupted && !this.#error,
    };
  }

  #enter(status: FlowStatus): void {
    const now = performance.now();
    const spentMs = URGENCY.includes(this.#status) ? now - this.#changedAt : 0;
    this.#elapsedMs += spentMs;
    if (this.#status === 'blocked') this.#blockedMs += spentMs;
    const caughtUp = this.#status === 'caught-up' || status === 'caught-up' || status === 'done';
    this.#behindMs = caughtUp ? 0 : this.#behindMs + spentMs;
    this.#status = status;
    this.#changedAt = now;
  }
}
