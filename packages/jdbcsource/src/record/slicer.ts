import type { Column, ColumnType, Row, RowSet, Value } from '@rowline/core';
import { ticksOf, watermarkText } from '../poll/scale';
import { packHashes } from './hash-pages';
import { type IdRanges, LARGEST_ID, packRanges, rangesOf } from './id-ranges';
import { columnRef, RowHashes } from './row-identity';
import { join, type Slice, withoutHashes } from './slice';

/** Ids that lie further apart than this are not counted off one by one, and their gaps mean nothing. */
const WIDEST_STEP = 1024;
const FEW_RANGES = 64;

export interface SlicerOptions {
  readonly type: ColumnType;
  readonly hashes: RowHashes;
  /** No two rows share a watermark. */
  readonly isUnique: boolean;
  /** The watermarks are whole numbers, and no clock's readings. */
  readonly hasIds: boolean;
  /** The watermark is all that a hash would cover, and the table counts it off itself. */
  readonly idsSuffice: boolean;
}

/** Makes slices of rows that come in the order of their watermarks. */
export class Slicer {
  readonly hashes: RowHashes;
  readonly #options: SlicerOptions;
  readonly #place: number;

  constructor(options: SlicerOptions) {
    this.hashes = options.hashes;
    this.#options = options;
    this.#place = options.hashes.identity.watermark[1];
  }

  get hasIds(): boolean {
    return this.#options.hasIds;
  }

  get idsSuffice(): boolean {
    return this.#options.idsSuffice;
  }

  /** The same for a read of just the watermark's column. Its hashes tell no rows apart. */
  forWatermarksAlone(column: Column): Slicer {
    const identity = {
      ...this.hashes.identity,
      watermark: columnRef([column], column),
      key: [],
      content: [],
    };
    return new Slicer({ ...this.#options, hashes: new RowHashes(identity, [column]) });
  }

  watermarkOf(row: Row): string {
    return watermarkText(row[this.#place], this.#options.type);
  }

  /**
   * Adds the next rows of a read to `slices`, which end with those of the same read if it `goesOn`. A slice
   * never ends inside a tie. Even without `remember`, the last tie is hashed, since the read may stop in it.
   */
  extend(slices: Slice[], data: RowSet, { goesOn, remember }: { goesOn: boolean; remember: boolean }): void {
    if (this.#options.isUnique) {
      slices.push(this.#sliceOf(data, remember));
      return;
    }
    const open = goesOn ? slices.pop() : undefined;
    const isTied = open !== undefined && this.mayTie(open.to, this.#watermarkAt(data, 0));
    const tieStart = this.#lastTieStart(data);
    const pieces = [this.#sliceOf(data.slice(tieStart, data.length), true)];
    if (tieStart > 0) pieces.unshift(this.#sliceOf(data.slice(0, tieStart), remember));
    if (isTied) pieces[0] = join(open, pieces[0] as Slice);
    else if (open) slices.push(remember ? open : withoutHashes(open));
    slices.push(...pieces);
  }

  /** One slice of all these rows, of which there is at least one. */
  #sliceOf(data: RowSet, remember: boolean): Slice {
    const ids = this.#idsOf(data);
    const needsHashes = remember && !(ids && this.#options.idsSuffice);
    const now = Date.now();
    return {
      to: this.#watermarkAt(data, data.length - 1),
      count: data.length,
      hashes: needsHashes ? packHashes(this.hashes.of(data.rows())) : undefined,
      ids: ids && packRanges(ids.ranges),
      idSum: ids && `${ids.sum}`,
      changedAt: now,
      checkedAt: now,
    };
  }

  /** The slice after these rows of its range have been delivered too. */
  withRows(slice: Slice, rows: readonly Row[]): Slice {
    const ids = slice.ids && rows.map((row) => idOf(row[this.#place]));
    const keepsIds = ids !== undefined && !ids.includes(Number.NaN);
    return join(slice, {
      to: slice.to,
      count: rows.length,
      hashes: slice.hashes && packHashes(this.hashes.of(rows)),
      ids: keepsIds ? packRanges(rangesOf(ids)) : undefined,
      idSum: keepsIds ? `${this.idSumOf(rows)}` : undefined,
      changedAt: Date.now(),
      checkedAt: Date.now(),
    });
  }

  idSumOf(rows: readonly Row[]): bigint {
    return rows.reduce((sum, row) => sum + BigInt(idOf(row[this.#place]) || 0), 0n);
  }

  /** Holds for any two values that a database may sort as one. Holding for more only makes a slice larger. */
  mayTie(first: string, second: string): boolean {
    const { type } = this.#options;
    if (first === second) return true;
    if (type.kind === 'decimal' || type.kind === 'float')
      return ticksOf(first, type) === ticksOf(second, type);
    if (type.kind !== 'text') return false;
    collator ??= new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });
    return collator.compare(first, second) === 0;
  }

  #watermarkAt(data: RowSet, index: number): string {
    return watermarkText(cellsOf(data.slice(index, index + 1), this.#place)[0], this.#options.type);
  }

  /** Most batches end in a short tie, so only their last few rows are decoded. */
  #lastTieStart(data: RowSet): number {
    const { type } = this.#options;
    for (let count = 2; ; count *= 32) {
      const start = Math.max(0, data.length - count);
      const cells = cellsOf(data.slice(start, data.length), this.#place);
      const last = watermarkText(cells.at(-1), type);
      const before = cells.findLastIndex((cell) => !this.mayTie(watermarkText(cell, type), last));
      if (before >= 0 || start === 0) return start + before + 1;
    }
  }

  #idsOf(data: RowSet): { ranges: IdRanges; sum: bigint } | undefined {
    if (!this.#options.hasIds) return undefined;
    const first = idOf(this.#watermarkAt(data, 0));
    const last = idOf(this.#watermarkAt(data, data.length - 1));
    if (Number.isNaN(first + last)) return undefined;
    const count = BigInt(data.length);
    if (this.#options.isUnique && last - first + 1 === data.length)
      return { ranges: [first, last], sum: (BigInt(first + last) * count) / 2n };
    const ids = cellsOf(data, this.#place).map(idOf);
    const ranges = rangesOf(ids);
    const offsets = ids.reduce((sum, id) => sum + (id - first), 0);
    if (!Number.isSafeInteger(offsets) || isSparse(ranges)) return undefined;
    return { ranges, sum: BigInt(first) * count + BigInt(offsets) };
  }
}

let collator: Intl.Collator | undefined;

function cellsOf(data: RowSet, place: number): readonly Value[] {
  return data.cells?.(place) ?? data.rows().map((row) => row[place]);
}

/** NaN for a watermark that ranges cannot hold. */
export function idOf(cell: Value): number {
  const id = Number(cell);
  return Number.isInteger(id) && Math.abs(id) <= LARGEST_ID ? id : Number.NaN;
}

/** Such ranges would take memory for each row, for ever. A few far jumps between dense ids do not count. */
export function isSparse(ranges: IdRanges): boolean {
  let jumps = 0;
  for (let index = 2; index < ranges.length; index += 2) {
    if ((ranges[index] as number) - (ranges[index - 1] as number) > WIDEST_STEP) jumps++;
  }
  return jumps > Math.max(FEW_RANGES, ranges.length / 4);
}
