import { badOption } from '../query/result-columns';

/** What Kysely's `compile()` gives. */
export interface CompiledQuery {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

/** A query of Kysely's. It is only compiled: `execute` is here for its row type, and is never called. */
export interface KyselyQuery<Row = unknown> {
  compile(): CompiledQuery;
  execute(): Promise<readonly Row[]>;
}

/** A row of a Kysely query as Rowline gives it, with every time as a string. */
export type ReturnedRow<Row> = { [Name in keyof Row]: Returned<Row[Name]> };

type Returned<Cell> = Cell extends Date
  ? string
  : Cell extends readonly (infer Item)[]
    ? [Extract<Item, Date>] extends [never]
      ? Cell
      : Returned<Item>[]
    : Cell;

/** `undefined` for anything else, such as the text of a query. */
export function compiled(query: unknown): CompiledQuery | undefined {
  if (typeof query !== 'object' || query === null) return undefined;
  // A `sql` template has no dialect of its own, and compiles only with one.
  if ('isRawBuilder' in query) {
    throw badOption('query', 'BAD_OPTIONS', 'jdbcsource: give a sql template as sql`…`.compile(db)');
  }
  if ('compile' in query && typeof query.compile === 'function') return query.compile();
  return 'sql' in query && 'parameters' in query ? (query as CompiledQuery) : undefined;
}
