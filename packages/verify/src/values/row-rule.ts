import { hash } from 'node:crypto';
import type { Row } from '@rowline/core';
import type { ColumnRule } from './column-rule';

const LONGEST_ID = 80;

/** Compares the rows of a source with those of its copy. Both have one cell for each column, in order. */
export class RowRule {
  readonly columns: readonly ColumnRule[];
  /** The places of the key's columns. With none, the whole row is its own id. */
  readonly key: readonly number[];
  /** Rows that are the same on the wire are equal. */
  readonly spellsAlike: boolean;
  readonly #idColumns: readonly number[];

  constructor(columns: readonly ColumnRule[], key: readonly number[]) {
    this.columns = columns;
    this.key = key;
    this.spellsAlike = columns.every((column) => column.spellsAlike);
    this.#idColumns = key.length > 0 ? key : [...columns.keys()];
  }

  equal(source: Row, target: Row): boolean {
    const { columns } = this;
    for (let at = 0; at < columns.length; at++) {
      if (!(columns[at] as ColumnRule).equal(source[at], target[at])) return false;
    }
    return true;
  }

  /** The places of the cells that differ. */
  differing(source: Row, target: Row): number[] {
    return this.columns.flatMap((column, at) => (column.equal(source[at], target[at]) ? [] : at));
  }

  /** A row of the source has the id of the row that a copy would make of it. */
  id(row: Row, isSource: boolean): string {
    let id = '';
    for (const at of this.#idColumns) {
      const column = this.columns[at] as ColumnRule;
      id += column.idPart(isSource ? column.expected(row[at]) : row[at]);
    }
    return id.length > LONGEST_ID ? `#${hash('sha256', id, 'base64')}` : id;
  }
}
