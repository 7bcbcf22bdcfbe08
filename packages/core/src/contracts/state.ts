import type { Reject } from './batch';

/** The checkpoints and dead letters that a sink keeps inside its target. */
export interface StateStore {
  checkpoints(job: string): Promise<StoredCheckpoint[]>;
  /** What these slots of a checkpoint hold, in any order. Without this, a checkpoint's `state` holds its pages. */
  checkpointPages?(key: CheckpointKey, slots: readonly number[]): Promise<string[]>;
  /** With its pages. */
  deleteCheckpoint(key: CheckpointKey): Promise<void>;
  /** A page of the job's dead letters in the order of their ids, from just after `afterId`. */
  deadLetters(job: string, afterId?: string): Promise<DeadLetter[]>;
  inspectTarget(): Promise<TargetFacts>;
}

/**
 * Changes that state inside a transaction. A call may wait for the transaction's next `apply` or `commit`, and
 * its error then comes from there.
 */
export interface StateWriter {
  /** Fails with an error of kind `conflict` unless the stored revision is the one that it `replaces`. */
  saveCheckpoint(checkpoint: CheckpointChange): Promise<void>;
  addDeadLetters(letters: readonly DeadLetter[]): Promise<void>;
  /** Fails with an error of kind `conflict` if one of them is gone. */
  deleteDeadLetters(ids: readonly string[]): Promise<void>;
  /** Adds `suffix` to the id of each that is still there. Needed by a session that has `rowKeys`. */
  markDeadLetters?(ids: readonly string[], suffix: string): Promise<void>;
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
  /** The slots that change with it. The others stay as they are. */
  readonly pages?: readonly CheckpointPage[];
}

/** One of the numbered slots in which a checkpoint keeps the pages of its position. */
export interface CheckpointPage {
  readonly slot: number;
  /** Empty for a slot that is no longer used. */
  readonly base64: string;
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
  /** From the sink's `rowKeys`. The job watches for later versions of a row only if its letter has one. */
  readonly key?: string;
}

export interface StateRequest {
  readonly checkpoints: boolean;
  readonly deadLetters: boolean;
  /** Create the tables if they are missing. Otherwise a missing table reads as empty. */
  readonly create: boolean;
}

export interface TargetFacts {
  /** The name of its database, which a checkpoint kept elsewhere must be tied to. */
  readonly database?: string;
  readonly empty: boolean;
  /** Where the database has one, it changes when the table is recreated or truncated. */
  readonly generation?: string;
}
