import type { ColumnType } from '@rowline/core';
import type { Statements } from '../statements/statements';
import type { TableName } from '../table';
import type { Connection, QueryResult } from './endpoint';
import type { ExpressionRules } from './expressions';
import type {
  CheckSchema,
  ColumnSchema,
  Counter,
  DatabaseSchema,
  ForeignKeySchema,
  IndexSchema,
  QualifiedName,
} from './schema';

/** What it takes to copy tables with their definitions. It is loaded only when it is needed. */
export interface SchemaRoles<C extends Connection = Connection> {
  /** A table that has vanished is left out. */
  read(connection: C, tables: readonly QualifiedName[]): Promise<DatabaseSchema>;
  /** `schema` is where the tables will be made, if not in the default one. */
  ddl(connection: C, statements: Statements, schema?: string): Promise<Ddl<C>>;
  /** Fixes one moment for reading these tables. `connect` opens another connection, for a reader. */
  snapshot(connection: C, request: SnapshotRequest<C>): Promise<Snapshot<C>>;
}

export interface SnapshotRequest<C> {
  readonly tables: readonly QualifiedName[];
  /** How many tables the caller would like to read side by side. */
  readonly readers: number;
  connect(): Promise<C>;
}

export interface Snapshot<C = Connection> {
  /** For `ReadOptions`, so that a reader can tell a read of the snapshot. Absent if there is no snapshot. */
  readonly id?: string;
  /** The only connections that see it. Absent if any can, while the first stays open. */
  readonly members?: readonly C[];
  /** Sentences for the user, on where it falls short. */
  readonly caveats: readonly string[];
  /** The names of tables whose rows it no longer shows, because they were truncated or rewritten. */
  spoiled?(among?: readonly QualifiedName[]): Promise<readonly string[]>;
}

/** How close the source is to the target: the same product, the same family, or neither. */
export type Kinship = 'product' | 'family' | 'none';

export type NamedKind = 'table' | 'key' | 'index' | 'check' | 'foreignKey';

/** Writes one server's DDL. Every name that it is given is already the target's. */
export interface Ddl<C extends Connection = Connection> {
  readonly product: string;
  readonly family: string;
  /** Rows are stored in the order of the primary key, which is therefore made with the table. */
  readonly clustersRows: boolean;
  /** The statements of one `run` are all undone if one fails. */
  readonly rollsBack?: boolean;
  /** A table cannot have two columns whose names differ only in case. */
  readonly ignoresColumnCase?: boolean;
  readonly holdsZeroDates?: boolean;
  /** The namespaces that each kind of name must be unique in. One that starts with `table` is a table's own. */
  readonly namespaces: Readonly<Record<NamedKind, readonly string[]>>;
  readonly expressions: ExpressionRules;
  /** The settings that `run` works under, for a script. */
  readonly preamble: readonly string[];
  /** Gives the result of the last statement. They are one transaction, where DDL can be. */
  run(connection: C, statements: readonly string[]): Promise<QueryResult>;
  /** One statement that does the work of both, if there is one. A table is then read or rebuilt only once. */
  merge?(first: string, second: string): string | undefined;
  /** Whether the role may make tables in this schema, and the schema if it is missing. */
  mayCreateIn?(connection: C, schema: string): Promise<boolean>;
  /** Whether a type that the user gave is one. */
  knowsType?(connection: C, sql: string): Promise<boolean>;
  /** None if the schema exists. */
  createSchema(name: string): readonly string[];
  /** One choice for each column, within the limits on rows and keys. */
  chooseTypes(table: TableRequest): readonly TypeChoice[];
  /** Whether this column can number its rows by itself. */
  takesCounter(column: ChosenColumn, counter: Counter): boolean;
  /** A column can number its rows only if an index starts with it. */
  readonly indexesCounters?: boolean;
  createTable(table: NewTable): readonly string[];
  addColumn(table: TableName, column: NewColumn): string;
  /** `undefined` if the database has no such index. */
  addIndex(table: TableName, index: IndexSchema, columns: readonly ChosenColumn[]): string | undefined;
  /** `undefined` if it `isUnchecked`, and the database has no such check. */
  addCheck(table: TableName, check: CheckSchema): string | undefined;
  /** Adds it without looking at the rows, if it can. The words for actions that it lacks are in `lacks`. */
  addForeignKey(table: TableName, key: ForeignKeySchema, isPartitioned: boolean): NewForeignKey;
  dropForeignKey(table: TableName, name: string): string;
  inherit?(table: TableName, parent: TableName): string;
  restartCounter(table: TableName, column: string, counter: Counter & { readonly next: bigint }): string;
  readonly sequences?: SequenceDdl;
  /** Gathers statistics for the query planner. */
  analyze(table: TableName): string | undefined;
}

export interface SequenceDdl {
  create(name: TableName, counter: Counter): string;
  restart(name: TableName, next: bigint): string;
  /** For a default. */
  nextValue(name: TableName): string;
  /** Makes the sequence go when its column does. */
  own?(name: TableName, table: TableName, column: string): string;
}

export interface TableRequest {
  readonly name: TableName;
  readonly kinship: Kinship;
  readonly columns: readonly ColumnRequest[];
  /** The columns of each primary, unique and foreign key, which must be indexed whole. */
  readonly keys: readonly (readonly string[])[];
}

export interface ColumnRequest {
  readonly name: string;
  readonly source: ColumnSchema;
  /** The source's, or a wider one that it shares with the other end of a foreign key. */
  readonly type: ColumnType;
  readonly isKey: boolean;
  /** Of an enum that can stay one. */
  readonly labels?: readonly string[];
  /** It holds times that are negative or past a day. */
  readonly hasLongTimes?: boolean;
  /** The type is settled: the user's, or the source's own. */
  readonly given?: string;
}

export interface TypeChoice {
  readonly sql: string;
  /** Set if it holds fewer characters or bytes than the source's column may. */
  readonly longest?: number;
  /** An ordinary index cannot hold it whole. */
  readonly isLarge?: boolean;
  /** It tells upper from lower case, whatever the source's column does. */
  readonly heedsCase?: boolean;
  /** Makes the type, ahead of the table. */
  readonly before?: string;
}

export interface ChosenColumn extends ColumnRequest {
  readonly choice: TypeChoice;
  readonly nullable: boolean;
}

export interface NewColumn extends ChosenColumn {
  readonly default?: string;
  readonly generated?: { readonly sql: string; readonly isStored: boolean };
  readonly counter?: Counter;
  readonly onUpdate?: string;
  readonly comment?: string;
  readonly attributes?: string;
}

export interface NewTable {
  readonly name: TableName;
  readonly columns: readonly NewColumn[];
  readonly primaryKey?: IndexSchema;
  /** An index that starts with the column that numbers the rows, for a database that needs one at once. */
  readonly counterIndex?: IndexSchema;
  readonly comment?: string;
  readonly options?: string;
}

export interface NewForeignKey {
  readonly add: string;
  /** Fails, or gives a row, if a row that is there has no parent. Absent if `add` looks for itself. */
  readonly validate?: string;
  readonly lacks: readonly string[];
}
