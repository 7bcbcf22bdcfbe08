import type { DagNode, Lag, Logger, PoolOptions, Shard } from '@rowline/core';
import type { DlqConfig } from './dead-letters/config';

/** A node's place in a graph. */
export interface NodeEdges {
  readonly id: string;
  readonly outputs?: readonly string[];
  /** Nodes whose branches must have succeeded before this node's branch starts. */
  readonly after?: readonly string[];
}

export interface GraphNode extends NodeEdges {
  readonly node: DagNode;
}

export type Graph = readonly GraphNode[];

/** All that is needed to judge the shape of a graph. */
export interface NodeOutline extends NodeEdges {
  /** `undefined` if it is not known, which spares the node the checks that depend on it. */
  readonly role: DagNode['role'] | undefined;
  readonly streaming?: boolean;
  /** The node itself, if it could be made, for the checks of what a source emits and a sink accepts. */
  readonly node?: DagNode;
}

export interface GraphProblem {
  /** Absent for a problem of the whole graph. */
  readonly node?: string;
  readonly field?: 'id' | 'outputs' | 'after';
  readonly message: string;
}

/** What finds a job's checkpoints and dead letters. */
export interface JobIdentity {
  /** Unless given, each sink's target names the job. */
  readonly jobId?: string;
  /** For local checkpoints and dead letters; `.rowline` unless given. */
  readonly stateDir?: string;
  readonly dlqConfig?: DlqConfig;
  readonly shard?: Shard;
  readonly log?: Logger;
  readonly signal?: AbortSignal;
}

export interface JobOptions extends JobIdentity {
  /** Streaming sources catch up and end. */
  readonly once?: boolean;
  /** The most batch branches that run at once; 4 unless given. */
  readonly maxParallel?: number;
  /** Bounds the connections to each database: 10 and 1 unless given. Jobs that are given one object share them. */
  readonly pool?: PoolOptions;
  /** Retries in a row, with no progress between them, before it gives up. Only `timing` limits them unless given. */
  readonly maxRetries?: number;
  /** From `serveMetrics`. One may serve several jobs. */
  readonly metrics?: JobObserver;
  readonly timing?: Partial<Timing>;
}

/** How long a job waits for things, in milliseconds. */
export interface Timing {
  /** For a server that has not answered yet in this run. */
  readonly connectMs: number;
  /** For an outage to end, in a batch job or with `once`. A streaming job waits for ever. */
  readonly outageMs: number;
  /** Before the first retry, at most. It doubles with each further one, up to `longestRetryMs`. */
  readonly firstRetryMs: number;
  readonly longestRetryMs: number;
  /** For the write in hand, after the signal aborts. */
  readonly graceMs: number;
  /** For a checkpoint to lie still before a standby takes over. */
  readonly standbyMs: number;
  /** For more rows to fill a transaction. */
  readonly flushMs: number;
}

/** What was committed: `read` is always `written + skipped + rejected`. */
export interface Counts {
  readonly read: number;
  readonly written: number;
  readonly skipped: number;
  readonly rejected: number;
}

export type FlowStatus =
  | 'waiting'
  | 'connecting'
  | 'reading'
  | 'blocked'
  | 'caught-up'
  | 'retrying'
  | 'standby'
  | 'done'
  | 'interrupted'
  | 'failed';

/** The rows that go from one source to one sink, over all the source's parts. */
export interface FlowReport extends Counts {
  readonly job: string;
  readonly source: string;
  readonly sink: string;
  readonly target: string;
  readonly streaming: boolean;
  readonly status: FlowStatus;
  /** The label of the last position committed. */
  readonly position?: string;
  readonly retries: number;
  readonly elapsedMs: number;
  /** In all, waiting for open transactions in the source. */
  readonly blockedMs: number;
  /** Since it last caught up, or else since it started; 0 while it is caught up. */
  readonly behindMs: number;
  /** Where its dead letters went, if it made any: a file's path, or `rowline_dead_letters`. */
  readonly deadLetters?: string;
  /** Why it failed: a `RowlineError`, unless a bug was at fault. */
  readonly error?: Error;
  /** The signal stopped it. That is a clean end for a streaming job, and unfinished work for any other. */
  readonly interrupted: boolean;
}

export interface JobReport extends Counts {
  readonly flows: readonly FlowReport[];
  readonly elapsedMs: number;
}

export interface RunningJob {
  /** Cheap enough to call several times a second. */
  progress(): JobReport;
  /** Asks the source of each flow, in their order, how far behind the flow is. Only a log can tell. Never rejects. */
  lags(): Promise<(Lag | undefined)[]>;
  /** Never rejects: each failure is on its own flow. */
  readonly result: Promise<JobReport>;
}

export interface JobObserver {
  /** Called as a job starts. A job with the same flows as an earlier one carries on from its counts. */
  watch(job: RunningJob): void;
  /** Called after each transaction. */
  committed(flow: Pick<FlowReport, 'job' | 'source' | 'sink'>, seconds: number): void;
}

export interface MetricsOptions {
  /** 0 picks a free one. */
  readonly port: number;
  /** `127.0.0.1` unless given. */
  readonly host?: string;
  /** Labels for every series. */
  readonly tags?: Readonly<Record<string, string>>;
}

/** Serves `/metrics` and `/health`. */
export interface MetricsServer extends JobObserver {
  readonly port: number;
  close(): Promise<void>;
}

export interface StateOptions extends JobIdentity {
  /** Only the checkpoints of this source node. */
  readonly source?: string;
  /** Only the checkpoints of this sink node. */
  readonly sink?: string;
}

export interface CheckpointReport {
  /** From `showState`, for a source that can tell. */
  readonly lag?: Lag;
  /** From `resetState`: what it has removed from the source. */
  readonly removed?: readonly string[];
  readonly job: string;
  readonly source: string;
  readonly part: string;
  readonly sink: string;
  readonly target: string;
  /** `rowline_checkpoints`, or a file's path. */
  readonly storedIn: string;
  /** The position's label. */
  readonly position: string;
  readonly identity: Readonly<Record<string, string>>;
  /** ISO 8601, in UTC. */
  readonly savedAt: string;
}

export interface ReplayOptions extends JobIdentity {
  /** Also send the letters of which it is not known whether their rows have changed since. */
  readonly force?: boolean;
}

export interface ReplayReport {
  readonly sink: string;
  /** Letters that reached the sink, and are gone from the store. */
  readonly replayed: number;
  /** Letters that still fail, or never parsed, and stay. */
  readonly kept: number;
  /** Letters that were dropped, because a later version of their row has come. Absent if there were none. */
  readonly superseded?: number;
  /** Those of `kept` that only `force` lets change a row, as it may be newer. Absent if there were none. */
  readonly held?: number;
  readonly error?: Error;
}
