import { randomBytes } from 'node:crypto';
import type { Row, Value } from '@rowline/core';
import { integerCell, integerRange } from '@rowline/core/internal';
import type { ForeignKeySchema, Table, TableColumn } from '@rowline/sql';
import { kindOf } from '../compare/mismatch';
import { deleteStep, upsertStep } from './by-key';
import type { Fix, Recipe, Step } from './commit';
import type { Relations } from './relations';
import type { TargetTable } from './target-table';

/**
 * For rows that no order can write: two that have swapped a unique value, or that refer to each other. Each first
 * gets values that are in nobody's way, and then its own, in the same transaction.
 */
export function untangling(tables: readonly TargetTable[], relations: Relations): Recipe {
  const isRequired = (key: ForeignKeySchema, table: Table): boolean =>
    optionalColumns(key, table).length === 0;
  const ordered = relations.parentsFirst(tables, isRequired);
  return {
    isAtomic: true,
    steps(fixes) {
      const each = (kinds: readonly string[], step: (table: TargetTable, own: Fix[]) => Step): Step[] =>
        ordered.flatMap((table) => {
          const own = fixes.filter((fix) => fix.table === table && kinds.includes(kindOf(fix.mismatch)));
          return own.length > 0 ? step(table, own) : [];
        });
      const unlinked = (table: TargetTable, rows: readonly (Row | undefined)[]): Row[] => {
        const names = relations.foreignKeys(table.table).flatMap((key) => optionalColumns(key, table.table));
        const { declared } = table.pair.target.shape;
        return rows.map((row = []) =>
          row.map((cell, at) => (names.includes(declared[at]?.name ?? '') ? null : cell)),
        );
      };
      return [
        ...each(['changed', 'extra'], (table, own) => {
          const rows = unlinked(
            table,
            own.map((fix, index) => parked(fix, index)),
          );
          return { change: table.fromTarget('upsert', rows), fixes: own };
        }),
        ...each(['missing'], (table, own) => {
          const rows = unlinked(
            table,
            own.map(({ mismatch }) => mismatch.source),
          );
          return { change: table.fromSource('upsert', rows), fixes: own };
        }),
        ...each(['missing', 'changed'], upsertStep),
        ...each(['extra'], deleteStep).reverse(),
      ];
    },
  };
}

/** The columns of a foreign key that may be NULL, which switches it off for that row. */
function optionalColumns({ columns }: ForeignKeySchema, table: Table): string[] {
  return columns.filter((name) => table.columns.some((column) => column.name === name && column.nullable));
}

/** The target's row, with a stand-in for each unique value that it is about to give up. */
function parked({ table, mismatch: { source, target = [] } }: Fix, index: number): Row {
  const { rule } = table.pair;
  const unique = table.table.uniqueKeys.flat();
  return target.map((cell, at) => {
    const column = rule.columns[at];
    if (!column || rule.key.includes(at) || !unique.includes(column.column.name)) return cell;
    return source && column.equal(source[at], cell) ? cell : standIn(column.column, cell, index);
  });
}

function standIn({ type, nullable }: TableColumn, cell: Value, index: number): Value {
  if (nullable) return null;
  if (type.kind === 'integer') return integerCell(integerRange(type)[1] - BigInt(index));
  const noise = randomBytes(16).toString('hex');
  if (type.kind === 'uuid') return noise.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  // The old value stays at the end, where a check is likely to look for the `@` of an address.
  return type.kind === 'text' && !type.format
    ? [...`${noise.slice(0, 8)}${cell}`].slice(0, type.length).join('')
    : cell;
}
