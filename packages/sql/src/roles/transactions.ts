import type { Table, TableColumn } from '../table';
import type { Connection } from './endpoint';
import type { TableWriter } from './writer';

/** One `write` that is all of its transaction. */
export interface WholeWrite {
  readonly table: Table;
  readonly writer: TableWriter;
  readonly columns: readonly TableColumn[];
  readonly chunks: readonly unknown[];
  /** Called before the last bytes are sent, with the transaction's id. From then on, it may commit. */
  onCommitting(id: string): void;
}

export interface OpenTransaction {
  /** For `outcome`. */
  readonly id?: string;
  /** The table's `layout` now, which must then hold until the transaction ends. */
  readonly layout?: string;
}

export interface Transactions<C extends Connection = Connection> {
  begin(connection: C, table: Table): Promise<OpenTransaction>;
  /** Gives the `layout` of a further table that the transaction will write, as `begin` does for the first. */
  enlist?(connection: C, table: Table): Promise<string | undefined>;
  /**
   * Deletes all the rows of a table, after waiting for any other transaction that has done so, whose new rows it
   * would miss. With `refersToItself`, no other table's rows refer to them.
   */
  clear?(connection: C, table: Table, refersToItself: boolean): Promise<void>;
  /** Begins, writes every row and commits, in fewer round trips. With `false`, it has done nothing. */
  writeWhole?(connection: C, write: WholeWrite): Promise<boolean>;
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
