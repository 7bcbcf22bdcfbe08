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
  /** Passwords to be blanked in every message. One that `connect` finds in a file joins them then. */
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
  /** Sets whether the open link keeps Node running. It does at first. */
  holdProcess?(holds: boolean): void;
  /** Tells apart the servers that one URL may lead to. A probe that has another does not judge this connection. */
  readonly serverId?: string;
  /** Opens another connection to this one's host, where the URL lists several. Must time out by itself. */
  openSibling?(): Promise<Connection>;
  /** Whether the server is still working for `other`, a connection that has gone silent. */
  isServing?(other: this): Promise<boolean>;
  /** Ends the server's side of `other`, which is given up, so that its locks do not block the next try. */
  evict?(other: this): Promise<void>;
  close(): Promise<void>;
  /** Drops the link at once. Calls in progress must then reject. */
  destroy(): void;
}
