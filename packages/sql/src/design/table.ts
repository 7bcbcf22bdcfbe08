import { type ColumnType, quoted } from '@rowline/core';
import type { ColumnSchema, Ddl, IndexSchema, TableSchema } from '../dialect';
import { displayName, findByName, qualifiedName } from '../table';
import { chooseColumns, defineColumn, translationFor } from './columns';
import type { Counters, NumberedColumn } from './counters';
import { checkSteps, type IndexedTable, indexStep, itemLabel, targetIndex } from './indexes';
import type { ItemNames } from './item-names';
import type { DesignContext, Step, TableDesign } from './types';

/** What the tables of one design share. */
export interface Workspace {
  readonly context: DesignContext;
  readonly names: ItemNames;
  readonly counters: Counters;
  readonly keyTypes: ReadonlyMap<ColumnSchema, ColumnType>;
  /** The target's tables and partitions, by their display names. */
  readonly existing: ReadonlyMap<string, TableSchema>;
}

export function designTable(workspace: Workspace, table: TableSchema): TableDesign {
  const { context, names, keyTypes, existing } = workspace;
  const { ddl, place } = context;
  const name = place(table);
  if (!name.name.toLowerCase().endsWith(table.name.toLowerCase())) {
    context.note(`the name of the table ${displayName(table)} is too long, and becomes ${quoted(name.name)}`);
  }
  const columns = chooseColumns(context, table, keyTypes);
  const translation = translationFor(context, columns);
  const subjectFor = (own: TableSchema): IndexedTable => {
    return {
      context,
      names,
      table: own,
      columns,
      translation,
      existing: existing.get(displayName(place(own))),
    };
  };
  const subject = subjectFor(table);
  const numbered = numberColumns(workspace, subject);
  const indexes = table.indexes.flatMap((index) => targetIndex(subject, index) ?? []);
  const early = subject.existing ? {} : earlyIndexes(context, indexes, numbered);
  const later = indexes.filter((index) => index !== early.primaryKey && index !== early.counterIndex);
  const create = [
    ...columns.flatMap(({ choice }) => choice.before ?? []),
    ...ddl.createTable({
      name,
      columns: numbered.map(({ column }) => column),
      ...early,
      comment: table.comment,
      options: ownOptions(context, table),
    }),
    ...numbered.flatMap(({ after }) => after ?? []),
    ...featureStatements(context, table),
  ];
  return {
    source: table,
    name,
    columns: numbered.map(({ column }) => ({
      source: column.source,
      name: column.name,
      isGenerated: column.generated !== undefined,
      longest: column.choice.longest,
      heedsCase: column.source.ignoresCase && column.choice.heedsCase,
    })),
    create: subject.existing ? addedColumns(subject.existing, numbered, ddl) : create,
    afterLoad: [
      ...later.flatMap((index) => indexStep(subject, index)),
      ...checkSteps(subject),
      ...(table.partitions ?? []).flatMap((partition) => partitionSteps(subjectFor(partition))),
    ],
  };
}

/** The rows that are there have no value for a new column yet, so it allows NULL. */
function addedColumns(existing: TableSchema, numbered: readonly NumberedColumn[], ddl: Ddl): string[] {
  return numbered
    .filter(({ column }) => !findByName(existing.columns, column.name, true))
    .flatMap(({ column, after }) => {
      const nullable = column.nullable || (column.default === undefined && !column.counter);
      return [
        column.choice.before ?? [],
        ddl.addColumn(existing, { ...column, nullable }),
        after ?? [],
      ].flat();
    });
}

function numberColumns(
  { context, counters }: Workspace,
  { table, columns, translation }: IndexedTable,
): NumberedColumn[] {
  const numbered: NumberedColumn[] = [];
  for (const column of columns) {
    const isIndexed = table.indexes.some(
      ({ parts, where }) => !where && parts[0]?.column === column.source.name,
    );
    const isFirst = context.kinship === 'product' || numbered.every(({ counter }) => counter !== 'identity');
    const canBeIdentity = isFirst && (isIndexed || !context.ddl.indexesCounters);
    numbered.push(counters.number(table, defineColumn(context, table, column, translation), canBeIdentity));
  }
  return numbered;
}

/** The indexes that are made with the table. The rest are quicker to build once the rows are in. */
function earlyIndexes(
  { ddl }: DesignContext,
  indexes: readonly IndexSchema[],
  columns: readonly NumberedColumn[],
): { readonly primaryKey?: IndexSchema; readonly counterIndex?: IndexSchema } {
  const primaryKey = ddl.clustersRows ? indexes.find(({ role }) => role === 'primary') : undefined;
  const identity = columns.find(({ counter }) => counter === 'identity')?.column.name;
  if (!ddl.indexesCounters || identity === undefined || primaryKey?.parts[0]?.column === identity)
    return { primaryKey };
  return {
    primaryKey,
    counterIndex: indexes.find(({ parts, where }) => !where && parts[0]?.column === identity),
  };
}

function ownOptions(context: DesignContext, table: TableSchema): string | undefined {
  if (context.kinship !== 'product' || !table.options) return undefined;
  const { sql, needs } = table.options;
  if (!context.provide(needs))
    context.refuse(`${displayName(table)} cannot be made with ${sql}: ${context.lacking(needs)}`);
  return sql;
}

function featureStatements(context: DesignContext, table: TableSchema): string[] {
  return (table.features ?? []).flatMap(({ kind, name, needs, create }) => {
    const isOwn = context.kinship === 'product' && create !== undefined;
    if (isOwn && context.provide(needs))
      return create((own) => qualifiedName(context.syntax, context.place(own)));
    context.leaveOut({ kind, name, reason: isOwn ? context.lacking(needs) : undefined });
    return [];
  });
}

function partitionSteps(subject: IndexedTable): Step[] {
  const { context, table } = subject;
  if (context.kinship === 'product') {
    const indexes = table.indexes.flatMap((index) => targetIndex(subject, index) ?? []);
    return [...indexes.flatMap((index) => indexStep(subject, index)), ...checkSteps(subject)];
  }
  const items = { index: table.indexes, check: table.checks, 'foreign key': table.foreignKeys };
  for (const [kind, list] of Object.entries(items)) {
    for (const { name } of list)
      context.leaveOut({ kind, name: itemLabel(table, name), reason: 'it belongs to one partition' });
  }
  return [];
}
