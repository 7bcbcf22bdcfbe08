import type { ColumnType, Row, TextCells, Value, WireRows } from '@rowline/core';
import type { Table, TableColumn } from '../table';

export type WriteMode = 'INSERT' | 'UPSERT' | 'INSERT_IGNORE';

export interface WriteTarget {
  readonly table: Table;
  readonly mode: WriteMode;
  /** One of the table's unique keys. Empty for INSERT, and for an INSERT_IGNORE that any key may stop. */
  readonly key: readonly TableColumn[];
  /** Write given values even into identity columns that refuse them. */
  readonly keepIdentity: boolean;
}

/** Where a column's cells are among some `TextCells`, and how to read them. */
export interface TextField {
  readonly source: number;
  /** Text in the usual spelling of the column's type needs no `convert`. */
  readonly isPlain: boolean;
  /** Takes any cell, null and absent ones too. `undefined` means that its row must be left out. */
  convert(cell: Value): Value;
}

/** A column of the source, in its place among the wire's, with the column that it goes to. */
export interface WireField {
  readonly from: ColumnType;
  readonly column: TableColumn;
  readonly refusesNull: boolean;
}

export interface SiftedRow {
  /** Counted over all the chunks. */
  readonly row: number;
  /** For `classify`. */
  readonly error: unknown;
}

/**
 * Writes rows as INSERT would: with constraints, triggers and defaults, and never changing a value with
 * only a warning. Cells arrive canonical and checked against their columns' types.
 *
 * UPSERT matches on the key alone and sets only the given columns, so a row that exists needs no others.
 * If a key comes twice in one `write`, either apply the rows in order or throw an error of kind `row`.
 */
export interface TableWriter<Chunk = unknown> {
  /** In INSERT mode, `encode` takes `undefined` cells and writes the column's default for them. */
  readonly takesDefaults?: boolean;
  /** Turns rows into what `write` sends, without I/O. `columns` may be empty: all defaults. */
  encode(columns: readonly TableColumn[], rows: readonly Row[]): Chunk;
  /** A chunk made of the source's own bytes, if they are exactly what these columns take. */
  passThrough?(columns: readonly TableColumn[], wire: WireRows, rows: number): Chunk | undefined;
  /** A chunk made straight from the text of cells, with a field for each column, if the writer can. */
  encodeText?(
    columns: readonly TableColumn[],
    fields: readonly TextField[],
    cells: TextCells,
    rows: number,
  ): { readonly chunk: Chunk; readonly leftOut: readonly number[] } | undefined;
  /**
   * The chunk that `encode` would give, made straight from the bytes of another database. Zones are UTC. It checks
   * each value itself, and gives nothing if one is out of the ordinary or it does not know a type.
   */
  transcode?(fields: readonly WireField[], wire: WireRows, rows: number): Chunk | undefined;
  /**
   * A faster way than trying rows behind savepoints, once `write` has met a bad row. It writes all but the rows that
   * it gives, each of which has failed alone. With nothing, it has written nothing. It may throw as `write` does.
   */
  sift?(columns: readonly TableColumn[], chunks: readonly Chunk[]): Promise<readonly SiftedRow[] | undefined>;
  /** Called outside a transaction, after `write` threw `REPEATED_KEY`. Says whether it now takes more such rows. */
  allowRepeatedKeys?(): Promise<boolean>;
  /** Runs inside a transaction. Resolves to the number of rows that it left out without an error. */
  write(columns: readonly TableColumn[], chunks: readonly Chunk[]): Promise<number>;
}
