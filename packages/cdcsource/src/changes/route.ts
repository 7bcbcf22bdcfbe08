import { type Column, type Row, type RowSet, rowSet, type Value } from '@rowline/core';
import type { EncodedRow, LoggedTable, RowImage } from '@rowline/sql';
import type { Destination } from './destination';

const isDecoded = (image: RowImage): image is Row => Array.isArray(image);

export const cellsOf = (image: RowImage): Row => (isDecoded(image) ? image : image.decode());

export const isPartial = (image: RowImage): boolean =>
  isDecoded(image) ? image.includes(undefined) : image.isPartial;

/** `newer`, with the cells that it leaves out taken from `older`. */
export function overlay(older: RowImage, newer: RowImage): RowImage {
  if (!isPartial(newer)) return newer;
  const cells = cellsOf(older);
  return cellsOf(newer).map((cell, place) => (cell === undefined ? cells[place] : cell));
}

/** Equal for two cells of a column exactly if they are. */
export function cellKey(cell: Value): string | number {
  // JSON has no -0, NaN or infinities.
  if (typeof cell === 'number')
    return Number.isFinite(cell) && !Object.is(cell, -0) ? cell : `${cell} ${1 / cell}`;
  if (Buffer.isBuffer(cell)) return cell.toString('latin1');
  return Array.isArray(cell)
    ? JSON.stringify(cell.map((item) => (item === null ? null : cellKey(item))))
    : `${cell}`;
}

/** Takes the rows of a table, with the columns that it had at one time, to their destination. */
export class Route {
  readonly destination: Destination;
  readonly logged: LoggedTable;
  /** Where the key's cells are. Empty for a table with no key. */
  readonly keyPlaces: readonly number[];
  readonly #keyColumns: readonly Column[];
  /** Where the cells of the columns that still exist are. */
  readonly #places: readonly number[];
  readonly #columns: readonly Column[];

  constructor(logged: LoggedTable, destination: Destination) {
    const { columns, key } = destination.source;
    const exists = new Set(columns.map(({ name }) => name));
    this.destination = destination;
    this.logged = logged;
    this.keyPlaces = key.map((name) => this.placeOf(name));
    this.#keyColumns = this.keyPlaces.map((place) => logged.columns[place] as Column);
    this.#columns = logged.columns.filter(({ name }) => exists.has(name));
    this.#places = this.#columns.map(({ name }) => this.placeOf(name));
  }

  placeOf(column: string): number {
    return this.logged.columns.findIndex(({ name }) => name === column);
  }

  /** Keys of decoded rows and of encoded ones cannot be compared with each other. */
  keyOf(image: RowImage): string | number {
    const places = this.keyPlaces;
    if (!isDecoded(image)) return image.keyAt(places);
    if (places.length === 1) return cellKey(image[places[0] as number]);
    return JSON.stringify(places.map((place) => cellKey(image[place])));
  }

  /** Equal for two rows exactly if all their cells are, and both are decoded or both are not. */
  wholeKeyOf(image: RowImage): string {
    return isDecoded(image) ? (cellKey(image) as string) : `bytes ${image.keyAt(this.#places)}`;
  }

  rows(images: readonly RowImage[]): RowSet {
    const { logged } = this;
    if (this.#places.length < logged.columns.length)
      return this.#project(images, this.#columns, this.#places);
    const isEncoded = images.every((image) => !isDecoded(image) && !image.isPartial);
    const joined = isEncoded ? logged.join?.(images as readonly EncodedRow[]) : undefined;
    return this.destination.named(joined ?? rowSet(logged.columns, images.map(cellsOf)));
  }

  /** What identifies these rows: their keys, or else all of their cells. */
  identities(images: readonly RowImage[]): RowSet {
    return this.keyPlaces.length === 0
      ? this.rows(images)
      : this.#project(images, this.#keyColumns, this.keyPlaces);
  }

  #project(images: readonly RowImage[], columns: readonly Column[], places: readonly number[]): RowSet {
    const rows = images.map((image) => {
      const cells = cellsOf(image);
      return places.map((place) => cells[place]);
    });
    return this.destination.named(rowSet(columns, rows));
  }
}
