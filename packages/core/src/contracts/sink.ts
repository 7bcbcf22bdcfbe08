import type { Column } from '../column';
import type { Batch, Reject } from './batch';
import type { NodeContext, Problem } from './context';

/** Where rows go. Making one connects to nothing. */
export interface Sink {
  readonly role: 'sink';
  /** Names what it writes to, such as `public.readings`. It is part of a job's default name. */
  readonly target: string;
  /** Set only if the user set it. It is then exactly the most rows in one `write`. */
  readonly batchSize?: number;
  /** What becomes of a row that is sent again. */
  readonly onRepeat: 'duplicates' | 'updates' | 'skips';
  /** The columns that it updates rows by. */
  readonly keyColumns?: readonly string[];
  /** Repeats are accepted, so a checkpoint outside the target will do. */
  readonly atLeastOnce: boolean;
  /** One writer must serve every source and part, as for standard output. */
  readonly singleWriter?: boolean;
  /** Connects and checks the target. Each call gives a writer with a connection of its own. */
  open(context: NodeContext): Promise<SinkWriter>;
  /** Connects, changes nothing, and reports all that would go wrong with rows of these columns. */
  check?(context: NodeContext, input: SinkInput): Promise<readonly Problem[]>;
}

export interface SinkInput {
  readonly columns?: readonly Column[];
  readonly streaming: boolean;
}

/** Takes one call at a time, `prepare` aside. After a transient error it reconnects at the next call. */
export interface SinkWriter {
  /** The columns that it updates rows by, where the target had to say. */
  readonly keyColumns?: readonly string[];
  /**
   * Encodes a batch ahead of its `write`, while the one before it is on the wire. Gives roughly the memory
   * that the result adds to the batch's own. Never throws.
   */
  prepare?(batch: Batch): number;
  /**
   * Writes the batches in one transaction. Whatever it throws, nothing was written, except for an error
   * of kind `unknown-outcome`. After one of kind `row`, write them singly to commit those before it.
   */
  write(batches: readonly Batch[], options: WriteOptions): Promise<WriteResult>;
  /**
   * The state that it keeps inside the target, if it has transactions. Fails with the code
   * `NO_STATE_TABLES`, and the SQL for an administrator, if a table is missing and cannot be created.
   */
  state?(request: StateRequest): Promise<TargetState>;
  /** Called once after the last `write` of a job that succeeded, to end the output. */
  finish?(): Promise<void>;
  close(): Promise<void>;
}

export interface WriteOptions {
  /** Saved in the same transaction, or the write fails with an error of kind `conflict`. */
  readonly checkpoint?: CheckpointChange;
  /**
   * Called before the commit with the records that the sink refused, if any; it may throw to roll back.
   * The dead letters that it returns are stored in the same transaction.
   */
  readonly beforeCommit: (rejects: readonly RowReject[]) => Promise<readonly DeadLetter[]>;
  /** Ids of stored dead letters to delete in the same transaction; a `conflict` if one is gone. */
  readonly resolves?: readonly string[];
  /** Refuse single rows whatever the sink's `onRowError` says. */
  readonly isolateRows?: boolean;
}

export interface RowReject extends Reject {
  /** Index into the batches of the call. */
  readonly batch: number;
  /** Index into that batch. */
  readonly row: number;
}

/** The rows of the batches are exactly `written + skipped + rejected`. */
export interface WriteResult {
  readonly written: number;
  /** Left out by INSERT_IGNORE, or by a trigger. */
  readonly skipped: number;
  readonly rejected: number;
}

export interface CheckpointKey {
  readonly job: string;
  readonly source: string;
  readonly part: string;
  readonly sink: string;
}

export interface StoredCheckpoint {
  readonly key: CheckpointKey;
  /** Random, and new with each save, so a writer can tell whether its own save landed. */
  readonly revision: string;
  /** The runner's JSON. */
  readonly state: string;
}

export interface CheckpointChange extends StoredCheckpoint {
  /** The revision that must be stored now; `undefined` if there must be none. */
  readonly replaces: string | undefined;
}

export interface DeadLetter extends Reject {
  readonly id: string;
  readonly job: string;
  /** The node that refused it. */
  readonly node: string;
  /** The sink that it was bound for, and that a replay sends it to. */
  readonly sink: string;
  /** ISO 8601, in UTC. */
  readonly time: string;
}

export interface StateRequest {
  readonly checkpoints: boolean;
  readonly deadLetters: boolean;
  /** Create the tables if they are missing. Otherwise a missing table reads as empty. */
  readonly create: boolean;
}

export interface TargetState {
  checkpoints(job: string): Promise<StoredCheckpoint[]>;
  deleteCheckpoint(key: CheckpointKey): Promise<void>;
  /** A page of the job's dead letters in the order of their ids, from just after `afterId`. */
  deadLetters(job: string, afterId?: string): Promise<DeadLetter[]>;
  inspectTarget(): Promise<TargetFacts>;
}

export interface TargetFacts {
  /** The name of its database, which a checkpoint kept elsewhere must be tied to. */
  readonly database?: string;
  readonly empty: boolean;
  /** Where the database has one, it changes when the table is recreated or truncated. */
  readonly generation?: string;
}
