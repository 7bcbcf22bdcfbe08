import type { Value } from '@rowline/core';
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import type { AsyncPages, SchemaTree } from 'hyparquet/src/types.js';
import { badInput } from '../../input/errors';
import { type ColumnCells, cellsInPages, type Run } from './column-cells';
import type { Leaf, Page } from './pages';

/** The most list elements in one batch, which is one row where rows are large. */
const MOST_ENTRIES = 16 * 1024 * 1024;

const NO_PAGE: Page = {
  entries: 0,
  definitionLevels: [],
  repetitionLevels: [],
  valueBytes: 0,
  cell: () => null,
};

/** Goes through the pages of a column some rows at a time, so a row group may be larger than memory. */
export class LeafReader {
  readonly #pages: AsyncIterator<Page, void>;
  readonly #definedLevel: number;
  readonly #entriesPerRow: number;
  #page = NO_PAGE;
  #entry = 0;
  #value = 0;

  constructor(leaf: Leaf, pages: AsyncIterator<Page, void>, entriesPerRow: number) {
    this.#pages = pages;
    this.#definedLevel = getMaxDefinitionLevel(leaf.path as SchemaTree[]);
    this.#entriesPerRow = entriesPerRow;
  }

  /** Roughly the bytes that it adds to each of the next rows. */
  async rowBytes(): Promise<number> {
    await this.#hasEntry();
    return (this.#page.valueBytes + 8) * this.#entriesPerRow;
  }

  /** The next cells of a column that is in no list or struct. */
  async cells(count: number): Promise<ColumnCells> {
    const runs: Run[] = [];
    for (let left = count; left > 0; ) {
      if (!(await this.#hasEntry())) throw tooFewRows();
      const { definitionLevels: levels, entries } = this.#page;
      const end = Math.min(entries, this.#entry + left);
      runs.push({ page: this.#page, start: this.#entry, end, firstValue: this.#value });
      left -= end - this.#entry;
      for (; this.#entry < end; this.#entry++)
        if (levels.length === 0 || levels[this.#entry] !== 0) this.#value++;
    }
    return cellsInPages(runs, count);
  }

  /** The levels and values of the next rows, for hyparquet to assemble. A row may go on into the next page. */
  async levels(count: number): Promise<AsyncPages> {
    const definitions: number[] = [];
    const repetitions: number[] = [];
    const values: Value[] = [];
    let rows = 0;
    while (this.#entry < this.#page.entries || (await this.#hasEntry())) {
      const repetition = this.#page.repetitionLevels[this.#entry] ?? 0;
      if (repetition === 0 && rows === count) break;
      if (repetition === 0) rows++;
      else if (rows === 0) throw new Error('a list goes on before it has started');
      const definition = this.#page.definitionLevels[this.#entry++] ?? this.#definedLevel;
      if (definition === this.#definedLevel) values.push(this.#page.cell(this.#value++));
      repetitions.push(repetition);
      if (definitions.push(definition) > MOST_ENTRIES)
        throw badInput(`it has lists of over ${MOST_ENTRIES} values`);
    }
    if (rows < count) throw tooFewRows();
    return {
      skipped: 0,
      data: [values],
      definitionLevels: Uint8Array.from(definitions),
      repetitionLevels: Uint8Array.from(repetitions),
    };
  }

  /** Throws if the column has more rows than its row group says. */
  async end(): Promise<void> {
    if (await this.#hasEntry()) throw new Error('it has more rows than its row group');
  }

  async #hasEntry(): Promise<boolean> {
    while (this.#entry === this.#page.entries) {
      const { value: page } = await this.#pages.next();
      if (!page) return false;
      this.#page = page;
      this.#entry = 0;
      this.#value = 0;
    }
    return true;
  }
}

function tooFewRows(): Error {
  return new Error('it has fewer rows than its row group');
}
