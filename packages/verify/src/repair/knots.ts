import { randomBytes } from 'node:crypto';
import type { NodeContext, Row, Value } from '@rowline/core';
import { integerCell, integerRange } from '@rowline/core/internal';
import { displayName, type ForeignKeySchema, type Table, type TableColumn } from '@rowline/sql';
import { kindOf, type MismatchKind } from '../compare/mismatch';
import { deleteStep, upsertStep } from './by-key';
import type { Fix, Recipe, Step } from './commit';
import type { Relations } from './relations';
import type { TargetTable } from './target-table';

/** Cells to write for the time being, by their places. */
type StandIns = ReadonlyMap<number, Value>;

/**
 * For rows that no order can write: two that have swapped a unique value, or that refer to each other. Each first
 * gets values that are in nobody's way, and then its own, in the same transaction.
 */
export async function untangling(
  all: readonly Fix[],
  relations: Relations,
  context: NodeContext,
): Promise<Recipe> {
  const tables = [...new Set(all.map(({ table }) => table))];
  const isRequired = (key: ForeignKeySchema, table: Table): boolean =>
    optionalColumns(key, table).length === 0;
  // A row cannot borrow the parent of another where only one may have it.
  const isExclusive = (key: ForeignKeySchema, table: Table): boolean =>
    isRequired(key, table) && table.uniqueKeys.flat().some((name) => key.columns.includes(name));
  const ordered = relations.parentsFirst(relations.parentsFirst(tables, isRequired), isExclusive);
  const links = new Map<TargetTable, StandIns>();
  for (const [at, table] of ordered.entries()) {
    const later = new Set(ordered.slice(at).map((each) => displayName(each.table)));
    const backwards = relations
      .foreignKeys(table.table)
      .filter(({ parent }) => later.has(displayName(parent)));
    links.set(table, await looseLinks(table, backwards, all, context));
  }
  return {
    isAtomic: true,
    steps(fixes) {
      const each = (kinds: readonly MismatchKind[], step: (table: TargetTable, own: Fix[]) => Step): Step[] =>
        ordered.flatMap((table) => {
          const own = fixes.filter((fix) => fix.table === table && kinds.includes(kindOf(fix.mismatch)));
          return own.length > 0 ? step(table, own) : [];
        });
      const park = (table: TargetTable, own: Fix[]): Step => {
        const rows = own.map((fix, index) => parked(fix, index, links.get(table) as StandIns, relations));
        return { change: table.fromTarget('upsert', rows), fixes: own };
      };
      return [
        ...each(['changed', 'extra'], park),
        ...each(['missing'], park),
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

/** Cells that satisfy these keys whatever is missing: NULL, or else the parent of a row that is in order. */
async function looseLinks(
  table: TargetTable,
  keys: readonly ForeignKeySchema[],
  fixes: readonly Fix[],
  context: NodeContext,
): Promise<StandIns> {
  const { rule, target } = table.pair;
  const cells = new Map<number, Value>();
  for (const key of keys) {
    const optional = optionalColumns(key, table.table);
    const lender = optional.length > 0 ? undefined : await soundRow(table, fixes, context);
    for (const [at, { name }] of target.shape.declared.entries()) {
      if (optional.includes(name)) cells.set(at, null);
      else if (lender && key.columns.includes(name) && !rule.key.includes(at)) cells.set(at, lender[at]);
    }
  }
  return cells;
}

async function soundRow(
  table: TargetTable,
  fixes: readonly Fix[],
  context: NodeContext,
): Promise<Row | undefined> {
  const { rule, target } = table.pair;
  const unsound = new Set(fixes.filter((fix) => fix.table === table).map(({ mismatch }) => mismatch.id));
  for await (const batch of target.read(context)) {
    const row = batch.rows().find((each) => !unsound.has(rule.id(each, false)));
    if (row) return row;
  }
  return undefined;
}

/** The row with its loose links, and a stand-in for each unique value that it is about to give up. */
function parked(
  { table, mismatch: { source, target } }: Fix,
  index: number,
  links: StandIns,
  relations: Relations,
): Row {
  const { rule } = table.pair;
  // No made-up value would have a parent.
  const linked = relations
    .foreignKeys(table.table)
    .filter((key) => optionalColumns(key, table.table).length === 0);
  const unique = table.table.uniqueKeys
    .flat()
    .filter((name) => !linked.some(({ columns }) => columns.includes(name)));
  return rule.columns.map((column, at) => {
    // A cell that a record leaves out would never get its own value back.
    if (links.has(at) && (!source || source[at] !== undefined)) return links.get(at);
    if (!target) return column.expected(source?.[at]);
    const isKept = rule.key.includes(at) || (source && column.equal(source[at], target[at]));
    return isKept || !unique.includes(column.column.name)
      ? target[at]
      : standIn(column.column, target[at], index);
  });
}

function standIn({ type, nullable }: TableColumn, cell: Value, index: number): Value {
  if (nullable) return null;
  if (type.kind === 'integer') return integerCell(integerRange(type)[1] - BigInt(index));
  const noise = randomBytes(16).toString('hex');
  if (type.kind === 'uuid') return noise.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  if (type.kind !== 'text' || type.format) return cell;
  // The old value stays at the end, where a check is likely to look for the `@` of an address.
  return [...`${noise.slice(0, 8)}${cell}`].slice(0, type.length).join('');
}
