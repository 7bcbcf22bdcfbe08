import type { Column } from '../column';
import type { Batch, Operation, Position } from './batch';
import type { NodeContext, Problem } from './context';
import type { DatabasePlace, Takes } from './sink';

/**
 * Where rows come from. Making one connects to nothing. The caller asks for a plan, reads its parts side
 * by side, and closes it. A source never retries: it throws a transient error, and the caller reads again.
 */
export interface Source {
  readonly role: 'source';
  /** Its batches may carry positions. Each sink then gets a read of its own, from its own position. */
  readonly resumable: boolean;
  /** A read ends by itself. Otherwise it is a stream, which ends only with `once` or the signal. */
  readonly bounded: boolean;
  /** The operations that its batches may hold. */
  readonly emits: readonly Operation[];
  /** It is a stream of polls, and follows a read's `pacer`. */
  readonly polls?: boolean;
  /** It can read at the `moment` that a plan is given. */
  readonly readsMoment?: boolean;
  /** Its changes name their tables. */
  readonly namesTables?: boolean;
  /** A read can start again. Not so for standard input. */
  readonly repeatable: boolean;
  /**
   * Names what a bounded source loads, such as a path. A job with no name of its own then keeps its checkpoint
   * under this one, and only until it has succeeded.
   */
  readonly loadName?: string;
  /** The column that parts and shards are split on. Without one, a source cannot be sharded. */
  readonly partitionColumn?: string;
  plan(context: NodeContext, request?: PlanRequest): Promise<SourcePlan>;
  /** The position just after a value that a user typed, for `rowline state set`. */
  positionAfter?(context: NodeContext, text: string): Promise<Position>;
  /** For `rowline state keep`: the same `value` of a position, no longer tied to the server that it came from. */
  detachPosition?(position: Omit<Position, 'pages'>): unknown;
  /** How far the source has gone on past a position, if it can tell. */
  lag?(context: NodeContext, position: Omit<Position, 'pages'>): Promise<Lag | undefined>;
  /** For `rowline state reset`: removes what the job of this position has made in the source, and describes it. */
  release?(context: NodeContext, position: Omit<Position, 'pages'>): Promise<readonly string[]>;
  /** Connects, changes nothing, and reports all that would go wrong. */
  check?(context: NodeContext): Promise<SourceCheck>;
}

export interface Lag {
  /** Since the source was at the position. 0 if it still is. */
  readonly seconds: number;
  /** Of its log after the position. */
  readonly bytes: number;
  /** Of the log that it keeps for this job, if it keeps any on a job's behalf. */
  readonly retainedBytes?: number;
}

export interface PlanRequest {
  readonly shard?: Shard;
  /** Plan one part whatever the options say, because a sink needs the rows in order. */
  readonly ordered?: boolean;
  readonly moment?: Moment;
}

/** Sources that are given the same one show their database as it was when the first of them was planned. */
export interface Moment {
  /** Where the job writes. A source that reads from there must see what earlier branches have written. */
  readonly written: readonly DatabasePlace[];
  /** Calls `close` once the last of those sources has ended. */
  atEnd(close: () => Promise<void>): void;
}

export interface Shard {
  readonly index: number;
  readonly count: number;
}

export interface SourcePlan {
  /**
   * What its positions depend on, by name (database, query). A checkpoint for another is refused. It is stored and
   * shown, so it holds no secrets, except in `query`, of which the runner keeps only a digest.
   */
  readonly identity: Readonly<Record<string, string>>;
  readonly parts: readonly SourcePart[];
  /** It sees for itself what the target lacks, so a target that was emptied is no reason to refuse the job. */
  readonly refillsTarget?: boolean;
  close?(): Promise<void>;
}

export interface SourcePart {
  /** Keys its checkpoint: empty for a whole source, else `index/count` over all shards and parts. */
  readonly id: string;
  /** Holds a connection only while it is being iterated. Once the signal aborts, it throws the reason. */
  read(context: NodeContext, request: ReadRequest): AsyncIterable<Batch>;
  /**
   * The sink has committed everything up to this position, so the source may forget it. It can be called
   * after the read has ended, until the plan is closed. A failure is logged, and the job goes on.
   */
  acknowledge?(position: Position): Promise<void>;
}

export interface ReadRequest {
  /** The most rows in one batch. */
  readonly batchRows: number;
  readonly position?: Position;
  /** The positions that the caller has use for. `inner`: all, unless the whole read is one batch. All by default. */
  readonly positions?: 'all' | 'inner' | 'none';
  /** A streaming read ends once it has caught up. */
  readonly once?: boolean;
  /**
   * How the sink takes a row that it has had before. `wanted`: it updates, so send a changed row again.
   * `tolerated`: send again when in doubt. `never`, the default: fail when in doubt.
   */
  readonly repeats?: 'wanted' | 'tolerated' | 'never';
  /** The sink's, as far as any transforms before it allow. */
  readonly takes?: Takes;
  readonly pacer?: Pacer;
  /** Called when a streaming read changes state. */
  readonly onStatus?: (status: 'reading' | 'caught-up') => void;
}

/** Lets the caller have a poll out of turn, when rows of another source wait for those that they refer to. */
export interface Pacer {
  /** Call before each poll. If it gives true, the poll must find every row that has been committed. */
  beginPoll(): boolean;
  /** Call after each poll, in place of sleeping. It may end early, and rejects once the read's signal aborts. */
  pause(ms: number): Promise<void>;
}

export interface SourceCheck {
  readonly problems: readonly Problem[];
  readonly columns?: readonly Column[];
}

/** Rewrites batches between a source and a sink, keeping their positions and rejects. */
export interface Transform {
  readonly role: 'transform';
  /** It treats a row the same whatever its values, and also rewrites a batch's `merged`. */
  readonly takesMerged?: boolean;
  apply(batch: Batch, context: NodeContext): Promise<Batch>;
  /** What it makes of these columns, if it can tell without rows. For `rowline check`. */
  columnsAfter?(columns: readonly Column[]): readonly Column[];
}
