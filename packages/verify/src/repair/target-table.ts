import {
  type Change,
  type Column,
  type NodeContext,
  type Row,
  type RowChange,
  rowSet,
  type SinkSession,
} from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import type { Table, TableColumn } from '@rowline/sql';
import type { Mismatches } from '../compare/mismatch';
import { retrying } from '../ends/end';
import { hasKey, type Pair } from '../plan/pair';
import type { TableCheck } from '../table-check';

/** A table that is being repaired. It turns rows into changes for `jdbcsink`. */
export class TargetTable {
  readonly check: TableCheck;
  readonly pair: Pair;
  readonly table: Table;
  readonly mismatches: Mismatches;
  /** The target has a unique index on the key, so single rows can be upserted and deleted. */
  readonly isKeyed: boolean;
  /** The places of the compared columns that can be written. */
  readonly #writable: readonly number[];
  readonly #sourceColumns: readonly Column[];
  readonly #targetColumns: readonly Column[];

  constructor(check: TableCheck, pair: Pair, mismatches: Mismatches) {
    const { declared } = pair.target.shape;
    const { key } = pair.rule;
    const nameAt = (at: number): string => (declared[at] as TableColumn).name;
    this.check = check;
    this.pair = pair;
    this.mismatches = mismatches;
    this.table = pair.table;
    const keys = pair.table.uniqueKeys.map((names) =>
      names.map((name) => declared.findIndex((column) => column.name === name)),
    );
    this.isKeyed = hasKey(keys, key) && key.every((at) => !declared[at]?.generated);
    this.#writable = [...declared.keys()].filter((at) => !declared[at]?.generated);
    const typedAs = (columns: readonly Column[]): Column[] =>
      this.#writable.map((at) => ({ name: nameAt(at), type: (columns[at] as Column).type }));
    this.#sourceColumns = typedAs(pair.source.columns);
    this.#targetColumns = typedAs(pair.target.columns);
  }

  get onlyLacksRows(): boolean {
    return this.mismatches.counts.missing === this.mismatches.total;
  }

  get keyNames(): string[] {
    return this.pair.rule.key.map((at) => this.pair.target.shape.declared[at]?.name as string);
  }

  fromSource(op: RowChange['op'], rows: readonly Row[]): Change {
    return this.#change(op, this.#sourceColumns, rows);
  }

  fromTarget(op: RowChange['op'], rows: readonly Row[]): Change {
    return this.#change(op, this.#targetColumns, rows);
  }

  #change(op: RowChange['op'], columns: readonly Column[], rows: readonly Row[]): Change {
    const { schema, name } = this.table;
    const written = rows.map((row) => this.#writable.map((at) => row[at]));
    return { op, table: { schema, name }, rows: rowSet(columns, written) };
  }
}

/** Runs a task with a sink for these tables. Several share one only if each is keyed by its primary key. */
export async function withSink<Result>(
  tables: readonly [TargetTable, ...TargetTable[]],
  context: NodeContext,
  task: (sink: SinkSession) => Promise<Result>,
): Promise<Result> {
  const [{ pair, table, isKeyed, keyNames }, another] = tables;
  const own = {
    tableName: table.name,
    schemaName: table.schema,
    upsertKeyColumns: isKeyed ? keyNames : undefined,
  };
  const { makesColumns: createTable, ...conversion } = pair.conversion;
  const options = {
    ...pair.target.shape.end.login,
    ...conversion,
    createTable,
    keepIdentity: true,
    ...(!another && own),
  };
  // A sink says how it converts each table, which the comparison has taken for granted already.
  const { log } = context;
  const quiet = {
    debug: log.debug.bind(log),
    info: log.debug.bind(log),
    warn: log.warn.bind(log),
    error: log.error.bind(log),
  };
  const sink = await retrying(context, () => jdbcSink(options).open({ ...context, log: quiet }));
  try {
    const result = await task(sink);
    await sink.finish?.();
    return result;
  } finally {
    await sink.close();
  }
}
