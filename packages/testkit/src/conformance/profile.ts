import type { ColumnType, Value } from '@rowline/core';
import type { Credentials } from '../servers/address';
import type { TestSession, TextRow } from '../servers/client';

/** What the conformance suite must be told about a database. It learns nothing from the dialect itself. */
export interface DialectProfile {
  readonly name: string;
  /** With `false`, every case is reported as skipped. */
  readonly available: boolean;
  /** Makes an empty database. The suite calls it once and drops the database at the end. */
  createDatabase(): Promise<ConformanceDatabase>;
  /** Quotes a name exactly as given. The suite quotes every name in its own SQL. */
  quote(name: string): string;
  readonly ddl: Ddl;
  /** Every column type to hold to the promise that no value changes. */
  readonly types: readonly TypeProfile[];
  /** The statement that opens a transaction; `BEGIN` unless given. */
  readonly begin?: string;
  /** Statements that make each row inserted into `table` insert its `id` into `audit`. Names are unquoted. */
  auditTrigger(table: string, audit: string): readonly string[];
  /** Whether a table or column can have this name. Any name, unless given. */
  allowsName?(name: string): boolean;
  /** What the database cannot do, each with the reason. Those cases are reported as skipped. */
  readonly lacks?: Readonly<Partial<Record<Capability, string>>>;
}

export type Capability =
  /** A login that a wrong password fails, over a TCP connection that can be cut. */
  | 'network'
  /** Two transactions that write to one table at the same time. */
  | 'concurrentWriters'
  /** The dialect's fence, or a read that waits, covers a transaction that commits late. */
  | 'lateCommits'
  /** The empty string is not NULL. */
  | 'emptyString'
  | 'triggers'
  | 'foreignKeys';

/** `createTestDatabase` gives one for the servers that it knows. */
export interface ConformanceDatabase {
  readonly jdbcUrl: string;
  readonly credentials?: Credentials;
  readonly driverClassName?: string;
  /** Runs one statement without the dialect, commits it, and gives every value as text. */
  query(sql: string): Promise<TextRow[]>;
  /** Another such session, in which the suite keeps a transaction open. */
  connect(): Promise<TestSession>;
  drop(): Promise<void>;
  /** These three are needed unless the profile lacks `network`. */
  readonly host?: string;
  readonly port?: number;
  jdbcUrlVia?(proxy: { host: string; port: number }): string;
}

/** Column definitions for the suite's own tables, as they follow a column's name in CREATE TABLE. */
export interface Ddl {
  /** 32 bits or more. */
  readonly integer: string;
  readonly bigint: string;
  /** 20 digits or more, 4 of them after the point. Leave it out if there is no exact decimal type. */
  readonly decimal?: string;
  /** Exactly 40 characters of any script, fit for a key. */
  readonly text: string;
  readonly date: string;
  /** No zone, to the microsecond. */
  readonly timestamp: string;
  /** A primary key that numbers rows from 1, such as `int GENERATED ALWAYS AS IDENTITY PRIMARY KEY`. */
  readonly identity: string;
  /** A timestamp whose default is the server's clock, such as `timestamptz DEFAULT now()`. */
  readonly stamped: string;
}

export interface TypeProfile {
  /** As in CREATE TABLE. */
  readonly sql: string;
  /** What it holds, by the vendor's manual. The suite draws cells of this type, and bad ones past its limits. */
  readonly holds: ColumnType;
  /**
   * SQL literals, each with the canonical cell that it must be read as. They tie reading to the database's
   * own idea of a value, so that a fault made on the way in and undone on the way out still shows.
   */
  readonly literals: readonly (readonly [sql: string, cell: Value])[];
  /** The first and last year of a date or timestamp type, where that is narrower than 1 to 9999. */
  readonly years?: readonly [number, number];
  /** Draw no cells but those of `literals`, as for an enum. Always so for the kind `other`. */
  readonly onlyLiterals?: boolean;
  /** Leaves out drawn cells that the type has no room for, such as negative zero. */
  lacks?(cell: Value): boolean;
  /** More values that must be bad rows, such as a label that an enum lacks. */
  readonly refuses?: readonly Value[];
}
