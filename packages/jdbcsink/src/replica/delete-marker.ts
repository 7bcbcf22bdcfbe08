import { type Batch, type Change, type Column, type RowSet, rowSet, type Value } from '@rowline/core';
import { formatTimestamp } from '@rowline/core/internal';

const withColumn = new WeakMap<readonly Column[], readonly Column[]>();

function columnsWith(columns: readonly Column[], name: string): readonly Column[] {
  const known = withColumn.get(columns);
  const all: readonly Column[] =
    known?.at(-1)?.name === name ? known : [...columns, { name, type: { kind: 'timestamptz' } }];
  withColumn.set(columns, all);
  return all;
}

/** The same rows with one more cell, in the column that marks a row as deleted. */
export function marked(data: RowSet, name: string, cell: Value): RowSet {
  return rowSet(
    columnsWith(data.columns, name),
    data.rows().map((row) => [...row, cell]),
    data.bytes,
  );
}

/** For `deletedColumn`: rewrites the changes of one transaction so that a row which comes back loses its mark. */
export class DeleteMarker {
  readonly #name: string;
  /** The tables that this transaction loads for the first time, which have no marked rows. */
  readonly #empty = new Set<object>();

  constructor(name: string) {
    this.#name = name;
  }

  rewrite(batch: Batch): Batch {
    return { ...batch, changes: batch.changes.map((change) => this.#rewrite(change)) };
  }

  #rewrite(change: Change): Change {
    const replica = change.table?.replica;
    if (!replica) return change;
    if (change.op === 'define') {
      if (change.mustBeEmpty) this.#empty.add(replica);
      return {
        ...change,
        table: { ...change.table, columns: columnsWith(change.table.columns, this.#name) },
      };
    }
    if (change.op !== 'insert' || replica.key.length === 0 || this.#empty.has(replica)) return change;
    return { ...change, op: 'upsert', rows: marked(change.rows, this.#name, null) };
  }
}

export function deletionTime(): string {
  const now = Date.now();
  return formatTimestamp(Math.floor(now / 1000), (now % 1000) * 1_000_000, true);
}
