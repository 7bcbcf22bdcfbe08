import { cellText, type RowSet } from '@rowline/core';
import type { Table, TableColumn, WriteTarget } from '@rowline/sql';
import type { TableSettings } from '../settings';
import { ColumnMapping } from './mapping';
import type { PartOfTable } from './match';
import { columnNamed, replicaKey } from './target';

/** The table as if it had only its key, and the settings under which a row's other fields are then left out. */
export function keyOnly(
  table: Table,
  columns: readonly TableColumn[],
  settings: TableSettings,
): { readonly target: WriteTarget; readonly settings: TableSettings } {
  const key = columns.map((column) => ({ ...column, generated: false }));
  const part: PartOfTable = { ...table, columns: key, whole: table };
  return {
    target: { table: part, mode: 'UPSERT', key, keepIdentity: true },
    settings: { ...settings, ignoreUnknownFields: true, addColumns: false },
  };
}

/** For each row that has one, its table and key as text. Dead letters store these, so the form must stay. */
export function rowKeys(table: Table, given: TableSettings, data: RowSet): (string | undefined)[] {
  const names = given.upsertKeyColumns ?? replicaKey(given, table) ?? table.uniqueKeys[0];
  if (!names) return [];
  return cellTexts(table, names.toSorted(), given, data, [table.schema, table.name]);
}

/** For each row that has a value in all these columns, those values as one text, after `prefix`. */
export function cellTexts(
  table: Table,
  names: readonly string[],
  given: TableSettings,
  data: RowSet,
  prefix: readonly unknown[] = [],
): (string | undefined)[] {
  const key = names.map((name) => columnNamed(table, name, 'upsertKeyColumns'));
  const { target, settings } = keyOnly(table, key, given);
  const mapping = new ColumnMapping(data.columns, target, settings);
  const places = target.key.map((column) => mapping.columns.indexOf(column));
  const { rows, origins } = mapping.convert(data.rows());
  const keys = new Array<string | undefined>(data.length);
  for (const [index, row] of rows.entries()) {
    const cells = key.map(({ type }, at) => cellText(row[places[at] as number], type));
    keys[origins[index] as number] = JSON.stringify([...prefix, ...cells]);
  }
  return keys;
}
