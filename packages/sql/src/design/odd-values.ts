import type { ColumnSchema, OddValue, QueryResult } from '../dialect';

export type OddValues = (column: ColumnSchema, odd: OddValue) => boolean;
type Query = (sql: string) => Promise<QueryResult>;

/** Looks through tables for values of these kinds. `from` is what follows FROM. */
export async function findOddValues(
  query: Query,
  tables: readonly { readonly from: string; readonly columns: readonly ColumnSchema[] }[],
  kinds: readonly OddValue[],
): Promise<OddValues> {
  const found = new Map(kinds.map((odd) => [odd, new Set<ColumnSchema>()]));
  for (const { from, columns } of tables) {
    const searches = columns.flatMap((column) =>
      kinds.flatMap((odd) => {
        const condition = column.oddValues?.[odd];
        return condition ? [{ column, odd, condition }] : [];
      }),
    );
    for (const { column, odd } of await searchRows(query, from, searches)) found.get(odd)?.add(column);
  }
  return (column, odd) => found.get(odd)?.has(column) ?? false;
}

/** The searches whose condition some row of a table meets, in one pass over it. */
export async function searchRows<Search extends { readonly condition: string }>(
  query: Query,
  from: string,
  searches: readonly Search[],
): Promise<Search[]> {
  if (searches.length === 0) return [];
  const flags = searches.map(({ condition }) => `MAX(CASE WHEN ${condition} THEN 1 ELSE 0 END)`);
  const any = searches.map(({ condition }) => `(${condition})`).join(' OR ');
  const { rows } = await query(`SELECT ${flags.join(', ')} FROM ${from} WHERE ${any}`);
  return searches.filter((_, at) => rows[0]?.[at] === '1');
}
