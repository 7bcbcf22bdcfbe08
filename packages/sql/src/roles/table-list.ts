import type { TableName } from '../table';

/** The tables of the database that a URL names, and how that database names things. */
export interface TableList {
  /** Where a name with no schema leads. */
  readonly defaultSchema: string;
  /** One database holds several schemas. Not so where a schema is itself a database, or a user. */
  readonly hasSchemas: boolean;
  readonly longestName: { readonly length: number; readonly unit: 'bytes' | 'characters' };
  /** Each stored row is in exactly one of them, so there are no views, partitions or chunks. */
  readonly tables: readonly ListedTable[];
}

export interface ListedTable extends Required<TableName> {
  /** What follows FROM to give the table's own rows, without those of tables that inherit from it. */
  readonly from: string;
  /** From the database's statistics, which may be stale or missing. */
  readonly estimatedRows: number;
  readonly estimatedBytes: number;
}
