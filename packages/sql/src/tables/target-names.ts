import { createHash } from 'node:crypto';
import { RowlineError } from '@rowline/core';
import type { ListedTable, Syntax, TableList } from '../dialect';
import { displayName, findByName, type TableName } from '../table';

const DIGEST_LENGTH = 8;
/** Every database takes a name of this many bytes. */
export const SHORTEST_NAME_LIMIT = 30;

export interface NamingOptions {
  readonly source: Pick<TableList, 'defaultSchema'>;
  readonly target: TableList;
  /** The target's. */
  readonly syntax: Pick<Syntax, 'newName'>;
  /** Puts every table in this schema of the target. */
  readonly toSchema?: string;
}

export interface TablePair {
  readonly source: ListedTable;
  readonly target: Required<TableName>;
  /** The target's table, if it exists. */
  readonly existing?: ListedTable;
}

/**
 * The name that a table, column or index of the source has in the target. One that is too long is cut, and ends
 * in a digest of the whole, so it depends on no other name and clashes with none.
 */
export function fitName(name: string, { target, syntax }: Pick<NamingOptions, 'target' | 'syntax'>): string {
  const { length, unit } = target.longestName;
  const sizeOf = (text: string): number => (unit === 'bytes' ? Buffer.byteLength(text) : text.length);
  let fitted = name;
  if (sizeOf(name) > length) {
    const suffix = suffixOf(name);
    const characters = [...name];
    while (sizeOf(characters.join('') + suffix) > length) characters.pop();
    fitted = characters.join('') + suffix;
  }
  return syntax.newName?.(fitted) ?? fitted;
}

function suffixOf(name: string): string {
  return `_${createHash('sha256').update(name).digest('hex').slice(0, DIGEST_LENGTH)}`;
}

/** The column of this name in any case, or else the one that `fitName` made from it. */
export function findColumn<Item extends { readonly name: string }>(
  columns: readonly Item[],
  name: string,
): Item | undefined {
  const found = findByName(columns, name, true);
  if (found || Buffer.byteLength(name) <= SHORTEST_NAME_LIMIT) return found;
  const suffix = suffixOf(name);
  return columns.find((column) => column.name.toLowerCase().endsWith(suffix));
}

/**
 * Where a table or sequence of the source belongs in the target. The default schema goes to the default schema,
 * and any other keeps its name. In a target with no schemas, `sales.orders` becomes `sales_orders`.
 */
export function targetName(
  { schema, name }: Required<TableName>,
  options: NamingOptions,
): Required<TableName> {
  const { source, target, toSchema } = options;
  const fit = (text: string): string => fitName(text, options);
  if (toSchema !== undefined) return { schema: fit(toSchema), name: fit(name) };
  if (schema === source.defaultSchema) return { schema: target.defaultSchema, name: fit(name) };
  if (target.hasSchemas) return { schema: fit(schema), name: fit(name) };
  return { schema: target.defaultSchema, name: fit(`${schema}_${name}`) };
}

/**
 * Pairs tables of the source with their places in the target. A table there whose name differs only in case is
 * taken for the same, unless another table of the source has a better claim to it.
 */
export function pairTables(tables: readonly ListedTable[], options: NamingOptions): TablePair[] {
  const present = options.target.tables.map((table) => ({ name: displayName(table), table }));
  const exact = new Map(present.map(({ name, table }) => [name, table]));
  const wanted = tables.map((source) => ({ source, target: targetName(source, options) }));
  const claimed = new Set(wanted.map(({ target }) => displayName(target)));
  const unclaimed = present.filter(({ name }) => !claimed.has(name));
  const taken = new Map<string, ListedTable>();
  return wanted.map(({ source, target: named }) => {
    const existing = exact.get(displayName(named)) ?? findByName(unclaimed, displayName(named), true)?.table;
    const target = existing ? { schema: existing.schema, name: existing.name } : named;
    const rival = taken.get(displayName(target));
    if (rival) {
      const both = `${displayName(rival)} and ${displayName(source)}`;
      const message = `${both} would both go to ${displayName(target)}; exclude one of them`;
      throw new RowlineError('config', 'NAME_CLASH', message, { option: 'tables' });
    }
    taken.set(displayName(target), source);
    return { source, target, existing };
  });
}
