import type { Cascade, Column, NodeContext, Row, RowSet } from '@rowline/core';
import type { Connection } from './endpoint';
import type { QualifiedName } from './schema';
import type { ListedTable } from './table-list';

/** Reads the log in which a database records its changes. It is loaded only when it is needed. */
export interface ChangeLog<C extends Connection = Connection> {
  /** Changes nothing. `connection` serves the calls of the result, and the caller closes it afterwards. */
  open(connection: C, request: LogRequest): Promise<LogSession>;
}

export interface LogRequest extends Pick<NodeContext, 'log' | 'signal'> {
  /** Names what this reader makes on the server. It is a plain lower-case word. */
  readonly name: string;
  /** The server keeps its log for this reader only while the session's connection lives. */
  readonly isTemporary?: boolean;
}

export interface LogSession {
  /** The log tells of every change to a table's definition, so the catalogue need not be polled. */
  readonly logsDefinitions: boolean;
  /** Each setting or right that is missing, with the SQL that mends it. */
  problems(): Promise<string[]>;
  /** A table that has vanished is left out. */
  describe(tables: readonly ListedTable[]): Promise<SourceTable[]>;
  /** Has the server log exactly these tables for this reader. Says whether that changed anything. */
  publish(tables: readonly SourceTable[]): Promise<boolean>;
  /** Fixes a moment for reading tables. With `isFirst`, the server keeps its log from then on. */
  snapshot(isFirst: boolean): Promise<LogSnapshot>;
  /** Where the log ends. With `isExact`, it waits for commits that have been answered but not yet written. */
  end(isExact: boolean): Promise<number>;
  backlog(place: LogPlace): Promise<Backlog>;
  /** Fails with the code `LOG_LOST` unless the log goes on from `place` with no gap. */
  stream(place: LogPlace, tables: readonly SourceTable[]): Promise<LogStream>;
  /** Every change before this offset is safely stored, so the server may forget it. */
  confirm(offset: number): void;
  /** An offset as the database's own tools write it. */
  label(place: LogPlace): string;
  /** Removes what this reader has made on the server, and describes each thing. */
  remove(): Promise<string[]>;
}

/** A point between two transactions. A dialect adds fields of its own, which must survive `JSON.stringify`. */
export interface LogPlace {
  /** Grows along the log. */
  readonly offset: number;
}

export interface Backlog {
  /** Of the log after a place. */
  readonly bytes: number;
  /** Of the log that the server keeps for this reader, if it keeps any on a reader's behalf. */
  readonly retainedBytes?: number;
}

/** A table as the catalogue has it now. */
export interface SourceTable extends ListedTable {
  /** The columns whose values are in the log. */
  readonly columns: readonly Column[];
  /** The generated columns whose values are not. */
  readonly computed: readonly string[];
  /** The columns by which the log identifies a row. With none, it gives the whole row. */
  readonly key: readonly string[];
  readonly foreignKeys: readonly SourceForeignKey[];
  readonly shape: TableShape;
  /** Why it cannot be followed, and what to do about that. */
  readonly refusal?: string;
}

export interface SourceForeignKey
  extends Pick<Cascade, 'columns' | 'parentColumns' | 'onDelete' | 'onUpdate'> {
  readonly parent: QualifiedName;
  /** The log leaves out what its actions do. */
  readonly isUnlogged: boolean;
}

/** What a checkpoint remembers of a table, to notice changes that the log does not show. */
export interface TableShape {
  /** Changes when another table takes its name, or when its changes were not logged for a while. */
  readonly id: string;
  /** Changes when it is truncated or rewritten. */
  readonly storage: string;
  readonly columns: readonly ColumnShape[];
  readonly partitions?: readonly PartitionShape[];
}

export interface ColumnShape {
  readonly name: string;
  /** As the database spells it. */
  readonly type: string;
  /** Survives a rename, where the database has such a thing. */
  readonly id?: number;
  /** Changes when the column is altered. */
  readonly version?: string;
  /** It has a default, or was added with a value for the rows that were there. */
  readonly isBackfilled?: boolean;
}

export interface PartitionShape {
  /** Changes when it is truncated. */
  readonly id: string;
  /** It was a table of its own first, and may have brought rows. */
  readonly wasAttached: boolean;
}

export interface LogSnapshot {
  /** It shows exactly the transactions before this place. */
  readonly place: LogPlace;
  /** Reads a table's `columns`. One read runs at a time. */
  read(table: SourceTable, batchRows: number): AsyncIterable<RowSet>;
  /** May be called again. */
  close(): void;
}

export interface LogStream {
  /** The next events, of which there may be none. It answers every few seconds, however idle the log is. */
  next(): Promise<LogChunk>;
  /** Tells the server of the last `confirm` first. Never throws. */
  close(): Promise<void>;
}

export interface LogChunk {
  readonly events: readonly LogEvent[];
  /** Roughly the memory that they hold. */
  readonly bytes: number;
}

/** The events of committed transactions, in order. Each transaction ends with a `commit`. */
export type LogEvent = RowEvent | TableEvent | CommitEvent;

export interface RowEvent {
  readonly op: 'insert' | 'update' | 'delete';
  /** Its transaction is in the snapshots whose offsets are greater than this. */
  readonly offset: number;
  readonly table: LoggedTable;
  /** For a delete, the old row, or its key. */
  readonly row: RowImage;
  /** The old row of an update, or its key. Without it, the key has not changed. */
  readonly before?: RowImage;
  /** The writer had turned its foreign keys off. */
  readonly skipsCascades?: boolean;
}

export interface TableEvent {
  /**
   * - `truncate`: the table was emptied.
   * - `define`: its definition may have changed, but not its rows. It may be one that is not followed yet.
   * - `rewrite`: its rows may have changed in ways that are not logged, so it must be copied again.
   * - `unreadable`: its rows were changed by something that cannot be followed.
   */
  readonly op: 'truncate' | 'define' | 'rewrite' | 'unreadable';
  readonly offset: number;
  readonly table: QualifiedName;
  /** The cause of a `rewrite` or an `unreadable`, as a clause. */
  readonly reason?: string;
}

/** It also comes with no transaction, as the log moves on for other tables. */
export interface CommitEvent {
  readonly op: 'commit';
  readonly place: LogPlace;
  /** By the server's clock, in milliseconds since 1970. */
  readonly time: number;
}

/** A row's cells, with `undefined` for those that the log leaves out, or its bytes. */
export type RowImage = Row | EncodedRow;

/** A row that stays as bytes until its values are needed. */
export interface EncodedRow {
  /** The log leaves out some of its cells. */
  readonly isPartial: boolean;
  decode(): Row;
  /** Equal for two rows of a table exactly if their cells at these places are. */
  keyAt(places: readonly number[]): string | number;
}

/** A table as it was when a change was logged. It is the same object until its columns change. */
export interface LoggedTable extends QualifiedName {
  readonly columns: readonly Column[];
  /** Joins rows that are not partial, without decoding them. */
  join?(rows: readonly EncodedRow[]): RowSet;
}
