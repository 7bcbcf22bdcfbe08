import { isDeepStrictEqual } from 'node:util';
import type { ColumnType } from '@rowline/core';
import type { Spelling, TableColumn } from '@rowline/sql';
import type { ColumnRule } from '../values/column-rule';
import { keepsScale } from '../values/numbers';

export interface SpellingContext {
  /** Both servers are spoken to by one dialect. */
  readonly isSameDialect: boolean;
  readonly timeZone: string | undefined;
}

/**
 * How both servers should spell a pair of columns, such that the same text proves that the copy is right.
 * `undefined` if no text can prove that.
 */
export function spellingOf(
  source: TableColumn,
  rule: ColumnRule,
  context: SpellingContext,
): Spelling | undefined {
  const { from, readAs: to, column } = rule;
  const bothAre = (...kinds: ColumnType['kind'][]): boolean =>
    kinds.includes(from.kind) && kinds.includes(to.kind);
  const hasFormat = [from, to].some((type) => 'format' in type && type.format);
  if (bothAre('integer', 'boolean')) return 'integer';
  if (bothAre('integer', 'decimal')) return to.kind === 'decimal' && keepsScale(to) ? 'scaled' : 'decimal';
  if (from.kind === 'float' && to.kind === 'float') {
    return from.bits === to.bits && isDeepStrictEqual(from.fixedPoint, to.fixedPoint) ? 'float' : undefined;
  }
  // A text column gets the source's own text of any type that Rowline does not read.
  const isOwnText = from.kind === 'other' && to.kind === 'text' && !to.format;
  if (isOwnText || bothAre('text') || (bothAre('text', 'json', 'uuid') && !hasFormat)) {
    return column.type.kind === 'text' && column.type.fixed ? 'padded' : 'text';
  }
  if (bothAre('binary') && !hasFormat) return 'binary';
  if (bothAre('date')) return 'date';
  if (bothAre('time')) return 'time';
  if (bothAre('timestamp', 'timestamptz')) {
    return from.kind === to.kind || (context.timeZone ?? 'UTC') === 'UTC' ? 'timestamp' : undefined;
  }
  const isSameType = source.nativeType === column.nativeType && isDeepStrictEqual(from, to);
  return context.isSameDialect && isSameType ? 'own' : undefined;
}
