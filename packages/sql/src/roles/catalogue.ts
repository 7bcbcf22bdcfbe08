import type { Table, TableName } from '../table';
import type { Comparison } from './comparison';
import type { Connection } from './endpoint';
import type { TableList } from './table-list';
import type { Widening } from './widening';

export type * from './comparison';
export type * from './table-list';
export type * from './widening';

/** A foreign key, seen from the table that it refers to. */
export interface Reference {
  /** As the database's errors spell it. */
  readonly name: string;
  readonly child: TableName;
  readonly columns: readonly string[];
  readonly parentColumns: readonly string[];
  /** Deleting a parent row deletes or changes the rows that refer to it. */
  readonly cascades: boolean;
}

export interface Catalogue<C extends Connection = Connection> {
  /** `undefined` if there is no such table or view. */
  table(connection: C, name: TableName): Promise<Table | undefined>;
  /** The foreign keys that refer to the table, its own among them. */
  references?(connection: C, table: Table): Promise<readonly Reference[]>;
  /** Moves the generators of the table's identity columns past the values that it holds. */
  advanceIdentity?(connection: C, table: Table): Promise<void>;
  /** How the server stores values, and sums them up. Without it, `verify` assumes that times round half up. */
  comparison?(connection: C): Promise<Comparison>;
  /** It needs the `schema` role too. Without it, CSV gets columns of text. */
  readonly widening?: Widening;
  /** `schema` replaces the connection's own, where a database has only one. */
  listTables?(connection: C, schema?: string): Promise<TableList>;
}
