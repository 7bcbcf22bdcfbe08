import type { Logger } from '@rowline/core';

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
