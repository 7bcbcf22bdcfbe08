import type { Column, Define, RowSet, TableRef } from '@rowline/core';
import { displayName, type SourceTable } from '@rowline/sql';
import type { Placement } from '../options';
import { parentsFirst } from '../tables/references';

let revisions = 0;

/** A table of the source, with the names that it has in the target. A sink looks afresh at each one's table. */
export class Destination {
  readonly source: SourceTable;
  readonly table: TableRef;
  /** Lower than that of the tables that refer to it. */
  readonly rank: number;
  readonly isParent: boolean;
  readonly replacesRows: boolean;
  readonly #names: ReadonlyMap<string, string> | undefined;
  readonly #renamed = new WeakMap<readonly Column[], readonly Column[]>();

  constructor(
    source: SourceTable,
    { table, columns, replacesRows = false }: Placement,
    rank: number,
    isParent: boolean,
  ) {
    this.source = source;
    this.rank = rank;
    this.replacesRows = replacesRows;
    this.isParent = isParent;
    this.#names = [...(columns ?? [])].some(([from, to]) => from !== to) ? columns : undefined;
    this.table = { ...table, replica: { key: source.key.map(this.nameOf), revision: ++revisions } };
  }

  readonly nameOf = (column: string): string => this.#names?.get(column) ?? column;

  define(mustBeEmpty: boolean): Define {
    const { columns, key, computed } = this.source;
    const table = {
      ...this.table,
      columns: this.#columnsOf(columns),
      key: key.map(this.nameOf),
      computed: computed.map(this.nameOf),
    };
    return { op: 'define', table, mustBeEmpty };
  }

  /** The same rows under the target's names. */
  named(rows: RowSet): RowSet {
    if (!this.#names) return rows;
    const { length, bytes, wire } = rows;
    const slice = (start: number, end: number): RowSet => this.named(rows.slice(start, end));
    return { columns: this.#columnsOf(rows.columns), length, bytes, wire, rows: () => rows.rows(), slice };
  }

  #columnsOf(columns: readonly Column[]): readonly Column[] {
    const renamed =
      this.#renamed.get(columns) ?? columns.map(({ name, type }) => ({ name: this.nameOf(name), type }));
    this.#renamed.set(columns, renamed);
    return renamed;
  }
}

/** By the source's `displayName`, parents first. Without `placements`, tables keep their names. */
export function destinationsOf(
  tables: readonly SourceTable[],
  defaultSchema: string,
  placements?: readonly Placement[],
): Map<string, Destination> {
  const parents = new Set(
    tables.flatMap(({ foreignKeys }) => foreignKeys.map(({ parent }) => displayName(parent))),
  );
  const placed = new Map(tables.map((table, index) => [table, placements?.[index]]));
  return new Map(
    parentsFirst(tables).map((source, rank) => {
      const { schema, name } = source;
      const placement = placed.get(source) ?? {
        table: schema === defaultSchema ? { name } : { schema, name },
      };
      return [
        displayName(source),
        new Destination(source, placement, rank, parents.has(displayName(source))),
      ];
    }),
  );
}
