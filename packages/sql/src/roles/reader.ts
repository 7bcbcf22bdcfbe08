import type { Column, RowSet } from '@rowline/core';
import type { TableName } from '../table';
import type { Connection } from './endpoint';

export interface ResultColumn extends Column {
  /** The table column that it shows unchanged, if it is one and the database can tell. */
  readonly origin?: { readonly table: TableName; readonly column: string };
}

export interface ReadOptions {
  /** The most rows in a row set. Each also ends at about `BATCH_BYTES`. */
  readonly batchRows: number;
  /** Rows to ask for at a time, where the protocol asks. */
  readonly fetchSize: number;
  /** From `shareSnapshot`. */
  readonly snapshot?: string;
}

export interface Reader<C extends Connection = Connection> {
  /** The columns of a query, without reading its rows. */
  describe(connection: C, sql: string): Promise<readonly ResultColumn[]>;
  /**
   * Streams committed rows in the query's order, as canonical cells, no faster than they are taken. A
   * result cut short must throw. If the caller stops early, it destroys the connection.
   */
  read(connection: C, sql: string, options: ReadOptions): AsyncIterable<RowSet>;
  /**
   * Makes each later read on this connection show one moment, where a query does not by itself. It gives a
   * sentence for the user if that holds up the source's writers.
   */
  isolate?(connection: C): Promise<string | undefined>;
  /** Names a snapshot that other connections can read from while this one stays open. */
  shareSnapshot?(connection: C): Promise<string>;
}
