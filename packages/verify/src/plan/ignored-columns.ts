import type { TableName } from '@rowline/sql';

export type IsIgnored = (table: TableName, column: string) => boolean;

/** Each name is `column`, `table.column` or `schema.table.column`, in any case. */
export function ignoredColumns(given: string | readonly string[] = []): IsIgnored {
  const list = typeof given === 'string' ? given.split(',') : given;
  const names = new Set(list.map((name) => name.trim().toLowerCase()));
  return ({ schema, name }, column) =>
    [column, `${name}.${column}`, `${schema}.${name}.${column}`].some((each) =>
      names.has(each.toLowerCase()),
    );
}
