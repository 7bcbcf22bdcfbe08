import { quoted, RowlineError } from '@rowline/core';
import type { TableName } from '@rowline/sql';

/** The columns to leave out. Each name is `column`, `table.column` or `schema.table.column`, in any case. */
export class IgnoredColumns {
  readonly #names: ReadonlySet<string>;
  readonly #unmatched: Set<string>;

  constructor(given: string | readonly string[] = []) {
    const list = typeof given === 'string' ? given.split(',') : given;
    this.#names = new Set(list.map((name) => name.trim().toLowerCase()).filter((name) => name !== ''));
    this.#unmatched = new Set(this.#names);
  }

  has({ schema, name }: TableName, column: string): boolean {
    const matches = [column, `${name}.${column}`, `${schema}.${name}.${column}`]
      .map((each) => each.toLowerCase())
      .filter((each) => this.#names.has(each));
    for (const match of matches) this.#unmatched.delete(match);
    return matches.length > 0;
  }

  /** Call it once every table is paired. After a misspelt name, a repair would overwrite what was meant to be kept. */
  requireMatched(): void {
    const [name] = this.#unmatched;
    if (name === undefined) return;
    const message = `ignoreColumns has ${quoted(name)}, which is no column of the tables that are compared`;
    throw new RowlineError('config', 'COLUMN_NOT_FOUND', message, { option: 'ignoreColumns' });
  }
}
