import { type Row, RowlineError, type Value } from '@rowline/core';
import type { Connection } from '../roles/endpoint';
import type { Syntax } from '../roles/syntax';
import type { TableWriter, WriteTarget } from '../roles/writer';
import { displayName, qualifiedName, type TableColumn } from '../table';

/** An INSERT ends at this many rows, or once it is this long. Both are well inside common limits. */
const MOST_ROWS = 500;
const MOST_CHARACTERS = 100_000;

/** Throws `badValue` for a cell, never null, that the column would change in a way that its type does not say. */
export type ValueCheck = (cell: Value, column: TableColumn) => void;

/** The literal of each cell. */
type EncodedRow = readonly string[];

/** Writes with plain INSERT, UPDATE and SELECT. It needs nothing of a database but `query` and `Syntax.literal`. */
export class StandardWriter implements TableWriter<EncodedRow[]> {
  readonly #connection: Connection;
  readonly #target: WriteTarget;
  readonly #syntax: Syntax;
  readonly #checkValue: ValueCheck | undefined;
  readonly #table: string;

  constructor(connection: Connection, target: WriteTarget, syntax: Syntax, checkValue?: ValueCheck) {
    if (target.table.isView) {
      throw new RowlineError('config', 'NOT_A_TABLE', `${displayName(target.table)} is a view; name a table`);
    }
    this.#connection = connection;
    this.#target = target;
    this.#syntax = syntax;
    this.#checkValue = checkValue;
    this.#table = qualifiedName(syntax, target.table);
  }

  encode(columns: readonly TableColumn[], rows: readonly Row[]): EncodedRow[] {
    return rows.map((row) =>
      columns.map((column, index) => {
        const cell = row[index];
        if (cell === null) return 'NULL';
        this.#checkValue?.(cell, column);
        return this.#syntax.literal(cell, column.type);
      }),
    );
  }

  async write(columns: readonly TableColumn[], chunks: readonly EncodedRow[][]): Promise<number> {
    const { mode } = this.#target;
    const rows = chunks.flat();
    let inserted = 0;
    if (mode === 'INSERT') {
      for (const group of groupsOf(rows, columns.length === 0 ? 1 : MOST_ROWS)) {
        inserted += await this.#insert(columns, group);
      }
      return rows.length - inserted;
    }
    let updated = 0;
    for (const row of rows) {
      const pairs = new Map(
        columns.map(({ name }, index) => [name, `${this.#syntax.quote(name)} = ${row[index]}`]),
      );
      if (mode === 'UPSERT' && (await this.#update(columns, pairs))) updated++;
      else if (mode === 'UPSERT' || !(await this.#exists(pairs)))
        inserted += await this.#insert(columns, [row]);
    }
    return rows.length - inserted - updated;
  }

  async #insert(columns: readonly TableColumn[], rows: readonly EncodedRow[]): Promise<number> {
    const names = columns.map(({ name }) => this.#syntax.quote(name)).join(', ');
    const values = `(${names}) VALUES ${rows.map((row) => `(${row.join(', ')})`).join(', ')}`;
    const sql = `INSERT INTO ${this.#table} ${columns.length === 0 ? 'DEFAULT VALUES' : values}`;
    return (await this.#connection.query(sql)).affected;
  }

  /** Whether the row was there. `pairs` has `"name" = literal` for each of its columns. */
  async #update(columns: readonly TableColumn[], pairs: ReadonlyMap<string, string>): Promise<boolean> {
    const key = this.#target.key.map(({ name }) => name);
    const changes = columns.filter(({ name }) => !key.includes(name)).map(({ name }) => pairs.get(name));
    if (changes.length === 0) return this.#exists(pairs);
    const match = matchOf(key, pairs);
    if (!match) return false;
    return (
      (await this.#connection.query(`UPDATE ${this.#table} SET ${changes.join(', ')} WHERE ${match}`))
        .affected > 0
    );
  }

  async #exists(pairs: ReadonlyMap<string, string>): Promise<boolean> {
    const { key, table } = this.#target;
    const keys = key.length > 0 ? [key.map(({ name }) => name)] : table.uniqueKeys;
    const matches = keys.flatMap((names) => matchOf(names, pairs) ?? []);
    if (matches.length === 0) return false;
    return (
      (await this.#connection.query(`SELECT 1 FROM ${this.#table} WHERE ${matches.join(' OR ')}`)).rows
        .length > 0
    );
  }
}

/** The condition that finds a row by this key, unless the row leaves a part of it to its default. */
function matchOf(key: readonly string[], pairs: ReadonlyMap<string, string>): string | undefined {
  return key.every((name) => pairs.has(name)) ? key.map((name) => pairs.get(name)).join(' AND ') : undefined;
}

function* groupsOf(rows: readonly EncodedRow[], mostRows: number): Generator<EncodedRow[]> {
  let group: EncodedRow[] = [];
  let characters = 0;
  for (const row of rows) {
    group.push(row);
    for (const literal of row) characters += literal.length;
    if (group.length < mostRows && characters < MOST_CHARACTERS) continue;
    yield group;
    group = [];
    characters = 0;
  }
  if (group.length > 0) yield group;
}
