import type { Column } from '../column';
import type { Batch, Operation, Reject, RowChange } from './batch';
import type { NodeContext, Problem } from './context';
import type { StateRequest, StateStore, StateWriter } from './state';

/**
 * Where changes go. Making one connects to nothing. The caller opens a session, and runs one transaction
 * after another on it. A sink never retries: it throws a transient error, and the caller begins again.
 */
export interface Sink {
  readonly role: 'sink';
  /** Names what it writes to, such as `public.readings`. It is a job's default name. */
  readonly target: string;
  /** A graph is refused if a source emits an operation that its sink does not accept. */
  readonly accepts: readonly Operation[];
  readonly takes?: Takes;
  /** It has no table of its own, so each change must name one. */
  readonly needsTableNames?: boolean;
  /** Set only if the user set it. It is then the most rows in a transaction that the source lets be cut. */
  readonly batchSize?: number;
  /** What becomes of a row that is sent again. */
  readonly onRepeat: 'duplicates' | 'updates' | 'skips';
  /** A read is to replace all its rows. The caller sends one transaction, which begins by deleting them. */
  readonly replacesRows?: boolean;
  /** The columns that it updates rows by. */
  readonly keyColumns?: readonly string[];
  /** Repeats are accepted, so a checkpoint outside the target will do. */
  readonly atLeastOnce: boolean;
  /** One session must serve every source and part, a transaction at a time, as for standard output. */
  readonly singleSession?: boolean;
  /** The same sink, but refusing a row whose key exists. A replay sends it what might be out of date. */
  insertOnly?(): Sink;
  /** What it commits lasts only once `finish` has run, so no position is saved for it, and a stream is refused. */
  readonly publishesAtEnd?: boolean;
  /** Connects and checks the target. */
  open(context: NodeContext): Promise<SinkSession>;
  /** Connects, and says what refers to its table, so that a job can write parents before their children. */
  links?(context: NodeContext): Promise<TableLinks>;
  /** Connects, changes nothing, and reports all that would go wrong with rows of these columns. */
  check?(context: NodeContext, input: SinkInput): Promise<readonly Problem[]>;
}

/** What a sink can do for the changes of a log, so that their source need not. */
export interface Takes {
  /** It needs only their net effect. With `keeping-deleted`, that includes the last values of deleted rows. */
  readonly merged?: 'net' | 'keeping-deleted';
  /** It carries out a change's `cascades`. */
  readonly cascades?: boolean;
}

export interface DatabasePlace {
  readonly server: string;
  readonly database: string;
}

export interface TableLinks extends DatabasePlace {
  /** Absent if the sink names no table, or has yet to make it. */
  readonly table?: string;
  /** The tables that have a foreign key to it, named in the same way. */
  readonly children: readonly string[];
}

export interface SinkInput {
  readonly columns?: readonly Column[];
  /** The job will keep a checkpoint. */
  readonly streaming: boolean;
}

/** Has at most one transaction open. After a transient error, it reconnects at the next call. */
export interface SinkSession {
  /** The columns that it updates rows by, where the target had to say. */
  readonly keyColumns?: readonly string[];
  /**
   * Encodes a batch ahead of its `apply`, while the one before it is on the wire. Gives roughly the memory
   * that the result adds to the batch's own. Never throws.
   */
  prepare?(batch: Batch): number;
  /**
   * For each row of a change that has been applied, a text that is the same for all versions of that row, if it
   * has a key. By it the runner knows which dead letters a later change has made out of date.
   */
  rowKeys?(change: RowChange): readonly (string | undefined)[];
  begin(options?: TransactionOptions): Promise<SinkTransaction>;
  /**
   * The state that it keeps inside the target, if it has transactions. Fails with the code
   * `NO_STATE_TABLES`, and the SQL for an administrator, if a table is missing and cannot be created.
   */
  state?(request: StateRequest): Promise<StateStore>;
  /** Nothing is waiting to be written, and `close` may never come. It must not keep the process alive. */
  rest?(): void;
  /** Called once after the last commit of a job that succeeded, to end the output. */
  finish?(): Promise<void>;
  close(): Promise<void>;
}

export interface TransactionOptions {
  /** Refuse single rows whatever the sink's `onRowError` says. */
  readonly isolateRows?: boolean;
}

export interface ApplyOptions {
  /**
   * More batches follow. A sink that needs them first, as for a row that refers to a later one, may write nothing
   * and throw an error of kind `row` with the code `WANTS_MORE`. It then gets these batches again, with more.
   */
  readonly hasMore?: boolean;
  /** After any error of kind `row`, fewer batches are tried. A sink that would be faster so may throw one. */
  readonly canSplit?: boolean;
  /** Unless a row is rejected or skipped, `commit` comes next. The sink may then commit now, and save a round trip. */
  readonly commitsNext?: boolean;
}

/** Ends with `commit`, or with `rollback` after any error, that of `commit` included. */
export interface SinkTransaction {
  /**
   * Called again for as long as the last batch `continues`. An error of kind `row` makes the caller try
   * fewer batches, so as to commit those before the bad row.
   */
  apply(batches: readonly Batch[], options?: ApplyOptions): Promise<Applied>;
  /** Present if the session has `state`. */
  readonly state?: StateWriter;
  /** Whatever it throws, nothing was written, except for an error of kind `unknown-outcome`. */
  commit(): Promise<void>;
  /** Never throws. */
  rollback(): Promise<void>;
}

/** Each row of the batches was written, skipped or rejected. A row that is deleted counts as written. */
export interface Applied {
  readonly written: number;
  /** Left out by INSERT_IGNORE, or by a trigger. */
  readonly skipped: number;
  readonly rejects: readonly RowReject[];
}

/** A row that the sink refused, with its place in the batches of the call. */
export interface RowReject extends Reject {
  readonly batch: number;
  /** Index into the changes of that batch. */
  readonly change: number;
  /** Index into the rows of that change. */
  readonly row: number;
}
