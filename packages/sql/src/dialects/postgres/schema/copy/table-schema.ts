import { quoted } from '@rowline/core';
import { clauses } from '../../../../design/standard-ddl';
import type {
  CheckSchema,
  ColumnSchema,
  ForeignKeySchema,
  Guard,
  IndexSchema,
  TableFeature,
  TableSchema,
} from '../../../../dialect';
import { isWord, textOf, tokenize } from '../../../../query/tokenize';
import { displayName, qualifiedName } from '../../../../table';
import type { PostgresConnection } from '../../connection/connection';
import { syntax } from '../../syntax';
import { resolveType } from '../types';
import type { DatabaseObjects } from './objects';
import type { PostgresSequence } from './sequences';
import type { CheckEntry, ColumnEntry, ForeignKeyEntry, IndexEntry, TableEntry } from './table-entries';

const ACTIONS: Readonly<Record<string, string>> = {
  r: 'RESTRICT',
  c: 'CASCADE',
  n: 'SET NULL',
  d: 'SET DEFAULT',
};
const DRAWS_FROM_SEQUENCE = /^nextval\('(?:[^']|'')+'::regclass\)$/;

/** Turns the catalogue's entries into tables, each with its partitions. */
export class TableBuilder {
  readonly #connection: PostgresConnection;
  readonly #objects: DatabaseObjects;
  /** By id, and those of identity columns also by their column. */
  readonly #sequences: ReadonlyMap<string, PostgresSequence>;
  readonly #hypertables: ReadonlyMap<string, readonly TableFeature[]>;

  constructor(
    connection: PostgresConnection,
    objects: DatabaseObjects,
    sequences: readonly PostgresSequence[],
    hypertables: ReadonlyMap<string, readonly TableFeature[]>,
  ) {
    this.#connection = connection;
    this.#objects = objects;
    this.#sequences = new Map(sequences.map((sequence) => [sequence.identityOf ?? sequence.id, sequence]));
    this.#hypertables = hypertables;
  }

  async build(entries: readonly TableEntry[]): Promise<TableSchema[]> {
    const pieces = entries.filter(({ id, root }) => id !== root);
    const tables: TableSchema[] = [];
    for (const entry of entries.filter(({ id, root }) => id === root)) {
      const own = pieces.filter(({ root }) => root === entry.id);
      const columns: ColumnSchema[] = [];
      for (const column of entry.columns) columns.push(await this.#column(entry, column));
      const chunking = this.#hypertables.get(displayName(entry));
      const whole = this.#table(entry, columns);
      tables.push({
        ...whole,
        id: entry.id,
        guards: [
          ...whole.guards,
          ...own.flatMap(hooksOf),
          ...[entry, ...own].flatMap(uncheckedGuards),
          ...(chunking ? [] : inheritanceGuards(entry)),
        ],
        parents: entry.parents,
        partitions:
          entry.partitionKey || chunking ? own.map((piece) => this.#table(piece, columns)) : undefined,
        features: [...(chunking ?? []), ...featuresOf(entry, own)],
        options: optionsOf(entry)
          ? { sql: optionsOf(entry), needs: this.#objects.needsOf('pg_class', entry.id) }
          : undefined,
        unreadable: whyUnreadable(entry),
      });
    }
    return tables;
  }

  #table(entry: TableEntry, columns: readonly ColumnSchema[]): TableSchema {
    const { schema, name, comment, bound, partitionKey } = entry;
    return {
      schema,
      name,
      comment,
      columns,
      indexes: entry.indexes.map((index) => this.#index(index)),
      checks: entry.checks.filter(({ isLocal }) => isLocal || !bound).map((check) => this.#check(check)),
      foreignKeys: entry.foreignKeys.map(foreignKeyOf),
      guards: hooksOf(entry),
      partitions: partitionKey ? [] : undefined,
    };
  }

  async #column(table: TableEntry, entry: ColumnEntry): Promise<ColumnSchema> {
    const { name, number, nativeType, collation, ignoresCase, nullable, comment, expression, generated } =
      entry;
    const { type } = await resolveType(this.#connection, {
      oid: Number(entry.typeId),
      modifier: entry.modifier,
    });
    // Before 15, what a formula names is noted on its column.
    const ofColumn = this.#objects.needsOf('pg_class', table.id, number);
    const needs = [...ofColumn, ...this.#objects.needsOf('pg_attrdef', entry.defaultId)];
    const counter = this.#counter(table, entry, needs);
    const sql = expression === undefined || counter ? undefined : { sql: expression, needs };
    return {
      name,
      type,
      nativeType,
      declaration: {
        sql: clauses(nativeType, collation && `COLLATE ${collation}`),
        needs: ofColumn.filter((id) => /^pg_(?:type|collation|extension)\//.test(id)),
      },
      collation,
      ignoresCase,
      nullable,
      comment,
      counter,
      default: generated ? undefined : sql,
      generated: generated && sql ? { ...sql, isStored: generated === 's' } : undefined,
      ...this.#objects.traitsOf(entry.typeId),
    };
  }

  #counter(table: TableEntry, entry: ColumnEntry, needs: readonly string[]): ColumnSchema['counter'] {
    const own = entry.identity && this.#sequences.get(`${table.id}/${entry.number}`);
    if (own)
      return {
        next: own.next,
        increment: own.increment,
        options: own.options,
        isAlways: entry.identity === 'a',
      };
    if (!DRAWS_FROM_SEQUENCE.test(entry.expression ?? '')) return undefined;
    return needs.map((id) => this.#sequences.get(id)).find(Boolean);
  }

  #index(entry: IndexEntry): IndexSchema {
    const { name, isPrimary, isUnique, isExclusion, method, where, parts, constraint } = entry;
    const needs = [
      ...this.#objects.needsOf('pg_class', entry.id),
      ...this.#objects.needsOf('pg_constraint', entry.constraintId),
    ];
    const isOrdinary = method === 'btree' || method === 'hash';
    return {
      name,
      role: isPrimary ? 'primary' : isUnique ? 'unique' : 'index',
      parts,
      where,
      method: isExclusion ? 'exclusion' : isOrdinary ? undefined : method,
      isConstraint: constraint !== undefined,
      definition: { sql: constraint ?? fromUsing(entry.statement), needs },
    };
  }

  #check({ id, name, condition, isValid, isNotInherited }: CheckEntry): CheckSchema {
    return {
      name,
      condition: { sql: condition, needs: this.#objects.needsOf('pg_constraint', id) },
      isUnchecked: !isValid,
      attributes: isNotInherited ? 'NO INHERIT' : undefined,
    };
  }
}

/** The part of CREATE INDEX that follows the names of the index and its table. */
function fromUsing(statement: string): string {
  const tokens = tokenize(statement, syntax.lexicon);
  return textOf(tokens.slice(tokens.findIndex((token) => isWord(token, 'USING'))));
}

function foreignKeyOf(entry: ForeignKeyEntry): ForeignKeySchema {
  const { name, columns, parent, parentColumns, parentSql, deferrable, isValid } = entry;
  const tokens = tokenize(entry.definition.replace(/ NOT VALID$/, ''), syntax.lexicon);
  const parentAt = tokens.findIndex((token) => isWord(token, 'REFERENCES')) + 2;
  return {
    name,
    columns,
    parent,
    parentColumns,
    onDelete: ACTIONS[entry.onDelete],
    onUpdate: ACTIONS[entry.onUpdate],
    deferrable,
    isUnchecked: !isValid,
    definition: [textOf(tokens.slice(0, parentAt)), textOf(tokens.slice(parentAt)).slice(parentSql.length)],
  };
}

function optionsOf({ partitionKey, storage }: TableEntry): string {
  return clauses(partitionKey && `PARTITION BY ${partitionKey}`, storage && `WITH (${storage})`);
}

function featuresOf(table: TableEntry, partitions: readonly TableEntry[]): TableFeature[] {
  const name = `of ${displayName(table)}`;
  const create: TableFeature['create'] = (place) =>
    partitions.map((partition) => {
      const parents = partition.parents.map(place).join();
      return clauses(
        `CREATE TABLE ${place(partition)} PARTITION OF ${parents}`,
        partition.bound,
        optionsOf(partition),
      );
    });
  const alter: TableFeature['create'] = (place) => [
    `ALTER TABLE ${place(table)} ${table.settings.join(', ')}`,
  ];
  return [
    ...(table.partitionKey ? [{ kind: 'partitioning', name, create }] : []),
    ...(table.settings.length > 0 ? [{ kind: 'storage setting', name, create: alter }] : []),
    ...(table.isUnlogged ? [{ kind: 'UNLOGGED setting', name }] : []),
    ...(table.hasRowSecurity ? [{ kind: 'row security', name }] : []),
    ...(table.hasGrants ? [{ kind: 'grant', name: `on ${displayName(table)}` }] : []),
  ];
}

function hooksOf(table: TableEntry): Guard[] {
  return table.hooks.map(({ kind, name, state, onInsert, onUpdate, onDelete }) => {
    const alter = (action: string): string[] => [
      `ALTER TABLE ONLY ${qualifiedName(syntax, table)} ${action} ${kind.toUpperCase()} ${syntax.quote(name)}`,
    ];
    const firing = { insert: onInsert, update: onUpdate, delete: onDelete };
    const events = (['insert', 'update', 'delete'] as const).filter((event) => firing[event]);
    return {
      kind,
      name: `${quoted(name, 200)} of ${displayName(table)}`,
      events: state === 'O' || state === 'A' ? events : [],
      suspend: table.isOwner ? alter('DISABLE') : undefined,
      restore: alter(state === 'A' ? 'ENABLE ALWAYS' : 'ENABLE'),
    };
  });
}

/** A check that is NOT VALID spares the rows that a table has, but would refuse the same rows in a load. */
function uncheckedGuards(table: TableEntry): Guard[] {
  const alter = `ALTER TABLE ${qualifiedName(syntax, table)}`;
  const checks = table.checks.filter(({ isValid, isLocal }) => !isValid && isLocal && table.isOwner);
  return checks.map(({ name, condition, isNotInherited }) => ({
    kind: 'check',
    name: `${quoted(name, 200)} of ${displayName(table)}`,
    events: ['insert', 'update'],
    isStructure: true,
    suspend: [`${alter} DROP CONSTRAINT ${syntax.quote(name)}`],
    restore: [
      clauses(
        `${alter} ADD CONSTRAINT ${syntax.quote(name)} CHECK (${condition})`,
        isNotInherited && 'NO INHERIT',
        'NOT VALID',
      ),
    ],
  }));
}

/** A DELETE from a table also empties those that inherit from it. */
function inheritanceGuards(table: TableEntry): Guard[] {
  return table.heirs.map((heir) => {
    const alter = (action: string): string[] => [
      `ALTER TABLE ${qualifiedName(syntax, heir)} ${action} ${qualifiedName(syntax, table)}`,
    ];
    return {
      kind: 'inheritance',
      name: `of ${displayName(heir)} from ${displayName(table)}`,
      events: ['delete'],
      isStructure: true,
      suspend: table.isOwner ? alter('NO INHERIT') : undefined,
      restore: alter('INHERIT'),
    };
  });
}

function whyUnreadable({ maySelect, hidesRows }: TableEntry): string | undefined {
  if (!maySelect) return 'the role lacks SELECT on it';
  return hidesRows ? 'row security hides rows from the role, which needs BYPASSRLS' : undefined;
}
