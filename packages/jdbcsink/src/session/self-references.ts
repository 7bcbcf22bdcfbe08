import { RowlineError } from '@rowline/core';
import { WANTS_MORE } from '@rowline/core/internal';
import { parentsFirst } from '../table/parents-first';
import { hasRows, type PlacedChange } from '../table/placed-change';

/** How much of the input may wait in memory for a row that it refers to. */
const MOST_WAITING_BYTES = 64 * 1024 * 1024;

/**
 * What one `apply` does about rows that refer to later rows of their own table. They go as given until the
 * database refuses one. Then parents go first and, if one is still missing, the caller is asked for more rows.
 */
export class SelfReferences {
  /** In the order in which to write them. */
  changes: readonly PlacedChange[];
  #mayWait: boolean;
  #keyNames: readonly string[] = [];
  #isOrdered = false;

  constructor(changes: readonly PlacedChange[], hasMore: boolean) {
    const bytes = changes.filter(hasRows).reduce((total, { change }) => total + change.rows.bytes, 0);
    this.changes = changes;
    this.#mayWait = hasMore && bytes < MOST_WAITING_BYTES;
  }

  /** Looks for such keys in the tables that get rows, and says whether there are any. */
  async load(): Promise<boolean> {
    const writes = this.changes.filter(({ change }) => change.op === 'insert' || change.op === 'upsert');
    const names: string[] = [];
    for (const table of new Set(writes.map(({ table }) => table))) {
      for (const { name } of await table.selfReferences()) names.push(name);
    }
    this.#keyNames = names;
    return names.length > 0;
  }

  /** Whether the row that met this error might be written after all. */
  mightMend(message: string): boolean {
    return (!this.#isOrdered || this.#mayWait) && this.#keyNames.some((name) => message.includes(name));
  }

  async order(): Promise<void> {
    this.changes = await parentsFirst(this.changes);
    this.#isOrdered = true;
  }

  /** From now on, a row whose parent is missing is a bad row. */
  giveUp(): void {
    this.#mayWait = false;
  }

  /** Takes the next step against such an error, for another try. */
  async mend({ message }: RowlineError): Promise<void> {
    if (this.#isOrdered) throw new RowlineError('row', WANTS_MORE, message);
    await this.order();
  }
}
