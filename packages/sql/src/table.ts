import type { Column } from '@rowline/core';
import type { Syntax } from './roles/syntax';

export interface TableName {
  /** The connection's default, unless given. */
  readonly schema?: string;
  readonly name: string;
}

/** A table as the catalogue spells it. A dialect may add fields for its own writer. */
export interface Table extends TableName {
  readonly columns: readonly TableColumn[];
  /** Unique keys over whole columns and all rows, the primary key first. */
  readonly uniqueKeys: readonly (readonly string[])[];
  /** The first column of each index. */
  readonly indexedColumns: readonly string[];
  readonly isView: boolean;
  /** Triggers, rules or a foreign key to itself: the order of its rows shows, and values may be filled in. */
  readonly hasSideEffects: boolean;
  /** Names match whatever their case, as where unquoted names fold to upper case. */
  readonly foldsCase?: boolean;
  /** The rights that the role is known to lack. `CREATE` is that of making tables in the same schema. */
  readonly deniedRights?: readonly ('SELECT' | 'INSERT' | 'UPDATE' | 'DELETE' | 'CREATE')[];
  /** Changes whenever its columns do. Needed where rows are sent in a form that the server cannot check. */
  readonly layout?: string;
  /** Changes when it is recreated or truncated. */
  readonly generation?: string;
}

export interface TableColumn extends Column {
  /** The type as the database spells it: `numeric(18,4)`. */
  readonly nativeType: string;
  readonly nullable: boolean;
  /** Leaving it out of an INSERT gives something other than NULL. */
  readonly hasDefault: boolean;
  /** It numbers rows by itself. `always`: it refuses given values, except with `keepIdentity`. */
  readonly identity?: 'always' | 'by-default';
  /** Needed only with the catalogue's `widening`. */
  readonly comment?: string;
  /** Computed by the database, and never written. */
  readonly generated?: boolean;
}

export function qualifiedName(syntax: Pick<Syntax, 'quote'>, table: TableName): string {
  const name = syntax.quote(table.name);
  return table.schema === undefined ? name : `${syntax.quote(table.schema)}.${name}`;
}

/** The item with exactly this name, or else, with `ignoreCase`, the only one that differs from it in case. */
export function findByName<Item extends { readonly name: string }>(
  items: readonly Item[],
  name: string,
  ignoreCase: boolean | undefined,
): Item | undefined {
  const exact = items.find((item) => item.name === name);
  if (exact || !ignoreCase) return exact;
  const lower = name.toLowerCase();
  const [only, another] = items.filter((item) => item.name.toLowerCase() === lower);
  return another ? undefined : only;
}

/** For messages. */
export function displayName(table: TableName): string {
  return qualifiedName({ quote: (name) => JSON.stringify(name) }, table);
}
