import type { Column } from '@rowline/core';
import type { Syntax } from '@rowline/sql';
import { reference } from '../query/derived-query';
import { resultColumn } from '../query/result-columns';

/** One of `count` shares of the rows. It depends on nothing but a row's own value, so all readers agree. */
export interface Share {
  readonly column: string;
  readonly index: number;
  readonly count: number;
}

/** Rows whose column is NULL belong to the first share. */
export function shareCondition(
  syntax: Syntax,
  columns: readonly Column[],
  { column, index, count }: Share,
): string {
  const found = resultColumn(columns, column, 'partitionColumn');
  const value = reference(syntax, found);
  const isOwn = `(${syntax.bucket(value, found.type, count)}) = ${index}`;
  return index === 0 ? `(${value} IS NULL OR ${isOwn})` : `(${value} IS NOT NULL AND ${isOwn})`;
}

/** Splits a shard's share again. Each bucket of the finer split lies within one bucket of the shards' own. */
export function sharesOf(column: string, shard: Omit<Share, 'column'>, parts: number): Share[] {
  return Array.from({ length: parts }, (_, part) => ({
    column,
    index: shard.index + part * shard.count,
    count: shard.count * parts,
  }));
}
