import { type ColumnType, cellText, type Row, type RowSet } from '@rowline/core';
import type { PollShape } from './poll-shape';
import type { Window } from './progress';
import { remember } from './recheck';
import { cellAt, ticksOf, watermarkText } from './scale';
import { SeenRows } from './seen-rows';

let collator: Intl.Collator | undefined;

/** Holds for any two values that a database may sort as one. Holding for more only widens the window. */
function mayTie(first: string, second: string, type: ColumnType): boolean {
  if (first === second) return true;
  if (type.kind === 'decimal' || type.kind === 'float') return ticksOf(first, type) === ticksOf(second, type);
  if (type.kind !== 'text') return false;
  collator ??= new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });
  return collator.compare(first, second) === 0;
}

/** Negative if `first` is lower. `undefined` where only the database could say. */
export function compare(first: string, second: string, type: ColumnType): number | undefined {
  const [a, b] = [ticksOf(first, type), ticksOf(second, type)];
  return a === undefined || b === undefined ? undefined : Number(a - b);
}

/** Moves the window along with the rows of one poll, which come in the order of their watermarks. */
export class WindowMover {
  readonly #shape: PollShape;
  /** With a lookback: where the window will start once the poll is over, and the rows from there up. */
  readonly #lookback: { readonly from: string | undefined; readonly seen: SeenRows } | undefined;

  constructor(shape: PollShape, previous: Window | undefined, highest: string) {
    this.#shape = shape;
    const { type } = shape.watermark;
    const ticks = ticksOf(highest, type);
    // Nothing is known of the rows at or below a position that a user set.
    if (shape.lookbackTicks === undefined || ticks === undefined || (previous && !previous.seen)) return;
    const cell = cellAt(ticks - shape.lookbackTicks, type);
    const wanted = cell === undefined ? undefined : cellText(cell, type);
    // Rows below the old window were not remembered, so it cannot reach further back than that did.
    const floor = previous?.from;
    const from =
      floor !== undefined && (wanted === undefined || (compare(wanted, floor, type) ?? 0) < 0)
        ? floor
        : wanted;
    this.#lookback = { from, seen: new SeenRows(shape.identity) };
  }

  /** Passes on a read of the old window, noting the rows that will also be in the new one. */
  async *carryOver(reading: AsyncIterable<RowSet>): AsyncGenerator<RowSet> {
    this.#lookback?.seen.clear();
    for await (const data of reading) {
      this.#noteLookback(data);
      yield data;
    }
  }

  /** The window after `data`, which follows on from `window`. */
  after(data: RowSet, window: Window | undefined): Window {
    const { type } = this.#shape.watermark;
    const watermarkOf = this.#watermarkIn(data);
    const to = watermarkOf(data.slice(data.length - 1, data.length).rows()[0] as Row);
    if (this.#lookback && this.#isInLookback(to)) {
      this.#noteLookback(data);
      return { ...this.#lookback, to };
    }
    // Most batches end in a short tie, so only their last few rows are decoded.
    for (let count = 2; ; count *= 32) {
      const rows = data.slice(Math.max(0, data.length - count), data.length).rows();
      const start = rows.findLastIndex((row) => !mayTie(watermarkOf(row), to, type)) + 1;
      if (start === 0 && count < data.length) continue;
      const continued = start === 0 && window?.seen && mayTie(window.to, to, type) ? window : undefined;
      const seen = continued?.seen ?? new SeenRows(this.#shape.identity);
      remember(seen, data, rows.slice(start));
      return { from: continued ? continued.from : watermarkOf(rows[start] as Row), to, seen };
    }
  }

  #watermarkIn({ columns }: RowSet): (row: Row) => string {
    const { name, type } = this.#shape.watermark;
    const index = columns.findIndex((column) => column.name === name);
    return (row) => watermarkText(row[index], type);
  }

  #isInLookback(watermark: string): boolean {
    const from = this.#lookback?.from;
    return from === undefined || (compare(watermark, from, this.#shape.watermark.type) ?? -1) >= 0;
  }

  #noteLookback(data: RowSet): void {
    if (!this.#lookback) return;
    const watermarkOf = this.#watermarkIn(data);
    const rows = data.rows();
    const start = rows.findIndex((row) => this.#isInLookback(watermarkOf(row)));
    if (start >= 0) remember(this.#lookback.seen, data, rows.slice(start));
  }
}
