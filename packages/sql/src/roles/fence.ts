import type { Table } from '../table';
import type { ResultColumn } from './reader';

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
