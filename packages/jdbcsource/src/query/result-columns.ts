import { type Column, quoted, RowlineError } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import { findByName } from '@rowline/sql';

export function badOption(option: string, code: string, message: string): RowlineError {
  return new RowlineError('config', code, message, { option });
}

/** Matches exactly, or else ignoring case. */
export function resultColumn<Found extends Column>(
  columns: readonly Found[],
  name: string,
  option: string,
): Found {
  const column = findByName(columns, name, true);
  if (column) return column;
  const names = columns.map((candidate) => candidate.name);
  const hint = didYouMean(name, names) || `, which has ${names.map((other) => quoted(other)).join(', ')}`;
  throw badOption(
    option,
    'COLUMN_NOT_FOUND',
    `${option} ${quoted(name)} is not in the query's result${hint}`,
  );
}

/** A record has one field of each name, so the second column of a name would be lost. */
export function refuseRepeatedNames(columns: readonly Column[]): void {
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.has(name)) {
      throw badOption(
        'query',
        'REPEATED_COLUMN',
        `the query has two columns named ${quoted(name)}; rename one with AS`,
      );
    }
    names.add(name);
  }
}
