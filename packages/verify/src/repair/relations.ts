import type { NodeContext } from '@rowline/core';
import { displayName, type ForeignKeySchema, listTables, type Table, type TableName } from '@rowline/sql';
import type { End } from '../ends/end';
import { schemaOf } from '../plan/survey';
import { append } from '../scratch/partitions';

/** The foreign keys of the target. Where a dialect cannot tell, any table may be a parent, and order is found by trying. */
export class Relations {
  readonly #own = new Map<string, ForeignKeySchema[]>();
  readonly #children = new Map<string, string[]>();
  readonly #inherited = new Set<string>();
  readonly #cascading = new Set<string>();
  #isKnown = false;

  static async read(end: End, tables: readonly Table[], context: NodeContext): Promise<Relations> {
    const relations = new Relations();
    if (!end.database.dialect.catalogue.listTables) return relations;
    // A table outside the comparison may refer to one within it.
    const all = new Map<string, Required<TableName>>();
    for (const place of new Set(tables.map((table) => table.schema))) {
      const list = await end.use(context, (session) => listTables(session, place));
      for (const table of list.tables) all.set(displayName(table), table);
    }
    const schema = await schemaOf(end, [...all.values()], context);
    if (!schema) return relations;
    for (const table of schema.tables) {
      for (const parent of table.parents ?? []) relations.#inherited.add(displayName(parent));
      for (const key of [table, ...(table.partitions ?? [])].flatMap(({ foreignKeys }) => foreignKeys)) {
        append(relations.#own, displayName(table), key);
        if (key.onDelete && key.onDelete !== 'RESTRICT') relations.#cascading.add(displayName(key.parent));
        append(relations.#children, displayName(key.parent), displayName(table));
      }
    }
    relations.#isKnown = true;
    return relations;
  }

  foreignKeys(table: TableName): readonly ForeignKeySchema[] {
    return this.#own.get(displayName(table)) ?? [];
  }

  hasHeirs(table: TableName): boolean {
    return this.#inherited.has(displayName(table));
  }

  /** A delete from it changes the rows of its children. */
  cascades(table: TableName): boolean {
    return this.#cascading.has(displayName(table));
  }

  isParent(table: TableName): boolean {
    return !this.#isKnown || this.#children.has(displayName(table));
  }

  /** Whether a write to one of `written` may cascade to a table. */
  reachedFrom(written: readonly TableName[]): (table: TableName) => boolean {
    const reached = new Set(written.map(displayName));
    // A set also visits what is added to it meanwhile.
    for (const name of reached) for (const child of this.#children.get(name) ?? []) reached.add(child);
    return (table) => !this.#isKnown || reached.has(displayName(table));
  }

  /** Parents come before their children, as far as cycles allow. Only the keys that `counts` are followed. */
  parentsFirst<Item extends { readonly table: Table }>(
    items: readonly Item[],
    counts: (key: ForeignKeySchema, table: Table) => boolean = () => true,
  ): Item[] {
    const waiting = new Map(items.map((item) => [displayName(item.table), item]));
    const sorted: Item[] = [];
    const visit = (name: string): void => {
      const item = waiting.get(name);
      if (!item) return;
      waiting.delete(name);
      for (const key of this.foreignKeys(item.table))
        if (counts(key, item.table)) visit(displayName(key.parent));
      sorted.push(item);
    };
    for (const name of waiting.keys()) visit(name);
    return sorted;
  }
}
