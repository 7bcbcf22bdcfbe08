import { displayName, type SourceForeignKey, type SourceTable } from '@rowline/sql';

/** Each table comes after those that it refers to, as far as no cycle prevents that. */
export function parentsFirst(tables: readonly SourceTable[]): SourceTable[] {
  const waiting = new Map(tables.map((table) => [displayName(table), table]));
  const ordered: SourceTable[] = [];
  const visit = (name: string): void => {
    const table = waiting.get(name);
    if (!table) return;
    waiting.delete(name);
    for (const { parent } of table.foreignKeys) visit(displayName(parent));
    ordered.push(table);
  };
  for (const name of waiting.keys()) visit(name);
  return ordered;
}

/** The names of the tables that refer to any of `names` through such foreign keys, at any distance. */
export function descendantsOf(
  names: Iterable<string>,
  tables: readonly SourceTable[],
  counts: (foreignKey: SourceForeignKey) => boolean,
): Set<string> {
  const found = new Set<string>();
  const parents = new Set(names);
  for (const parent of parents) {
    for (const table of tables) {
      if (!table.foreignKeys.some((key) => counts(key) && displayName(key.parent) === parent)) continue;
      found.add(displayName(table));
      parents.add(displayName(table));
    }
  }
  return found;
}

/** It changes its table's rows, and the log does not say so. */
export function isUnloggedCascade({ isUnlogged, onDelete, onUpdate }: SourceForeignKey): boolean {
  return isUnlogged && (onDelete !== undefined || onUpdate !== undefined);
}
