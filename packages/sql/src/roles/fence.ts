import type { ColumnType } from '@rowline/core';
import type { Table } from '../table';
import type { Connection } from './endpoint';
import type { ResultColumn } from './reader';

export interface FenceRequest {
  readonly watermark: ResultColumn;
  /** The table that the watermark comes from, if it is known. */
  readonly table: Table | undefined;
  /** The user's query, for a database that does not say where a column comes from. */
  readonly query: string;
}

/**
 * Knows who may still commit a row among those already delivered. It delays no row: a streaming source only
 * keeps its record of a range until the fence has passed it.
 */
export interface Fence {
  /** A sentence for the log: which open transactions it sees. */
  readonly guarantee: string;
  /**
   * Notes the writers in flight or, given the `noted` of an earlier barrier, takes that one up again.
   * `candidates` is a query of the range's rows, for a fence that looks for uncommitted ones. Its columns are
   * the watermark and, if the dialect has one, the row's `checksum`.
   */
  raise(candidates: string, noted?: string): Promise<Barrier>;
}

export interface Barrier {
  /** Describes each of the noted writers that has not ended yet. It does not wait for them. */
  blockers(): Promise<readonly string[]>;
  /** Names those writers for another connection or process. Without it, each barrier is asked only once. */
  readonly noted?: string;
}

/** What makes polling cheaper or surer. A streaming source works without any of it. */
export interface Polling<C extends Connection = Connection> {
  /**
   * An expression for a whole number of at least 32 bits that hashes these values, NULLs included. The database
   * must be able to SUM it, and any integer column, without overflow.
   */
  checksum?(values: readonly { readonly expression: string; readonly type: ColumnType }[]): string;
  clock?(connection: C): Promise<ServerClock>;
  /** Text that changes soon after each commit to the table. `undefined` if the server keeps no such count. */
  activity?(connection: C, table: Table): Promise<string | undefined>;
  /** Whether the column's default is a random value. */
  isRandom?(connection: C, table: Table, column: string): Promise<boolean>;
  /** Text that changes when the column's generator is started again, but not when its table is rewritten. */
  generatorEpoch?(connection: C, table: Table, column: string): Promise<string | undefined>;
  identify?(connection: C): Promise<ServerIdentity>;
}

export interface ServerClock {
  /** Milliseconds since 1970. */
  readonly now: number;
  /** The least and the most that the server's zone is ahead of UTC, in seconds, from two hours ago to two hours on. */
  readonly offsets: readonly [number, number];
}

export interface ServerIdentity {
  /** Each is a name that no unrelated server has. */
  readonly names?: readonly string[];
  /** What its replicas know it by, if that is none of its names. */
  readonly replicatedAs?: string;
  /** The servers whose data it took over by replication. */
  readonly formerNames?: readonly string[];
  /** Where the connection looks for a table that has no schema, if the URL's database does not settle that. */
  readonly schema?: string;
}
