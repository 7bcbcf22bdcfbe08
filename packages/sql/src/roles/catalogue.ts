import type { Table, TableName } from '../table';
import type { Connection } from './endpoint';
import type { TableList } from './table-list';

export type * from './table-list';

export interface Catalogue<C extends Connection = Connection> {
  /** `undefined` if there is no such table or view. */
  table(connection: C, name: TableName): Promise<Table | undefined>;
  /** Moves the generators of the table's identity columns past the values that it holds. */
  advanceIdentity?(connection: C, table: Table): Promise<void>;
  /** `schema` replaces the connection's own, where a database has only one. */
  listTables?(connection: C, schema?: string): Promise<TableList>;
}
