import type { Cascade, TableRef, Value } from '@rowline/core';
import type { TableColumn } from '@rowline/sql';
import type { Sql, TableStatements } from './table-statements';

/** MySQL refuses a statement whose cascades would go deeper, so only a cycle of rows does. */
const DEEPEST = 15;

/** What is about to happen to the rows of a table that meet a condition. */
export interface Cause {
  readonly table: TableRef;
  readonly condition: Sql;
  /** The new cells of the columns that change. Absent if the rows are deleted. */
  readonly cells?: ReadonlyMap<TableColumn, Value>;
}

/** Does to the rows that refer to those of `cause` what the source's foreign keys did, the deepest rows first. */
export async function cascade(
  cause: Cause,
  links: readonly Cascade[],
  open: (table: TableRef) => Promise<TableStatements>,
  depth = 1,
): Promise<void> {
  const parent = await open(cause.table);
  for (const link of links) {
    if (link.parent.schema !== cause.table.schema || link.parent.name !== cause.table.name) continue;
    const action = cause.cells ? link.onUpdate : link.onDelete;
    const newCells = link.parentColumns.map((name) => cause.cells?.get(parent.column(name)));
    if (!action || (cause.cells && newCells.every((cell) => cell === undefined))) continue;
    const child = await open(link.child);
    const condition = child.refersTo(link.columns, parent, link.parentColumns, cause.condition);
    const assigned = link.columns.map(
      (name, at) => [child.column(name), action === 'SET NULL' ? null : newCells[at]] as const,
    );
    const isDeleted = action === 'CASCADE' && !cause.cells;
    const cells = isDeleted ? undefined : new Map(assigned.filter(([, cell]) => cell !== undefined));
    if (!(await child.has(child.live(condition)))) continue;
    if (depth < DEEPEST) await cascade({ table: link.child, condition, cells }, links, open, depth + 1);
    await (cells ? child.update(cells, child.live(condition)) : child.remove(condition));
  }
}
