import { quoted } from '@rowline/core';
import type { IndexSchema, NamedKind, QualifiedName, TableSchema } from '../dialect';
import { displayName } from '../table';
import type { DesignContext } from './types';

export interface ItemName {
  readonly name: string;
  /** The table has it already. */
  readonly exists: boolean;
}

export function kindOfIndex({ role }: IndexSchema): NamedKind {
  return role === 'index' ? 'index' : 'key';
}

export function withPartitions(table: TableSchema): TableSchema[] {
  return [table, ...(table.partitions ?? [])];
}

/** Gives indexes and constraints their names in the target: the source's, unless that is taken or too long. */
export class ItemNames {
  readonly #context: DesignContext;
  readonly #taken = new Set<string>();
  /** What the target's tables have now, and no item of the source has been matched with yet. */
  readonly #unmatched = new Set<string>();

  constructor(context: DesignContext) {
    this.#context = context;
    const { target, tables, source, place } = context;
    const coming = [...tables.flatMap(withPartitions), ...source.sequences].map(place);
    for (const table of [...coming, ...target.sequences]) this.#take(table, 'table', table.name);
    for (const table of target.tables.flatMap(withPartitions)) {
      this.#take(table, 'table', table.name);
      for (const index of table.indexes) this.#noteExisting(table, kindOfIndex(index), index.name);
      for (const { name } of table.checks) this.#noteExisting(table, 'check', name);
      for (const { name } of table.foreignKeys) this.#noteExisting(table, 'foreignKey', name);
    }
  }

  claim(table: QualifiedName, kind: NamedKind, wanted: string): ItemName {
    for (let attempt = 0; ; attempt++) {
      const suffix = attempt > 1 ? `_${attempt}` : '';
      const whole = attempt === 0 ? wanted : `${table.name}_${wanted}${suffix}`;
      const name = this.#context.fit(whole);
      if (this.#unmatched.delete(itemKey(table, kind, name))) return { name, exists: true };
      if (this.#keys(table, kind, name).some((key) => this.#taken.has(key))) continue;
      this.#take(table, kind, name);
      if (name.toLowerCase() !== wanted.toLowerCase()) {
        const cause = attempt === 0 ? 'too long' : 'taken';
        this.#context.note(
          `in ${displayName(table)}, the name ${quoted(wanted, 200)} is ${cause}, and becomes ${quoted(name)}`,
        );
      }
      return { name, exists: false };
    }
  }

  #noteExisting(table: QualifiedName, kind: NamedKind, name: string | undefined): void {
    if (name === undefined) return;
    this.#take(table, kind, name);
    this.#unmatched.add(itemKey(table, kind, name));
  }

  #take(table: QualifiedName, kind: NamedKind, name: string): void {
    for (const key of this.#keys(table, kind, name)) this.#taken.add(key);
  }

  #keys({ schema, name: table }: QualifiedName, kind: NamedKind, name: string): string[] {
    return this.#context.ddl.namespaces[kind].map((space) =>
      JSON.stringify([schema, space.startsWith('table') ? table : '', space, name.toLowerCase()]),
    );
  }
}

function itemKey(table: QualifiedName, kind: NamedKind, name: string): string {
  return JSON.stringify([table.schema, table.name, kind, name.toLowerCase()]);
}
