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
  /** Present if `changes` are only the net effect of a log's changes, for a sink that `takes` them so. */
  readonly merged?: {
    /** Roughly the memory that the changes as they were logged hold. */
    readonly bytes: number;
    /**
     * For a target whose keys refuse the merged ones. One whose foreign keys are off may ask this for some tables
     * only, and then gets the changes of one table after another.
     */
    inOrder(only?: (table: TableRef) => boolean): readonly Change[];
  };
}

export type Change = RowChange | DeleteWhere | Define;

/** What a source may ask of a sink. Every sink takes `define`, if only to ignore it. */
export type Operation = Exclude<Change['op'], 'define'>;

export interface TableRef {
  /** Absent for the default schema, so that a table moves between databases whose defaults differ. */
  readonly schema?: string;
  readonly name: string;
  /**
   * Present if its changes repeat those of a database, which has checked and numbered the rows already. `key` is
   * what identifies a row there. With none, a delete or an update means one of the rows that equal the old row.
   */
  readonly replica?: {
    readonly key: readonly string[];
    /** Changes when the target's table may have been given other keys, so that a sink looks at it again. */
    readonly revision?: number;
  };
}

export interface RowChange {
  /**
   * - `insert`: write the rows as the sink's own mode says.
   * - `upsert`: update the row with the same key, or add one.
   * - `update`: as `upsert`, for a row that was there. An `undefined` cell has not changed.
   * - `delete`: delete the rows with these keys. Columns outside the key are ignored.
   */
  readonly op: 'insert' | 'upsert' | 'update' | 'delete';
  /** Absent for rows of no particular table, such as a query's. A sink that names a table overrides it. */
  readonly table?: TableRef;
  readonly rows: RowSet;
  /** For an `update` of a table that has `replica`: what identified each of the rows before, if that may have changed. */
  readonly before?: RowSet;
  /** Foreign keys whose actions the source has carried out for these rows without logging them. */
  readonly cascades?: readonly Cascade[];
  /** The label of the end of its own transaction, where a batch holds several. */
  readonly position?: string;
}

export interface Cascade {
  readonly child: TableRef;
  readonly columns: readonly string[];
  readonly parent: TableRef;
  readonly parentColumns: readonly string[];
  readonly onDelete?: 'CASCADE' | 'SET NULL';
  readonly onUpdate?: 'CASCADE' | 'SET NULL';
}

/** Deletes the rows that meet every condition. With no conditions, it deletes all rows. */
export interface DeleteWhere {
  readonly op: 'deleteWhere';
  readonly table?: TableRef;
  readonly where: readonly Condition[];
  /** As for a `RowChange`. */
  readonly position?: string;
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
  /** A first load follows, so rows that are there already are someone else's, and the sink must refuse. */
  readonly mustBeEmpty?: boolean;
}

export interface TableDefinition extends TableRef {
  readonly columns: readonly Column[];
  /** The columns of the primary key, if it has one. */
  readonly key?: readonly string[];
  /** Generated columns whose values will not come. A table that has them must compute them. */
  readonly computed?: readonly string[];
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
  /** Roughly the memory that it does not share with the position before. `value` is measured unless given. */
  readonly bytes?: number;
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
  if (op === 'update') return { table, op: table?.replica?.key.length === 0 ? undefined : 'upsert' };
  return { table, op: op === 'insert' ? undefined : op };
}
