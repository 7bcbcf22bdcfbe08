import type { Batch, Change, TableRef } from '../contracts/batch';
import type { Applied, Sink } from '../contracts/sink';
import { RowlineError } from '../errors';

/** Turns one read into the single transaction that replaces a sink's rows: a delete of them all, then the new ones. */
export class Replacement {
  readonly #namesTables: boolean;
  readonly #cleared = new Set<string>();

  constructor({ needsTableNames = false }: Pick<Sink, 'needsTableNames'>) {
    this.#namesTables = needsTableNames;
  }

  /** It drops the position, since a replacement that was cut short has to start again. */
  next({ changes, rejects }: Batch): Batch {
    const tables = this.#namesTables ? changes.map(({ table }) => table) : [undefined];
    // Parents come before their children, so they are cleared after them.
    const deletes = tables.flatMap((table) => this.#clear(table)).reverse();
    return { changes: [...deletes, ...changes], rejects, continues: true };
  }

  /** The batch that ends the transaction. After a read of no rows, it is what empties the table. */
  last(): Batch {
    return { ...this.next({ changes: [] }), continues: false };
  }

  #clear(table: TableRef | undefined): Change[] {
    const name = JSON.stringify([table?.schema, table?.name]);
    if (this.#cleared.has(name)) return [];
    this.#cleared.add(name);
    return [{ op: 'deleteWhere', table: table && { schema: table.schema, name: table.name }, where: [] }];
  }
}

/** Call before a replacement commits. Input of which nothing is usable is far more likely wrong than empty. */
export function refuseEmptied({ written, rejected }: Pick<Applied, 'written'> & { rejected: number }): void {
  if (written > 0 || rejected === 0) return;
  const message = `all ${rejected} records were rejected, so the table keeps its old rows`;
  throw new RowlineError('fatal', 'ALL_REJECTED', message);
}
