import {
  cellText,
  type Define,
  quoted,
  type Row,
  type RowChange,
  RowlineError,
  type RowSet,
  type TableRef,
  type Value,
} from '@rowline/core';
import { displayName, findByName, type Statements, type TableColumn } from '@rowline/sql';
import { applyChanges } from '../session/apply-changes';
import type { TargetConnection } from '../session/target-connection';
import type { Transaction } from '../session/transaction';
import type { TableEncoder } from '../table/encoder';
import type { ConvertedRows } from '../table/mapping';
import { hasRows, type PlacedChange } from '../table/placed-change';
import type { RejectList } from '../table/reject-list';
import { cascade } from './cascades';
import type { ChangeOrder } from './change-order';
import { deletionTime, marked } from './delete-marker';
import { TableStatements } from './table-statements';

const KEYS_IN_STATEMENT = 250;

export interface Application {
  readonly connection: TargetConnection;
  readonly transaction: Transaction;
  readonly rejects: RejectList;
  readonly isolates: boolean;
  readonly order: ChangeOrder;
}

/** As `applyChanges`, for changes of which some repeat those of another database. */
export async function applyReplicated(
  application: Application,
  changes: readonly PlacedChange[],
): Promise<void> {
  const { transaction } = application;
  const { session } = transaction;
  const { replica } = session.dialect;
  let isSuspended = false;
  await transaction.run(async () => {
    isSuspended = (await session.run(async (connection) => replica?.suspendChecks?.(connection))) ?? false;
  });
  const resume = (): Promise<void> => session.run(async (connection) => replica?.resumeChecks?.(connection));
  try {
    await new Replication(application, await session.database.statements(), isSuspended).apply(changes);
  } catch (error) {
    // The connection must not go back to its pool with its checks off.
    await resume().catch(session.destroy);
    throw error;
  }
  await transaction.run(resume);
}

class Replication {
  readonly #application: Application;
  readonly #statements: Statements;
  readonly #isSuspended: boolean;

  constructor(application: Application, statements: Statements, isSuspended: boolean) {
    this.#application = application;
    this.#statements = statements;
    this.#isSuspended = isSuspended;
  }

  async apply(changes: readonly PlacedChange[]): Promise<void> {
    const { transaction, order } = this.#application;
    for (let start = 0, end = 1; start < changes.length; start = end++) {
      const placed = changes[start] as PlacedChange;
      const { table, change } = placed;
      const work = table.definition && this.#workFor(placed);
      // Only inserts are joined. Two updates may be for one row, which one statement cannot take.
      const joins = (next?: PlacedChange): boolean => next?.table === table && next.change.op === 'insert';
      while (joins(placed) && joins(changes[end])) end++;
      try {
        await (work
          ? work(new TableStatements(transaction.session, this.#statements, table))
          : this.#write(changes.slice(start, end)));
      } catch (error) {
        order.refusedBy = this.#isSuspended ? change.table : undefined;
        throw error;
      }
    }
  }

  /** Gives nothing for a change that the usual bulk statements can make. */
  #workFor(placed: PlacedChange): ((table: TableStatements) => Promise<void>) | undefined {
    const { change } = placed;
    const { replica, deletedColumn } = placed.table.settings;
    const marks = deletedColumn !== undefined;
    if (!replica) return undefined;
    if (change.op === 'define') return (table) => checkDefinition(table, change);
    if (!hasRows(placed)) return marks ? (table) => this.#run(() => table.remove(table.everyRow)) : undefined;
    const { op, before, cascades } = placed.change;
    if (op === 'insert' || op === 'upsert') return undefined;
    if (replica.key.length === 0) return (table) => this.#changeKeyless(table, placed);
    if (op === 'update') return before && ((table) => this.#move(table, placed, before));
    return marks || cascades ? (table) => this.#delete(table, placed) : undefined;
  }

  async #delete(table: TableStatements, placed: PlacedChange<RowChange>): Promise<void> {
    const { rows, cascades = [], table: ref } = placed.change;
    const keys = this.#accepted(placed, table.cellsOf(rows, table.key)).rows;
    for (let start = 0; start < keys.length; start += KEYS_IN_STATEMENT) {
      const condition = table.hasKey(keys.slice(start, start + KEYS_IN_STATEMENT));
      await this.#run(() => cascade({ table: ref as TableRef, condition }, cascades, this.#open));
      await this.#run(() => table.remove(condition));
    }
  }

  /** Gives each row its new key first, so that it keeps the cells that the log leaves out. */
  async #move(table: TableStatements, placed: PlacedChange<RowChange>, before: RowSet): Promise<void> {
    const { rows, cascades, table: ref } = placed.change;
    const { key } = table;
    for (let index = 0; index < rows.length; index++) {
      const [old, row] = [before.slice(index, index + 1), rows.slice(index, index + 1)];
      const single = { ...placed, change: { ...placed.change, rows: row } };
      const [oldKey] = this.#accepted(single, table.cellsOf(old, key)).rows;
      const [newKey] = table.cellsOf(row, key).rows;
      if (!oldKey) continue;
      const condition = table.hasKey([oldKey]);
      if (cascades) {
        const cause = { table: ref as TableRef, condition, cells: changedCells(table, old, row) };
        await this.#tryUnlessChecked(() => cascade(cause, cascades, this.#open));
      }
      if (newKey && textOf(key, newKey) !== textOf(key, oldKey)) {
        await this.#run(() => table.forgetMarked(newKey));
        await this.#run(() =>
          table.update(new Map(key.map((column, at) => [column, newKey[at]])), condition),
        );
      }
      await this.#write([single]);
    }
  }

  /** With no key, one of the rows that are equal to the old one is deleted, and any new one is inserted. */
  async #changeKeyless(table: TableStatements, placed: PlacedChange<RowChange>): Promise<void> {
    const { op, rows, before = rows } = placed.change;
    const { deletedColumn } = placed.table.settings;
    const mapping = (placed.table.encoder('insert') as TableEncoder).mappingOf(before.columns);
    const olds = this.#accepted(placed, mapping.convert(before.rows()));
    for (const [at, cells] of olds.rows.entries()) {
      const index = olds.origins[at] as number;
      let isFound = false;
      await this.#run(async () => {
        isFound = await table.deleteOne(mapping.columns, cells);
      });
      // While the target's foreign keys are on, they may have deleted the row already.
      if (!isFound && (this.#isSuspended || op === 'update')) {
        this.#application.rejects.add(placed, {
          row: index,
          error: 'the target has no row with these values',
        });
        continue;
      }
      const row = rows.slice(index, index + 1);
      const kept = op === 'update' ? row : deletedColumn && marked(row, deletedColumn, deletionTime());
      if (kept)
        await this.#write([{ ...placed, change: { op: 'insert', table: placed.change.table, rows: kept } }]);
    }
  }

  /** A target whose foreign keys are on refuses a child that moves before its parent, and cascades by itself. */
  async #tryUnlessChecked(step: () => Promise<void>): Promise<void> {
    await (this.#isSuspended ? this.#run(step) : this.#application.transaction.attempt(step));
  }

  #accepted(placed: PlacedChange<RowChange>, converted: ConvertedRows): ConvertedRows {
    for (const refusal of converted.refusals) this.#application.rejects.add(placed, refusal);
    return converted;
  }

  readonly #open = async (ref: TableRef): Promise<TableStatements> => {
    const { connection } = this.#application;
    return new TableStatements(connection.session, this.#statements, await connection.table(ref));
  };

  #run(step: () => Promise<void>): Promise<void> {
    return this.#application.transaction.run(step);
  }

  #write(changes: readonly PlacedChange[]): Promise<void> {
    const { transaction, rejects, isolates } = this.#application;
    return applyChanges(transaction, changes, rejects, isolates);
  }
}

function textOf(columns: readonly TableColumn[], cells: Row): string {
  return JSON.stringify(
    columns.map(({ type }, at) => (cells[at] === null ? null : cellText(cells[at], type))),
  );
}

/** The cells of one row that differ from those of its old form. */
function changedCells({ table }: TableStatements, old: RowSet, row: RowSet): Map<TableColumn, Value> {
  const mapping = (table.encoder('update') as TableEncoder).mappingOf(row.columns);
  const [was = [], is = []] = [old, row].map((data) => mapping.convert(data.rows()).rows[0]);
  const differs = (column: TableColumn, at: number): boolean =>
    is[at] !== undefined &&
    (was[at] === undefined || textOf([column], [was[at]]) !== textOf([column], [is[at]]));
  return new Map(mapping.columns.flatMap((column, at) => (differs(column, at) ? [[column, is[at]]] : [])));
}

async function checkDefinition(
  table: TableStatements,
  { table: wanted, mustBeEmpty }: Define,
): Promise<void> {
  const { definition } = table;
  const name = displayName(definition);
  const uncomputed = wanted.computed?.find((computed) => {
    const column = findByName(definition.columns, computed, true);
    return column && !column.generated;
  });
  if (uncomputed !== undefined) {
    const message = `the source computes the column ${quoted(uncomputed)} and leaves it out of its log, so it would stay NULL in ${name}; make it a generated column there too, or drop it`;
    throw new RowlineError('config', 'CANNOT_FOLLOW', message, { column: uncomputed });
  }
  if (mustBeEmpty && (await table.has(table.everyRow))) {
    const message = `${name} already has rows, which this job did not load. To replace them, run once with reload (--reload) set to that table, or to "*"`;
    throw new RowlineError('config', 'TABLE_NOT_EMPTY', message);
  }
}
