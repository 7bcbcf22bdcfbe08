import type { Change, RowChange } from '@rowline/core';
import type { TargetTable } from './target-table';

/** A change, with its table and its place in the batches of a call. */
export interface PlacedChange<Kind extends Change = Change> {
  readonly change: Kind;
  readonly table: TargetTable;
  readonly batch: number;
  readonly index: number;
  /** If it holds only some rows of the batch's change, the index there of its first. */
  readonly firstRow?: number;
}

export function changesByTable(placed: readonly PlacedChange[]): Map<TargetTable, Change[]> {
  const byTable = new Map<TargetTable, Change[]>();
  for (const { table, change } of placed) {
    const changes = byTable.get(table) ?? [];
    changes.push(change);
    byTable.set(table, changes);
  }
  return byTable;
}

export function hasRows(placed: PlacedChange): placed is PlacedChange<RowChange> {
  return 'rows' in placed.change;
}
