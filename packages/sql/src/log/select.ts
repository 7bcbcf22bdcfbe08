import type { SourceTable, Syntax } from '../dialect';

/** The query for a table's first load. */
export function selectColumns(syntax: Syntax, { columns, from }: SourceTable): string {
  return `SELECT ${columns.map(({ name }) => syntax.quote(name)).join(', ')} FROM ${from}`;
}
