import { quoted, RowlineError } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import {
  displayName,
  findColumn,
  type Session,
  type Table,
  type TableColumn,
  type TableName,
  type WriteTarget,
} from '@rowline/sql';
import { matchesKeys } from '../options';
import type { TableSettings } from '../settings';

export function tableNameOf({ schemaName, tableName }: TableSettings): TableName {
  return { schema: schemaName, name: tableName };
}

export function tableNotFound(settings: TableSettings, address: string): RowlineError {
  const creation = settings.extension ? 'create it first' : 'create it, or set createTable: true';
  const hasSchemaInName = settings.schemaName === undefined && settings.tableName.includes('.');
  const remedy = hasSchemaInName ? 'a dot is part of the name, so give a schema as schemaName' : creation;
  const message = `the table ${displayName(tableNameOf(settings))} does not exist in ${address}; ${remedy}`;
  return new RowlineError('fatal', 'TABLE_NOT_FOUND', message, { option: 'tableName' });
}

/** For a table that is missing: `an.t` is one name, but whoever has a table `t` in the schema `an` meant that. */
export async function refuseSchemaInName(
  session: Session,
  { schemaName, tableName }: TableSettings,
): Promise<void> {
  const [, schema, name] = /^([^.]+)\.([^.]+)$/.exec(tableName) ?? [];
  const meant = schemaName === undefined && name !== undefined && (await session.table({ schema, name }));
  if (!meant) return;
  const message = `there is no table ${quoted(tableName)}, because a dot is part of the name; for ${displayName(meant)}, give ${quoted(name)} as the table and ${quoted(schema as string)} as schemaName (--schema)`;
  throw new RowlineError('config', 'TABLE_NOT_FOUND', message, { option: 'tableName' });
}

export function columnNamed(table: Table, name: string, option: string): TableColumn {
  const column = findColumn(table.columns, name);
  if (column) return column;
  const names = table.columns.map((candidate) => candidate.name);
  const message = `${option} names ${quoted(name)}, which is not a column of ${displayName(table)}`;
  throw new RowlineError('config', 'COLUMN_NOT_FOUND', message + didYouMean(name, names), { option });
}

/** Checks the options against the table. */
export function writeTargetOf(settings: TableSettings, table: Table): WriteTarget {
  return {
    table,
    mode: matchesKeys(settings.writeMode) ? settings.writeMode : 'INSERT',
    key: keyOf(settings, table),
    keepIdentity: settings.keepIdentity ?? false,
  };
}

/** The key by which a log names rows, unless a transform has renamed its columns. */
export function replicaKey({ replica }: TableSettings, table: Table): readonly string[] | undefined {
  const { key = [] } = replica ?? {};
  return key.length > 0 && key.every((name) => findColumn(table.columns, name)) ? key : undefined;
}

function keyOf(settings: TableSettings, table: Table): readonly TableColumn[] {
  const { writeMode, upsertKeyColumns = replicaKey(settings, table) } = settings;
  if (!matchesKeys(writeMode)) return [];
  const option = 'upsertKeyColumns';
  const refuse = (problem: string): RowlineError => {
    const keys = table.uniqueKeys.map((names) => `(${names.map((name) => quoted(name)).join(', ')})`);
    const known = keys.length > 0 ? `its unique keys are ${keys.join(' and ')}` : 'it has none';
    return new RowlineError('config', 'NO_UNIQUE_KEY', `${problem} of ${displayName(table)}; ${known}`, {
      option,
    });
  };
  const names = upsertKeyColumns ?? table.uniqueKeys[0];
  if (!names) throw refuse(`${writeMode} needs a primary key or unique index`);
  if (!upsertKeyColumns && writeMode === 'INSERT_IGNORE') return [];
  const key = [...new Set(names.map((name) => columnNamed(table, name, option)))];
  const matches = (unique: readonly string[]): boolean =>
    unique.length === key.length && key.every((column) => unique.includes(column.name));
  if (!table.uniqueKeys.some(matches)) throw refuse(`${option} must be exactly one unique key`);
  return key;
}
