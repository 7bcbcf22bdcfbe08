import type { TableColumn } from '../table';
import type { Connection } from './endpoint';

/** What it takes to repeat the changes of another database, beyond writing rows. */
export interface Replica<C extends Connection = Connection> {
  /**
   * Turns foreign keys off, and triggers if it can, because the source has checked its rows and logged what its
   * triggers did. It is called inside a transaction, and says whether it could.
   */
  suspendChecks?(connection: C): Promise<boolean>;
  /** Needed if the end of the transaction does not turn them on again. */
  resumeChecks?(connection: C): Promise<void>;
  /** A condition that a column holds what writing this literal would store, whatever its collation. */
  holds(column: TableColumn, literal: string): string;
  /** Deletes one of the rows that meet the condition. */
  deleteOne(table: string, condition: string): string;
}
