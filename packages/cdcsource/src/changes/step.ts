import type { Cascade } from '@rowline/core';
import type { LogPlace, RowImage } from '@rowline/sql';
import type { Destination } from './destination';
import type { Route } from './route';

/** One change of the log, for a table that is followed. */
export type Step = RowStep | TruncateStep;

export interface RowStep {
  readonly op: 'insert' | 'update' | 'delete';
  readonly route: Route;
  readonly row: RowImage;
  /** Only where the key has changed, the table has none, or the update cascades. */
  readonly before: RowImage | undefined;
  /** The key before the step, and after it. Absent for an insert, whose key is seldom needed. */
  readonly oldKey: string | number | undefined;
  readonly newKey: string | number | undefined;
  readonly cascades: readonly Cascade[] | undefined;
  readonly transaction: Transaction;
}

interface TruncateStep {
  readonly op: 'truncate';
  readonly destination: Destination;
  readonly transaction: Transaction;
}

export interface Transaction {
  /** Known once it has committed. */
  place: LogPlace | undefined;
}
