import { isDeepStrictEqual } from 'node:util';
import {
  type Change,
  type Condition,
  type NodeContext,
  type Row,
  RowlineError,
  rowSet,
  type SinkSession,
} from '@rowline/core';
import { displayName, type TableColumn } from '@rowline/sql';
import { retrying } from '../ends/end';
import { TableSide } from '../ends/table-side';
import type { Workspace } from '../table-check';
import { isUnfit } from '../values/column-rule';
import type { Fix, Recipe, Step } from './commit';
import type { Relations } from './relations';
import type { TargetTable } from './target-table';

// A table with no unique key cannot be told which of two equal rows to delete, and its collation may find rows
// equal that are not. So the rows that a condition finds are read, all deleted, and the innocent ones put back.

/** Each delete scans the table, so beyond this it is quicker to write the table anew. */
export const MOST_DELETES = 100;
/** The most rows that one transaction holds in memory, to put back or to insert. */
const MOST_ROWS = 100_000;

/** Whether to replace all rows in one transaction. That would repeat rows in flight, and lose the target's own columns. */
export function isRewritten(
  table: TargetTable,
  relations: Relations,
  { settleMs, followers }: Workspace,
): boolean {
  if (settleMs > 0 || followers.length > 0 || otherColumns(table).length > 0) return false;
  if (relations.hasHeirs(table.table) || relations.isParent(table.table)) return false;
  const { counts } = table.mismatches;
  const deletes = counts.extra + counts.changed;
  return deletes > (searchedBy(table).length > 0 ? MOST_DELETES : 0) || counts.missing > MOST_ROWS;
}

export async function rewrite(sink: SinkSession, target: TargetTable, context: NodeContext): Promise<void> {
  await retrying(context, async () => {
    const transaction = await sink.begin();
    const apply = (change: Change): Promise<unknown> =>
      transaction.apply([{ changes: [change], continues: true }]);
    try {
      await apply({ op: 'deleteWhere', where: [] });
      for await (const batch of target.pair.source.read(context)) {
        const rows = batch.rows();
        const unfit = rows.flat().find(isUnfit);
        if (unfit) throw new RowlineError('row', 'BAD_VALUE', unfit.unfit);
        await apply(target.fromSource('insert', rows));
      }
      await transaction.commit();
    } catch (error) {
      await transaction.rollback();
      throw error;
    }
  });
  const { counts } = target.mismatches;
  const { repaired } = target.check;
  repaired.inserted += counts.missing;
  repaired.updated += counts.changed;
  repaired.deleted += counts.extra;
}

export function byValue(table: TargetTable, context: NodeContext): Recipe {
  return {
    isAtomic: true,
    async steps(fixes) {
      const doomed = fixes.filter(({ mismatch }) => mismatch.target);
      const owners = fixes.flatMap((fix) =>
        fix.mismatch.source ? Array<Fix>(fix.mismatch.count).fill(fix) : [],
      );
      const rows = owners.map(({ mismatch }) => mismatch.source as Row);
      const removal = doomed.length > 0 ? await removalSteps(table, doomed, context) : [];
      return [...removal, { change: table.fromSource('insert', rows), fixes: owners }];
    },
  };
}

/** The places of the columns that a delete can name. */
function searchedBy({ pair: { rule, target } }: TargetTable): number[] {
  return (rule.key.length > 0 ? rule.key : [...rule.columns.keys()]).filter((at) => target.canSearch(at));
}

/** The columns that are stored and not compared. */
function otherColumns({ table, pair }: TargetTable): TableColumn[] {
  return table.columns.filter((column) => !column.generated && !pair.target.shape.declared.includes(column));
}

async function removalSteps(
  table: TargetTable,
  doomed: readonly Fix[],
  context: NodeContext,
): Promise<Step[]> {
  const { shape } = table.pair.target;
  const places = searchedBy(table);
  const lists = doomed.map(({ mismatch }) => places.map((at) => mismatch.target?.[at]));
  const declared = [...shape.declared, ...otherColumns(table)];
  const whole = await TableSide.open({ ...shape, declared, order: [] }, context);
  const left = doomed.map(({ mismatch }) => ({ ...mismatch }));
  const kept: Row[] = [];
  for await (const batch of whole.read(context, places.length > 0 ? whole.anyOf(places, lists) : undefined)) {
    for (const row of batch.rows()) {
      const id = table.pair.rule.id(row, false);
      const isSame = (target: Row | undefined): boolean =>
        table.pair.rule.key.length === 0 || isDeepStrictEqual(target, row.slice(0, shape.declared.length));
      const match = left.find((each) => each.count > 0 && each.id === id && isSame(each.target));
      if (match) match.count--;
      else kept.push(row);
    }
    if (kept.length > MOST_ROWS) throw tooAlike(table);
  }
  const conditions = (cells: Row): Condition[] =>
    places.map((at, index) => ({ column: declared[at] as TableColumn, operator: '=', value: cells[index] }));
  const isWritable = (_: unknown, at: number): boolean => !declared[at]?.generated;
  const rows = rowSet(
    whole.columns.filter(isWritable),
    kept.map((row) => row.filter(isWritable)),
  );
  return [
    ...lists.map((cells): Step => ({ change: { op: 'deleteWhere', where: conditions(cells) } })),
    { change: { op: 'insert', rows } },
  ];
}

function tooAlike({ table }: TargetTable): RowlineError {
  const message = `too many rows of ${displayName(table)} look alike to delete single ones; give the table a unique key`;
  return new RowlineError('row', 'NO_UNIQUE_KEY', message);
}
