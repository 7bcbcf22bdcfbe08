import { isRowlineError, quoted } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import { type ColumnSchema, findByName, selectTables, type TableSchema } from '@rowline/sql';
import type { Survey } from './placement';

const TABLE_AND_COLUMN = /^(.+)\.(?:"((?:[^"]|"")+)"|([^."]+))$/s;

const normalized = (type: string): string => type.toLowerCase().replace(/\s+/g, '');
const withoutSize = (type: string): string => type.replace(/\(.*\)/, '');

/** The types that the user chose. A column's own comes first, then that of its exact type, then of its type in any size. */
export function typeOverrides({ settings, source, refuse }: Survey): Map<ColumnSchema, string> {
  const chosen = new Map<ColumnSchema, string>();
  const columns = source.tables.flatMap((table) => table.columns);
  const sizedLast = Object.entries(settings.types).sort(
    ([a], [b]) => Number(a.includes('(')) - Number(b.includes('(')),
  );
  for (const [name, type] of sizedLast) {
    const matches = columns.filter(({ nativeType }) =>
      [nativeType, withoutSize(nativeType)].map(normalized).includes(normalized(name)),
    );
    for (const column of matches) chosen.set(column, type);
    if (matches.length > 0) continue;
    const known = [...new Set(columns.map(({ nativeType }) => withoutSize(nativeType)))];
    refuse(`no column of the source has the type ${quoted(name)}; its types are ${known.join(', ')}`);
  }
  for (const [name, type] of Object.entries(settings.columnTypes)) {
    for (const column of columnsNamed(source.tables, name, refuse)) chosen.set(column, type);
  }
  return chosen;
}

function columnsNamed(all: readonly TableSchema[], given: string, refuse: Survey['refuse']): ColumnSchema[] {
  const [, pattern, inQuotes, bare] = TABLE_AND_COLUMN.exec(given) ?? [];
  const name = inQuotes?.replaceAll('""', '"') ?? bare;
  const tables = pattern === undefined ? [] : tablesMatching(all, pattern);
  const found = tables.flatMap(({ columns }) => findByName(columns, name ?? '', true) ?? []);
  if (found.length === 0) {
    const known = all.flatMap((table) => table.columns.map((column) => `${table.name}.${column.name}`));
    refuse(
      `a type is given for ${quoted(given)}, which is no table.column of those copied${didYouMean(given, known)}`,
    );
  }
  return found;
}

function tablesMatching(all: readonly TableSchema[], tables: string): TableSchema[] {
  try {
    return selectTables(all, { tables });
  } catch (error) {
    if (isRowlineError(error, 'config')) return [];
    throw error;
  }
}
