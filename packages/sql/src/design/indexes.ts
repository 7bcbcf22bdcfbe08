import { quoted } from '@rowline/core';
import type { CheckSchema, ChosenColumn, IndexPart, IndexSchema, TableSchema } from '../dialect';
import { displayName, findByName } from '../table';
import { type Translation, translateCondition, translateValue } from './expressions/translate';
import { type ItemNames, kindOfIndex } from './item-names';
import type { DesignContext, Step } from './types';

const KINDS = { primary: 'primary key', unique: 'unique key', index: 'index' } as const;

/** A table or partition, with what its indexes and checks are designed from. */
export interface IndexedTable {
  readonly context: DesignContext;
  readonly names: ItemNames;
  readonly table: TableSchema;
  readonly columns: readonly ChosenColumn[];
  readonly translation: Translation;
  /** The target's table, if it is there. */
  readonly existing: TableSchema | undefined;
}

export function itemLabel(
  table: { readonly schema: string; readonly name: string },
  name: string | undefined,
): string {
  return name === undefined ? `of ${displayName(table)}` : `${quoted(name, 200)} of ${displayName(table)}`;
}

/** The index in the target's terms. `undefined` if the target has it, or cannot have it. */
export function targetIndex(subject: IndexedTable, index: IndexSchema): IndexSchema | undefined {
  const { context, names, table, existing } = subject;
  const translated = context.kinship === 'product' ? ownIndex(subject, index) : portableIndex(subject, index);
  if (!translated) return undefined;
  if (index.role === 'primary' && existing?.indexes.some(({ role }) => role === 'primary')) return undefined;
  if (index.name === undefined) return translated;
  const { name, exists } = names.claim(context.place(table), kindOfIndex(index), index.name);
  return exists ? undefined : { ...translated, name };
}

export function indexStep(subject: IndexedTable, index: IndexSchema): Step[] {
  const { context, table, columns } = subject;
  const name = context.place(table);
  const add = (own: IndexSchema): string | undefined => context.ddl.addIndex(name, own, columns);
  // An index of all the rows serves the same queries as one of some.
  const statement =
    add(index) ?? (index.where && index.role === 'index' ? add({ ...index, where: undefined }) : undefined);
  const item = { kind: KINDS[index.role], name: itemLabel(name, index.name) };
  const ifRefused = context.kinship !== 'product' && index.role === 'index' ? item : undefined;
  if (statement) return [{ label: `${item.kind} ${item.name}`, statements: [statement], ifRefused }];
  leaveOut(subject, index, lackOf(index));
  return [];
}

function lackOf({ method, where, parts }: IndexSchema): string {
  if (method) return `the target has no ${method} indexes`;
  if (where) return 'the target cannot hold to its WHERE clause';
  return `the target cannot index such ${parts.some(({ expression }) => expression) ? 'an expression' : 'columns'}`;
}

function ownIndex(subject: IndexedTable, index: IndexSchema): IndexSchema | undefined {
  const needs = index.definition?.needs;
  return subject.context.provide(needs) ? index : leaveOut(subject, index, subject.context.lacking(needs));
}

function portableIndex(subject: IndexedTable, index: IndexSchema): IndexSchema | undefined {
  const { context, translation, columns } = subject;
  if (index.method && context.kinship === 'none') {
    return leaveOut(subject, index, lackOf(index));
  }
  const sources = columns.map(({ source, name }) => ({ name: source.name, target: name }));
  const parts: IndexPart[] = [];
  for (const part of index.parts) {
    const column = part.column && findByName(sources, part.column, true)?.target;
    const expression = part.expression && translateValue(part.expression, undefined, translation);
    if (!column && !expression)
      return leaveOut(subject, index, `${part.expression} has no sure equal in the target`);
    parts.push({ ...part, column, expression });
  }
  const where = index.where && translateCondition(index.where, translation);
  if (index.where && !where && index.role !== 'index')
    return leaveOut(subject, index, `WHERE ${index.where} has no sure equal in the target`);
  return { name: index.name, role: index.role, method: index.method, parts, where };
}

function leaveOut({ context, table }: IndexedTable, { role, name }: IndexSchema, reason: string): undefined {
  context.leaveOut({ kind: KINDS[role], name: itemLabel(table, name), reason });
  return undefined;
}

export function checkSteps(subject: IndexedTable): Step[] {
  const { context, table, translation, columns } = subject;
  const own = table.checks.flatMap((check) => checkStep(subject, check, translation));
  if (context.kinship === 'product') return own;
  const ofDomains = columns.flatMap(({ source }) =>
    (source.domain?.checks ?? []).flatMap((sql) => {
      const check = { name: `${table.name}_${source.name}_check`, condition: { sql } };
      // The only name in a domain's check is VALUE.
      return checkStep(subject, check, { ...translation, column: () => translation.column(source.name) });
    }),
  );
  return [...own, ...ofDomains];
}

function checkStep({ context, names, table }: IndexedTable, check: CheckSchema, how: Translation): Step[] {
  const omit = (reason: string): Step[] => {
    context.leaveOut({ kind: 'check', name: itemLabel(table, check.name), reason });
    return [];
  };
  const { sql, needs } = check.condition;
  const isOwn = context.kinship === 'product';
  if (isOwn && !context.provide(needs)) return omit(context.lacking(needs));
  const condition = isOwn ? sql : translateCondition(sql, how);
  if (condition === undefined) return omit(`${sql} has no sure equal in the target`);
  const place = context.place(table);
  const { name, exists } = names.claim(place, 'check', check.name);
  if (exists) return [];
  const attributes = isOwn ? check.attributes : undefined;
  const statement = context.ddl.addCheck(place, {
    ...check,
    name,
    condition: { sql: condition },
    attributes,
  });
  if (!statement) return omit("the source's rows were never checked against it");
  const item = { kind: 'check', name: itemLabel(place, name) };
  return [{ label: `check ${item.name}`, statements: [statement], ifRefused: isOwn ? undefined : item }];
}
