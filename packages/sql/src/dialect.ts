import type { Column, ColumnType, Logger, Row, RowSet, Value, WireRows } from '@rowline/core';
import type { Table, TableColumn, TableName } from './table';

/**
 * All that Rowline needs to know of one database, as a few small roles. A dialect throws its driver's
 * errors as they are, for `classify` to sort, or a `RowlineError` of its own. It never retries.
 */
export interface Dialect<C extends Connection = Connection> {
  /** For messages: `PostgreSQL`. */
  readonly name: string;
  /** Reads the URL, without I/O. A bad one is an error of kind `config` that does not repeat the URL. */
  endpoint(url: string, credentials: Credentials | undefined): Endpoint<C>;
  readonly syntax: Syntax;
  readonly catalogue: Catalogue<C>;
  readonly reader: Reader<C>;
  readonly transactions: Transactions<C>;
  /** Refuses a table that it cannot write to atomically. Called again after each reconnection. */
  writer(connection: C, target: WriteTarget): Promise<TableWriter>;
  /** Without one, late commits are covered only by `lookback`. */
  fence?(connection: C, request: FenceRequest): Promise<Fence>;
  classify(error: unknown): Fault;
}

export interface Credentials {
  readonly username: string;
  readonly password?: string;
}

export interface Endpoint<C extends Connection = Connection> {
  /** For messages: `host:5432/shop`. */
  readonly address: string;
  /** The database's name, which a checkpoint is tied to. */
  readonly database: string;
  /** Passwords from the URL or the credentials, to be blanked in every message. */
  readonly secrets: readonly string[];
  /** Must time out by itself. */
  connect(log: Logger): Promise<C>;
}

export type Parameter = string | null;

export interface QueryResult {
  /** Every value as text. */
  readonly rows: readonly (readonly (string | null)[])[];
  /** Rows matched by an INSERT, UPDATE or DELETE. */
  readonly affected: number;
}

/** Runs one statement at a time, and commits each one that is outside a transaction. */
export interface Connection {
  /** For small results. Parameters may be of any length. */
  query(sql: string, parameters?: readonly Parameter[]): Promise<QueryResult>;
  /** Bytes sent and received so far. While it grows, the peer is alive. */
  traffic?(): number;
  /** Whether the server is still working for `other`, a connection that has gone silent. */
  isServing?(other: this): Promise<boolean>;
  /** Ends the server's side of `other`, which is given up, so that its locks do not block the next try. */
  evict?(other: this): Promise<void>;
  close(): Promise<void>;
  /** Drops the link at once. Calls in progress must then reject. */
  destroy(): void;
}

/** What it takes to tell SQL's words from its strings and comments. */
export interface Lexicon {
  /** Each opening quote with its closing one, besides `'`. */
  readonly quotes: Readonly<Record<string, string>>;
  readonly backslashEscapes?: boolean;
  /** `#` starts a comment, and `--` does only before white space. */
  readonly hashComments?: boolean;
  readonly nestedComments?: boolean;
  /** `$tag$…$tag$` and `E'…'`. */
  readonly dollarQuotes?: boolean;
  /** `q'[…]'`. */
  readonly alternativeQuotes?: boolean;
}

export interface Syntax {
  readonly lexicon: Lexicon;
  /** Quotes a name exactly as given. */
  quote(name: string): string;
  /** The name to give a new table or column that the user spelled so. As spelled, unless given. */
  newName?(name: string): string;
  /** The placeholder of a parameter, counted from 0. */
  parameter(index: number): string;
  /** A typed literal for a canonical cell that is not null, which compares exactly with such a column. */
  literal(value: Value, type: ColumnType): string;
  /** The column type that holds every value of `type`. With `key`, one that a primary key accepts. */
  typeName(type: ColumnType, key: boolean): string;
  /** Whether ORDER BY takes a column of this scalar type. It does, unless this says otherwise. */
  isSortable?(type: ColumnType): boolean;
  /** Keeps the first rows of a query that starts with SELECT and has an ORDER BY. */
  limit(select: string, rows: number): string;
  /**
   * A hash of a value that is not null, modulo `count`. The hash must be the same for equal values, for ever,
   * and must not depend on `count`, so that the buckets of a finer split nest in those of a coarser one.
   */
  bucket(expression: string, type: ColumnType, count: number): string;
}

export interface Catalogue<C extends Connection = Connection> {
  /** `undefined` if there is no such table or view. */
  table(connection: C, name: TableName): Promise<Table | undefined>;
  /** Moves the generators of the table's identity columns past the values that it holds. */
  advanceIdentity?(connection: C, table: Table): Promise<void>;
}

export interface ResultColumn extends Column {
  /** The table column that it shows unchanged, if it is one and the database can tell. */
  readonly origin?: { readonly table: TableName; readonly column: string };
}

export interface ReadOptions {
  /** The most rows in a row set. Each also ends at about `BATCH_BYTES`. */
  readonly batchRows: number;
  /** Rows to ask for at a time, where the protocol asks. */
  readonly fetchSize: number;
  /** From `shareSnapshot`. */
  readonly snapshot?: string;
}

export interface Reader<C extends Connection = Connection> {
  /** The columns of a query, without reading its rows. */
  describe(connection: C, sql: string): Promise<readonly ResultColumn[]>;
  /**
   * Streams committed rows in the query's order, as canonical cells, no faster than they are taken. A
   * result cut short must throw. If the caller stops early, it destroys the connection.
   */
  read(connection: C, sql: string, options: ReadOptions): AsyncIterable<RowSet>;
  /** Names a snapshot that other connections can read from while this one stays open. */
  shareSnapshot?(connection: C): Promise<string>;
}

export interface OpenTransaction {
  /** For `outcome`. */
  readonly id?: string;
  /** The table's `layout` now, which must then hold until the transaction ends. */
  readonly layout?: string;
}

export interface Transactions<C extends Connection = Connection> {
  begin(connection: C, table: Table): Promise<OpenTransaction>;
  /** Must throw unless it committed. */
  commit(connection: C): Promise<void>;
  /** Harmless if the database has rolled back already. */
  rollback(connection: C): Promise<void>;
  /** Sets the transaction's one savepoint, in place of any before it. `first` says there is none yet. */
  savepoint(connection: C, first: boolean): Promise<void>;
  /** Keeps the savepoint. `false` if the error took the whole transaction with it. */
  rollbackToSavepoint(connection: C): Promise<boolean>;
  /** What became of a transaction whose connection was lost. */
  outcome?(connection: C, id: string): Promise<'committed' | 'rolled-back' | 'running' | 'unknown'>;
}

export type WriteMode = 'INSERT' | 'UPSERT' | 'INSERT_IGNORE';

export interface WriteTarget {
  readonly table: Table;
  readonly mode: WriteMode;
  /** One of the table's unique keys. Empty for INSERT, and for an INSERT_IGNORE that any key may stop. */
  readonly key: readonly TableColumn[];
  /** Write given values even into identity columns that refuse them. */
  readonly keepIdentity: boolean;
}

/**
 * Writes rows as INSERT would: with constraints, triggers and defaults, and never changing a value with
 * only a warning. Cells arrive canonical and checked against their columns' types.
 *
 * UPSERT matches on the key alone and sets only the given columns, so a row that exists needs no others.
 * If a key comes twice in one `write`, either apply the rows in order or throw an error of kind `row`.
 */
export interface TableWriter<Chunk = unknown> {
  /** In INSERT mode, `encode` takes `undefined` cells and writes the column's default for them. */
  readonly takesDefaults?: boolean;
  /** Turns rows into what `write` sends, without I/O. `columns` may be empty: all defaults. */
  encode(columns: readonly TableColumn[], rows: readonly Row[]): Chunk;
  /** A chunk made of the source's own bytes, if they are exactly what these columns take. */
  passThrough?(columns: readonly TableColumn[], wire: WireRows, rows: number): Chunk | undefined;
  /** Runs inside a transaction. Resolves to the number of rows that it left out without an error. */
  write(columns: readonly TableColumn[], chunks: readonly Chunk[]): Promise<number>;
}

export interface FenceRequest {
  readonly watermark: ResultColumn;
  /** The table that the watermark comes from, if it is known. */
  readonly table: Table | undefined;
  /** The user's query, for a database that does not say where a column comes from. */
  readonly query: string;
}

/** Knows who may still commit a row below the highest watermark in sight. */
export interface Fence {
  /** A sentence for the log: which late commits it covers. */
  readonly guarantee: string;
  /**
   * Notes the writers in flight. `candidates` is a query of the rows about to be read, with the watermark
   * as its one column, for a fence that looks for uncommitted rows.
   */
  raise(candidates: string): Promise<Barrier>;
}

export interface Barrier {
  /** Describes each of the noted writers that has not ended yet. */
  blockers(): Promise<readonly string[]>;
}

export interface Fault {
  /** `transient` includes a lost connection; `row` only what another row would not cause. */
  readonly kind: 'transient' | 'row' | 'fatal';
  readonly message: string;
  readonly code?: string;
  readonly column?: string;
  /** The likely culprit, counted from 0 over the rows of the failed `write`. */
  readonly row?: number;
}
