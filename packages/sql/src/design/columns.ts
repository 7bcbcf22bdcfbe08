import { type ColumnType, quoted } from '@rowline/core';
import type { ChosenColumn, ColumnRequest, ColumnSchema, NewColumn, TableSchema } from '../dialect';
import { displayName, findByName } from '../table';
import { type Translation, translateValue } from './expressions/translate';
import type { DesignContext } from './types';

const ZERO_DATE = /^'(?:0000-|\d{4}-00|\d{4}-\d\d-00)/;

export function columnLabel(table: TableSchema, column: { readonly name: string }): string {
  return `${displayName(table)}.${quoted(column.name, 200)}`;
}

/** Gives each column its name and type in the target. */
export function chooseColumns(
  context: DesignContext,
  table: TableSchema,
  keyTypes: ReadonlyMap<ColumnSchema, ColumnType>,
): ChosenColumn[] {
  const { fit, kinship, ddl, place } = context;
  const uniqueKeys = table.indexes
    .filter(({ role, where }) => role !== 'index' && where === undefined)
    .map(({ parts }) => parts.flatMap(({ column }) => column ?? []));
  const linked = table.columns.filter((column) => keyTypes.has(column)).map(({ name }) => [name]);
  const keys = [...uniqueKeys, ...table.foreignKeys.map(({ columns }) => columns), ...linked];
  const keyColumns = new Set(keys.flat());
  const requests = table.columns.map((source): ColumnRequest => {
    const isEnum = !keyTypes.has(source) && !context.holds?.(source, 'no-label');
    return {
      name: fit(source.name),
      source,
      type: (kinship === 'none' && keyTypes.get(source)) || source.type,
      isKey: keyColumns.has(source.name),
      labels: isEnum ? source.labels : undefined,
      hasLongTimes: context.holds?.(source, 'long-time'),
      given: context.typeOverride?.(table, source) ?? ownType(context, table, source),
    };
  });
  const choices = ddl.chooseTypes({
    name: place(table),
    kinship,
    columns: requests,
    keys: keys.map((key) => key.map(fit)),
  });
  return requests.map((request, index) => {
    const { source, name } = request;
    if (name.toLowerCase() !== source.name.toLowerCase()) {
      context.note(
        `the name of the column ${columnLabel(table, source)} is too long, and becomes ${quoted(name)}`,
      );
    }
    return {
      ...request,
      choice: choices[index] as ChosenColumn['choice'],
      nullable: isNullable(context, table, source),
    };
  });
}

function ownType(context: DesignContext, table: TableSchema, column: ColumnSchema): string | undefined {
  if (context.kinship !== 'product') return undefined;
  const { sql, needs } = column.declaration;
  if (context.provide(needs)) return sql;
  context.refuse(
    `the column ${columnLabel(table, column)} cannot be made: ${context.lacking(needs)}; add that, or give the column another type`,
  );
  return undefined;
}

function isNullable(context: DesignContext, table: TableSchema, column: ColumnSchema): boolean {
  if (column.nullable) return context.kinship === 'product' || (column.domain?.nullable ?? true);
  const hasZeros = context.holds?.(column, 'zero-date') || hasZeroDefault(context, column);
  const primaryKey = table.indexes.find(({ role }) => role === 'primary');
  if (!context.nullsZeroDates || !hasZeros || primaryKey?.parts.some((part) => part.column === column.name)) {
    return false;
  }
  context.note(`${columnLabel(table, column)} allows NULL in the target, to stand for its zero dates`);
  return true;
}

function hasZeroDefault({ ddl }: DesignContext, column: ColumnSchema): boolean {
  return (
    !ddl.holdsZeroDates &&
    column.oddValues?.['zero-date'] !== undefined &&
    ZERO_DATE.test(column.default?.sql ?? '')
  );
}

/** How the table's expressions become the target's. */
export function translationFor(context: DesignContext, columns: readonly ChosenColumn[]): Translation {
  const named = columns.map(({ source, name }) => ({
    name: source.name,
    source,
    sql: context.syntax.quote(name),
  }));
  return {
    style: context.source.expressions,
    rules: context.ddl.expressions,
    column: (name) => findByName(named, name, true),
  };
}

/** Adds to a column its default, its formula and all else but the numbering of rows. */
export function defineColumn(
  context: DesignContext,
  table: TableSchema,
  column: ChosenColumn,
  translation: Translation,
): NewColumn {
  const { source } = column;
  const { kinship } = context;
  const leaveOut = (kind: string, reason: string): undefined => {
    context.leaveOut({ kind, name: columnLabel(table, source), reason });
    return undefined;
  };
  const carry = (kind: string, { sql, needs }: NonNullable<ColumnSchema['default']>, how: Translation) => {
    if (kinship === 'product')
      return context.provide(needs) ? sql : leaveOut(kind, `${sql}: ${context.lacking(needs)}`);
    const translated = translateValue(sql, source.type, how);
    // As text, a constant suits whatever type the user chose: '0' is a boolean too.
    const isRetyped =
      context.typeOverride?.(table, source) !== undefined && /^-?[\d.]+$/.test(translated ?? '');
    return isRetyped
      ? `'${translated}'`
      : (translated ?? leaveOut(kind, `${sql} has no sure equal in the target`));
  };
  const initial =
    source.default ??
    (kinship !== 'product' && source.domain?.default ? { sql: source.domain.default } : undefined);
  const defaultSql = (): string | undefined => {
    if (!hasZeroDefault(context, source)) return initial && carry('default', initial, translation);
    return column.nullable && context.nullsZeroDates ? undefined : leaveOut('default', 'it is a zero date');
  };
  // A formula may not name another computed column everywhere.
  const exactly: Translation = {
    ...translation,
    isExact: true,
    column: (name) => {
      const found = translation.column(name);
      return found?.source.generated ? undefined : found;
    },
  };
  const formula = source.generated && carry('formula', source.generated, exactly);
  if (source.onUpdate && kinship === 'none')
    leaveOut('ON UPDATE clause', 'the target needs a trigger for it');
  return {
    ...column,
    default: defaultSql(),
    generated:
      source.generated && formula ? { sql: formula, isStored: source.generated.isStored } : undefined,
    onUpdate: kinship === 'none' ? undefined : source.onUpdate,
    comment: source.comment,
    attributes: kinship === 'product' ? source.attributes : undefined,
  };
}
