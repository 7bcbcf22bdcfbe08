import type { Reference } from '../roles/catalogue';
import type { QueryResult } from '../roles/endpoint';

/**
 * Reads a catalogue's answer that has a row for each column of each key, in order: the child's schema and table,
 * the key's name, the column, the parent's column, and 1 if a delete cascades.
 */
export function referencesIn({ rows }: QueryResult): Reference[] {
  const references = new Map<string, Reference>();
  for (const row of rows as readonly (readonly [string, string, string, string, string, string])[]) {
    const [schema, table, name, column, parentColumn, cascades] = row;
    const id = JSON.stringify([schema, table, name]);
    const { columns = [], parentColumns = [] } = references.get(id) ?? {};
    references.set(id, {
      name,
      child: { schema, name: table },
      columns: [...columns, column],
      parentColumns: [...parentColumns, parentColumn],
      cascades: cascades === '1',
    });
  }
  return [...references.values()];
}
