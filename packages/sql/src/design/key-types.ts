import type { ColumnType } from '@rowline/core';
import type { ColumnSchema, TableSchema } from '../dialect';
import { displayName, findByName } from '../table';

/** The columns at the ends of foreign keys, each with a type that it shares with all that it is joined to. */
export function sharedKeyTypes(tables: readonly TableSchema[]): Map<ColumnSchema, ColumnType> {
  const byName = new Map(tables.map((table) => [displayName(table), table]));
  const groups = new Map<ColumnSchema, Set<ColumnSchema>>();
  const join = (first: ColumnSchema, second: ColumnSchema): void => {
    const [small, large] = [first, second]
      .map((column) => groups.get(column) ?? new Set([column]))
      .sort((a, b) => a.size - b.size) as [Set<ColumnSchema>, Set<ColumnSchema>];
    for (const column of [...small, first, second]) groups.set(column, large.add(column));
  };
  for (const table of tables) {
    for (const { columns, parent, parentColumns } of table.foreignKeys) {
      const others = byName.get(displayName(parent))?.columns ?? [];
      for (const [index, name] of columns.entries()) {
        const own = findByName(table.columns, name, true);
        const other = findByName(others, parentColumns[index] ?? '', true);
        if (own && other) join(own, other);
      }
    }
  }
  const types = new Map<ColumnSchema, ColumnType>();
  for (const group of new Set(groups.values())) {
    const shared = [...group].map(({ type }) => type).reduce(wider);
    for (const column of group) types.set(column, column.type.kind === shared.kind ? shared : column.type);
  }
  return types;
}

function wider(first: ColumnType, second: ColumnType): ColumnType {
  if (first.kind === 'integer' && second.kind === 'integer') {
    if (Boolean(first.unsigned) === Boolean(second.unsigned))
      return first.bits >= second.bits ? first : second;
    const signedBits = [first, second].map(({ bits, unsigned }) => bits + (unsigned ? 1 : 0));
    return { kind: 'integer', bits: Math.max(...signedBits) };
  }
  if (first.kind === 'text' && second.kind === 'text') {
    const length = first.length && second.length && Math.max(first.length, second.length);
    return { ...first, length, fixed: first.fixed && second.fixed };
  }
  if (first.kind === 'decimal' && second.kind === 'decimal') {
    if (first.precision === undefined || second.precision === undefined) return { kind: 'decimal' };
    const scale = Math.max(first.scale ?? 0, second.scale ?? 0);
    const whole = Math.max(first.precision - (first.scale ?? 0), second.precision - (second.scale ?? 0));
    return { ...first, precision: whole + scale, scale };
  }
  return first;
}
