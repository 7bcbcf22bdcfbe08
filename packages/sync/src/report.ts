import type { QualifiedName } from '@rowline/sql';
import type { LeftOut } from '@rowline/sql/design';
import type { PlannedTable } from './plan/plan-types';

/** `building`: its rows are in, and its keys and indexes are being made. */
export type TableStatus = 'waiting' | 'loading' | 'building' | 'done' | 'failed';

export interface RowChanges {
  readonly inserted: number;
  readonly updated: number;
  readonly deleted: number;
}

export interface TableReport {
  readonly source: QualifiedName;
  readonly target: QualifiedName;
  readonly action: PlannedTable['action'];
  readonly status: TableStatus;
  /** Written by this run. */
  readonly rows: number;
  /** What became of them, in a table that an earlier run loaded. */
  readonly changes?: RowChanges;
  /** From the source's statistics, which may be stale or missing. */
  readonly estimatedRows: number;
  readonly estimatedBytes: number;
}

export interface SyncFailure {
  /** Such as `table "public"."orders"`. */
  readonly subject: string;
  readonly error: unknown;
}

export interface SyncReport {
  readonly tables: readonly TableReport[];
  readonly failures: readonly SyncFailure[];
  /** What the source has, and the target has not been given. */
  readonly leftOut: readonly LeftOut[];
  /** Sentences on what differs in the target, such as a shortened name. */
  readonly notes: readonly string[];
  readonly elapsedMs: number;
}
