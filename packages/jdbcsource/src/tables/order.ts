import { displayName, type ForeignKeySchema, type TableName, type TableSchema } from '@rowline/sql';

export interface OrderedTable<Table> {
  readonly table: Table;
  /** The earlier tables that it refers to, by their display names. */
  readonly parents: readonly string[];
  /** The later ones, which only a cycle of foreign keys has. */
  readonly laterParents: readonly string[];
}

/** Puts each table after those that it refers to. A cycle is cut at a key that can be deferred or NULL, if it has one. */
export function parentsFirst<Table extends TableName>(
  tables: readonly Table[],
  schemas: readonly TableSchema[],
): OrderedTable<Table>[] {
  const byName = new Map(
    tables.map((table) => [
      displayName(table),
      { table, parents: [] as string[], laterParents: [] as string[] },
    ]),
  );
  const reaches = (from: string, to: string, seen = new Set<string>()): boolean =>
    from === to ||
    (byName.get(from)?.parents ?? []).some((next) => !seen.has(next) && reaches(next, to, seen.add(next)));
  const keys = schemas.flatMap((schema) =>
    schema.foreignKeys.map((key) => ({
      child: displayName(schema),
      parent: displayName(key.parent),
      slack: slackOf(schema, key),
    })),
  );
  for (const { child, parent } of keys.sort((first, second) => first.slack - second.slack)) {
    const entry = byName.get(child);
    if (!entry || child === parent || !byName.has(parent)) continue;
    (reaches(parent, child) ? entry.laterParents : entry.parents).push(parent);
  }

  const ordered = new Set<OrderedTable<Table>>();
  const place = (name: string): void => {
    const entry = byName.get(name);
    if (!entry || ordered.has(entry)) return;
    entry.parents.forEach(place);
    ordered.add(entry);
  };
  for (const name of byName.keys()) place(name);
  return [...ordered];
}

function slackOf({ columns }: TableSchema, key: ForeignKeySchema): number {
  if (key.deferrable === 'DEFERRED') return 2;
  return Number(columns.some(({ name, nullable }) => nullable && key.columns.includes(name)));
}
