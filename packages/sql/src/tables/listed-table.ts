import type { ListedTable, QueryResult, Syntax } from '../dialect';
import { qualifiedName } from '../table';

/** From a catalogue's rows of schema, name, rows and bytes. */
export function listedTables(syntax: Syntax, { rows }: QueryResult): ListedTable[] {
  return rows.map(([schema, name, count, bytes]) => {
    const table = { schema: schema as string, name: name as string };
    const from = qualifiedName(syntax, table);
    return { ...table, from, estimatedRows: Number(count), estimatedBytes: Number(bytes) };
  });
}
