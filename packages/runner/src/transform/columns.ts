import {
  type Change,
  type Column,
  type Logger,
  type NodeDefinition,
  quoted,
  RowlineError,
  type RowSet,
  type TableRef,
  type Transform,
} from '@rowline/core';
import { carryOrigins, didYouMean, parseOptions } from '@rowline/core/internal';
import { z } from 'zod';
import { ColumnNames } from './column-names';

const listed = (text: string): string[] => text.split(',').map((item) => item.trim());

const options = z.strictObject({
  rename: z
    .union([z.record(z.string(), z.string()), z.string()])
    .transform((given) =>
      typeof given === 'string' ? listed(given).map((pair) => pair.split(/\s*=\s*/)) : Object.entries(given),
    )
    .refine(
      (pairs) => pairs.every((pair) => pair.length === 2 && !pair.includes('')),
      'must give each column a new name, as in old=new',
    )
    .optional()
    .describe(
      'The new name of each column, as a mapping or as `old=new` separated by commas. Where the source has several tables, `orders.id` names a column of one.',
    ),
  exclude: z
    .union([z.string().transform(listed), z.array(z.string())])
    .optional()
    .describe('The columns to leave out, as a list or separated by commas.'),
  case: z
    .enum(['LOWER', 'SNAKE'])
    .optional()
    .describe(
      'The spelling of the names that `rename` does not give. `LOWER` makes `orderid` of `OrderID`, and `SNAKE` makes `order_id`.',
    ),
});

export type ColumnsOptions = z.input<typeof options>;

/** What becomes of one list of columns. */
interface Plan {
  readonly columns: readonly Column[];
  /** The index in the input of each of `columns`. Absent if none is left out. */
  readonly kept: readonly number[] | undefined;
}

/**
 * A node that renames columns, leaves them out, or changes the case of their names. Values keep their types.
 *
 * @example
 * ```ts
 * import { columns } from '@rowline/runner';
 *
 * const tidy = columns({ rename: { CustNo: 'customer_id' }, exclude: ['Password'], case: 'SNAKE' });
 * ```
 */
export function columns(given: ColumnsOptions): Transform {
  const names = new ColumnNames(parseOptions('columns', options, given));
  const plans = new WeakMap<readonly Column[], Map<string | undefined, Plan>>();
  let hasWarned = false;

  function planFor(input: readonly Column[], table: TableRef | undefined): Plan {
    const byTable = plans.get(input) ?? new Map<string | undefined, Plan>();
    const label = JSON.stringify(table && [table.schema, table.name]);
    const plan = byTable.get(label) ?? newPlan(input, (name) => names.of(name, table));
    plans.set(input, byTable.set(label, plan));
    return plan;
  }

  /** A slip in `exclude` would let a secret through. Only a query or a header says for sure which columns exist. */
  function checkNames(input: readonly Column[], log?: Logger): void {
    const known = input.map(({ name }) => name);
    const [option, name] = names.firstMissingFrom(known) ?? [];
    if (name === undefined) return;
    const message = `${option} names ${quoted(name)}, which the rows do not have${didYouMean(name, known)}`;
    if (!input.some(({ type }) => type.kind === 'dynamic'))
      throw new RowlineError('config', 'COLUMN_NOT_FOUND', message, { option });
    if (!hasWarned) log?.warn({}, message);
    hasWarned = true;
  }

  /** The columns that identify a replica's rows are renamed with the others. */
  function withKey<Ref extends TableRef | undefined>(table: Ref): Ref {
    const key = table?.replica?.key.map((name) => needed({ name, type: { kind: 'dynamic' } }, table).name);
    return key ? { ...table, replica: { ...table?.replica, key } } : table;
  }

  function changed(change: Change, log: Logger): Change {
    if (change.op === 'define') {
      const { table } = change;
      const key = table.key?.map((name) => names.of(name, table));
      const computed = table.computed?.flatMap((name) => names.of(name, table) ?? []);
      const keptKey = key?.every((name) => name !== undefined) ? (key as string[]) : undefined;
      return {
        ...change,
        table: { ...withKey(table), columns: planFor(table.columns, table).columns, key: keptKey, computed },
      };
    }
    const { table } = change;
    if (change.op === 'deleteWhere') {
      return {
        ...change,
        table: withKey(table),
        where: change.where.map((term) => ({ ...term, column: needed(term.column, table) })),
      };
    }
    const { rows } = change;
    if (!table && change.op !== 'delete' && rows.length > 0 && !plans.has(rows.columns))
      checkNames(rows.columns, log);
    const before = change.before && project(change.before, planFor(change.before.columns, table));
    return { ...change, table: withKey(table), rows: project(rows, planFor(rows.columns, table)), before };
  }

  function needed(column: Column, table: TableRef | undefined): Column {
    const name = names.of(column.name, table);
    if (name !== undefined) return { ...column, name };
    const message = `the source deletes rows by ${quoted(column.name)}, so that column cannot be left out`;
    throw new RowlineError('fatal', 'CANNOT_TRANSFORM', message);
  }

  return {
    role: 'transform',
    takesMerged: true,
    async apply({ changes, merged, ...batch }, { log }) {
      const all = (given: readonly Change[]): Change[] => given.map((change) => changed(change, log));
      return {
        ...batch,
        changes: all(changes),
        merged: merged && { ...merged, inOrder: (only) => all(merged.inOrder(only)) },
      };
    },
    columnsAfter(input) {
      checkNames(input);
      return planFor(input, undefined).columns;
    },
  };
}

function newPlan(input: readonly Column[], nameOf: (name: string) => string | undefined): Plan {
  const origins = new Map<string, string>();
  const columns: Column[] = [];
  const kept: number[] = [];
  for (const [index, column] of input.entries()) {
    const name = nameOf(column.name);
    if (name === undefined) continue;
    const rival = origins.get(name);
    if (rival !== undefined) {
      const message = `${quoted(rival)} and ${quoted(column.name)} would both be named ${quoted(name)}; rename one, or leave it out`;
      throw new RowlineError('config', 'NAME_CLASH', message, { option: 'rename' });
    }
    origins.set(name, column.name);
    columns.push({ ...column, name });
    kept.push(index);
  }
  carryOrigins(input, columns, nameOf);
  return { columns, kept: kept.length < input.length ? kept : undefined };
}

/** New names alone leave the rows in the source's own bytes. */
function project(data: RowSet, plan: Plan): RowSet {
  const { columns, kept } = plan;
  return {
    columns,
    length: data.length,
    bytes: data.bytes,
    wire: kept ? undefined : data.wire,
    jsonCells: kept ? undefined : data.jsonCells?.bind(data),
    locate: data.locate?.bind(data),
    rows: () => (kept ? data.rows().map((row) => kept.map((index) => row[index])) : data.rows()),
    slice: (start, end) => project(data.slice(start, end), plan),
  };
}

export const columnsNode: NodeDefinition<typeof options> = {
  command: 'columns',
  role: 'transform',
  description: 'Renames columns, leaves them out, or puts their names in lower or snake case.',
  options,
  create: (given) => columns(given),
};
