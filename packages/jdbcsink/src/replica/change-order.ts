import type { Batch, Change, TableRef } from '@rowline/core';
import { displayName } from '@rowline/sql';

/** Two such values are equal in every database only if they are the same value. */
const EXACT_KINDS = new Set(['integer', 'uuid', 'binary', 'date', 'boolean']);

/** How much of the log's own order the target needs for the transaction in hand. It outlasts a try. */
export class ChangeOrder {
  /** The table that has just refused a row, if the order of other tables cannot be at fault. */
  refusedBy: TableRef | undefined;
  #tables: Set<string> | 'all' = new Set();
  readonly #everRefused = new Set<string>();

  /** The batch in the form to try now. The last form has no `merged`. */
  of(batch: Batch): Batch {
    const { merged } = batch;
    const tables = this.#tables;
    if (!merged || (tables !== 'all' && tables.size === 0)) return batch;
    if (tables === 'all') return { ...batch, changes: merged.inOrder().map(overwriting), merged: undefined };
    return { ...batch, changes: merged.inOrder((table) => tables.has(displayName(table))) };
  }

  /** After a refusal: keeps the order of one more table, or else of everything. */
  tighten(): void {
    const name = this.refusedBy && displayName(this.refusedBy);
    this.refusedBy = undefined;
    if (name !== undefined) this.#everRefused.add(name);
    if (name === undefined || this.#tables === 'all' || this.#tables.has(name)) this.#tables = 'all';
    else this.#tables.add(name);
  }

  /** Before the later parts of a large transaction, where a refusal would cost a second read of it all. */
  beCareful(): void {
    if (this.#tables !== 'all') for (const name of this.#everRefused) this.#tables.add(name);
  }

  relax(): void {
    this.#tables = new Set();
  }
}

/** A repair may have brought a row ahead of its insert. An equal key of another kind could be another row's. */
function overwriting(change: Change): Change {
  const key = change.table?.replica?.key ?? [];
  if (change.op !== 'insert' || key.length === 0) return change;
  const exact = change.rows.columns.filter(
    ({ name, type }) => key.includes(name) && EXACT_KINDS.has(type.kind),
  );
  return exact.length === key.length ? { ...change, op: 'upsert' } : change;
}
