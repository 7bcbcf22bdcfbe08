import { quoted, type RowChange, RowlineError, type RowReject, recordJson } from '@rowline/core';
import { destinationOf } from '@rowline/core/internal';
import { displayName } from '@rowline/sql';
import type { Refusal } from './mapping';
import type { PlacedChange } from './placed-change';
import { tableNameOf } from './target';

const SHOWN_CHARACTERS = 200;

/** The rows refused in one try at some changes. Under STOP, adding one throws instead. */
export class RejectList {
  readonly #stops: (error: string) => boolean;
  /** For each change of each batch, the rows that the sink was given before it. */
  readonly #rowsBefore: number[][] = [];
  readonly #rejects: RowReject[] = [];

  /** `changes` are as the batches have them. `stops` says which errors end the try. */
  constructor(changes: readonly PlacedChange[], stops: (error: string) => boolean, rowsBefore: number) {
    this.#stops = stops;
    let rows = rowsBefore;
    for (const { batch, index, change } of changes) {
      this.#rowsBefore[batch] ??= [];
      this.#rowsBefore[batch][index] = rows;
      if ('rows' in change) rows += change.rows.length;
    }
  }

  add(placed: PlacedChange<RowChange>, { row, error, column, isExcused }: Refusal): void {
    const { change, table, batch, index, firstRow = 0 } = placed;
    const { rows } = change;
    const place = rows.locate?.(row) ?? `row ${(this.#rowsBefore[batch]?.[index] ?? 0) + firstRow + row + 1}`;
    const single = rows.slice(row, row + 1);
    const record = recordJson(single.columns, single.rows()[0] ?? []);
    if (this.#stops(error) && !isExcused) {
      const where = column === undefined ? place : `${place}, column ${quoted(column)}`;
      const shown = record.length > SHOWN_CHARACTERS ? `${record.slice(0, SHOWN_CHARACTERS)}…` : record;
      const message = `${displayName(tableNameOf(table.settings))} refused ${where}: ${error}; the record is ${shown}`;
      throw new RowlineError('row', 'BAD_ROW', message, { column, row });
    }
    const spelled = rows.columns.filter(({ type }) => type.kind === 'spelled');
    const culprit = spelled.find(({ name }) => name.toLowerCase() === column?.toLowerCase()) ?? spelled[0];
    const reject = { ...destinationOf(change), record, error, column, place, spelled: culprit?.type };
    this.#rejects.push({ ...reject, batch, change: index, row: firstRow + row });
  }

  inOrder(): readonly RowReject[] {
    return this.#rejects.toSorted((a, b) => a.batch - b.batch || a.change - b.change || a.row - b.row);
  }
}
