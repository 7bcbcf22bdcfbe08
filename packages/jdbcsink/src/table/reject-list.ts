import { type Batch, quoted, RowlineError, type RowReject, recordJson } from '@rowline/core';
import { displayName } from '@rowline/sql';
import type { SinkSettings } from '../settings';
import type { Refusal } from './mapping';
import { tableNameOf } from './target';

const SHOWN_CHARACTERS = 200;

/** The rows refused in one try at a transaction. Under STOP, adding one throws instead. */
export class RejectList {
  readonly #batches: readonly Batch[];
  readonly #settings: SinkSettings;
  readonly #stops: boolean;
  readonly #rowsBefore: number;
  readonly #rejects: RowReject[] = [];

  constructor(batches: readonly Batch[], settings: SinkSettings, stops: boolean, rowsBefore: number) {
    this.#batches = batches;
    this.#settings = settings;
    this.#stops = stops;
    this.#rowsBefore = rowsBefore;
  }

  add(batch: number, { row, error, column, isExcused }: Refusal): void {
    const { data } = this.#batches[batch] as Batch;
    const earlier = this.#batches
      .slice(0, batch)
      .reduce((rows, other) => rows + other.data.length, this.#rowsBefore);
    const place = data.locate?.(row) ?? `row ${earlier + row + 1}`;
    const single = data.slice(row, row + 1);
    const record = recordJson(single.columns, single.rows()[0] ?? []);
    if (this.#stops && !isExcused) {
      const where = column === undefined ? place : `${place}, column ${quoted(column)}`;
      const shown = record.length > SHOWN_CHARACTERS ? `${record.slice(0, SHOWN_CHARACTERS)}…` : record;
      const message = `${displayName(tableNameOf(this.#settings))} refused ${where}: ${error}; the record is ${shown}`;
      throw new RowlineError('row', 'BAD_ROW', message, { column, row });
    }
    const spelled = data.columns.filter(({ type }) => type.kind === 'spelled');
    const culprit = spelled.find(({ name }) => name.toLowerCase() === column?.toLowerCase()) ?? spelled[0];
    this.#rejects.push({ batch, row, record, error, column, place, spelled: culprit?.type });
  }

  inOrder(): readonly RowReject[] {
    return this.#rejects.toSorted((a, b) => a.batch - b.batch || a.row - b.row);
  }
}
