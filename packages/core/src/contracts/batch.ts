import type { Column } from '../column';
import type { Value } from '../value';
import type { RowSet } from './rows';

/** What a source yields. It may have no changes, and only move the position or carry rejects. */
export interface Batch {
  /** A sink applies them in order. */
  readonly changes: readonly Change[];
  /** Records that were read but never became rows, such as a broken line. */
  readonly rejects?: readonly Reject[];
  /** Where the source stands after it. A batch with a position is never split between transactions. */
  readonly position?: Position;
  /**
   * The next batch belongs to the same transaction, which may be larger than memory. If that transaction
   * fails, it rolls back and the source is read again from the checkpoint.
   */
  readonly continues?: boolean;
}

export type Change = RowChange | DeleteWhere | Define;

/** What a source may ask of a sink. Every sink takes `define`, if only to ignore it. */
export type Operation = Exclude<Change['op'], 'define'>;

export interface TableRef {
  /** Absent for the default schema, so that a table moves between databases whose defaults differ. */
  readonly schema?: string;
  readonly name: string;
}

export interface RowChange {
  /**
   * - `insert`: write the rows as the sink's own mode says.
   * - `upsert`: update the row with the same key, or add one.
   * - `delete`: delete the rows with these keys. Columns outside the key are ignored.
   */
  readonly op: 'insert' | 'upsert' | 'delete';
  /** Absent for rows of no particular table, such as a query's. A sink that names a table overrides it. */
  readonly table?: TableRef;
  readonly rows: RowSet;
}

/** Deletes the rows that meet every condition. With no conditions, it deletes all rows. */
export interface DeleteWhere {
  readonly op: 'deleteWhere';
  readonly table?: TableRef;
  readonly where: readonly Condition[];
}

export interface Condition {
  readonly column: Column;
  readonly operator: '=' | '<' | '<=' | '>' | '>=';
  readonly value: Value;
}

/** Describes a table ahead of its rows, for a sink that creates tables or adds columns. */
export interface Define {
  readonly op: 'define';
  readonly table: TableDefinition;
}

export interface TableDefinition extends TableRef {
  readonly columns: readonly Column[];
  /** The columns of the primary key, if it has one. */
  readonly key?: readonly string[];
}

/** Only the source that made a position can read its `value`, which must survive `JSON.stringify`. */
export interface Position {
  readonly version: number;
  readonly value: unknown;
  /**
   * Bulk that would make `value` too large to save each time. A page is never changed once it is in a position,
   * and only those that the position before did not have are written.
   */
  readonly pages?: readonly Uint8Array[];
  /** For people: the watermark, say. */
  readonly label: string;
}

/** A record that will not be written, and why. */
export interface Reject {
  /** JSON text: the record as an object, or as a string if it could not be parsed. */
  readonly record: string;
  /** The record's cells are CSV text, and must be read this way again on replay. */
  readonly spelled?: Column['type'];
  /** The table that the record was bound for, if its source names tables. */
  readonly table?: TableRef;
  /** Absent for `insert`. */
  readonly op?: 'upsert' | 'delete';
  readonly error: string;
  readonly column?: string;
  /** Such as `line 17` or `row 2041`. */
  readonly place?: string;
}

/**
 * A batch that inserts these rows.
 *
 * @example
 * ```ts
 * import { fromRecords, insertBatch } from '@rowline/core';
 *
 * const batch = insertBatch(fromRecords([{ id: 1 }, { id: 2 }]));
 * ```
 */
export function insertBatch(rows: RowSet, position?: Position): Batch {
  return { changes: [{ op: 'insert', rows }], position };
}

/**
 * The changes of a batch that carry rows.
 *
 * @example
 * ```ts
 * import { type Batch, rowChanges, toRecords } from '@rowline/core';
 *
 * const recordsOf = (batch: Batch) => rowChanges(batch).flatMap(({ rows }) => toRecords(rows));
 * ```
 */
export function rowChanges({ changes }: Batch): RowChange[] {
  return changes.filter((change) => 'rows' in change);
}

export function rowCount({ changes }: Batch): number {
  return changes.reduce((rows, change) => rows + ('rows' in change ? change.rows.length : 0), 0);
}

/** What a reject must remember of its change, for a replay to do the same. */
export function destinationOf({ op, table }: RowChange): Pick<Reject, 'table' | 'op'> {
  return { table, op: op === 'insert' ? undefined : op };
}
