import {
  type Batch,
  type Change,
  type Column,
  type DataRecord,
  type DeleteWhere,
  messageOf,
  type Reject,
  type Row,
  type RowChange,
  RowlineError,
  type RowSet,
  recordJson,
  rowSet,
  sizeOf,
  type TableRef,
  type Transform,
  toRecords,
  type Value,
} from '@rowline/core';
import { destinationOf, type RetypedOutput, retype } from '@rowline/core/internal';

/** Queued rows of separate values cost the heap several times their size. */
const HEAP_FACTOR = 3;

/** A record to write, several, or `null` for none. */
export type TransformResult = object | readonly object[] | null;

/** What a record is part of. The record of a `delete` may hold only its key. */
export interface RecordContext {
  readonly op: RowChange['op'];
  /** Absent if the source names no tables. */
  readonly table: TableRef | undefined;
}

/** It gets a copy of each record in turn, which it may change. If it throws, the record is a dead letter. */
export type TransformFunction = (
  record: DataRecord,
  context: RecordContext,
) => TransformResult | Promise<TransformResult>;

/**
 * A node that renames, drops, filters or splits records. Values that it leaves alone keep their types.
 *
 * @example
 * ```ts
 * import { transform } from '@rowline/runner';
 *
 * const withoutSecrets = transform(({ password, ...rest }) => rest);
 * ```
 */
export function transform(map: TransformFunction): Transform {
  /** By table and operation, so that a schema that stays the same keeps its array. */
  const lastColumns = new Map<string, readonly Column[]>();

  async function mapRows(change: RowChange, rejects: Reject[], signal: AbortSignal): Promise<RowSet> {
    const { op, table, rows: data } = change;
    const context = { op, table };
    const rows = data.rows();
    const records = toRecords(rowSet(data.columns, rows, data.bytes));
    const outputs: RetypedOutput[] = [];
    for (const [origin, record] of records.entries()) {
      try {
        let result = map(copyOf(record) as DataRecord, context);
        if (isThenable(result)) result = await result;
        for (const output of recordsIn(result)) outputs.push({ record: output, origin });
      } catch (error) {
        rejects.push({ ...destinationOf(change), ...rejectOf(data, rows[origin] as Row, origin, error) });
      }
      signal.throwIfAborted();
    }
    const output = retype({ columns: data.columns, rows, records }, outputs);
    const key = JSON.stringify(context);
    const last = lastColumns.get(key);
    const columns = last && JSON.stringify(output.columns) === JSON.stringify(last) ? last : output.columns;
    lastColumns.set(key, columns);
    const places = data.locate ? outputs.map(({ origin }) => data.locate?.(origin) as string) : undefined;
    return located(rowSet(columns, output.rows, sizeOf(output.rows) * HEAP_FACTOR), places);
  }

  /** The function sees each old row as a delete. Unless both forms give one record, they go apart. */
  async function mapMoves(
    change: RowChange,
    olds: RowSet,
    rejects: Reject[],
    signal: AbortSignal,
  ): Promise<RowChange[]> {
    const moves: RowChange[] = [];
    const { table, position } = change;
    for (let index = 0; index < olds.length; index++) {
      const before = await mapRows(
        { op: 'delete', table, rows: olds.slice(index, index + 1) },
        rejects,
        signal,
      );
      const rows = await mapRows({ ...change, rows: change.rows.slice(index, index + 1) }, rejects, signal);
      if (before.length === 1 && rows.length === 1) moves.push({ ...change, rows, before });
      else
        moves.push({ op: 'delete', table, rows: before, position }, { op: 'insert', table, rows, position });
    }
    return moves;
  }

  return {
    role: 'transform',
    async apply(batch, { signal }): Promise<Batch> {
      const rejects = [...(batch.rejects ?? [])];
      const changes: Change[] = [];
      for (const change of batch.changes) {
        if ('rows' in change && change.before) {
          for (const move of await mapMoves(change, change.before, rejects, signal)) changes.push(move);
        } else if ('rows' in change)
          changes.push({ ...change, rows: await mapRows(change, rejects, signal) });
        else if (change.op === 'deleteWhere') changes.push(unconditional(change));
        // Only the function's results can say which columns the table has.
        else if (change.mustBeEmpty)
          changes.push({ ...change, table: { ...change.table, columns: [], computed: [] } });
      }
      return { ...batch, changes, rejects };
    },
  };
}

/** A function of records cannot say what becomes of a range of values, and a guess would delete the wrong rows. */
function unconditional(change: DeleteWhere): DeleteWhere {
  if (change.where.length === 0) return change;
  const message = 'the source deletes rows by a condition, which cannot pass through a transform';
  throw new RowlineError('fatal', 'CANNOT_TRANSFORM', message);
}

/** Query builders and promise libraries give these, and they would pass for records. */
function isThenable(result: unknown): result is PromiseLike<TransformResult> {
  return typeof (result as PromiseLike<unknown> | null | undefined)?.then === 'function';
}

function recordsIn(result: unknown): DataRecord[] {
  if (result === null) return [];
  return (Array.isArray(result) ? result : [result]).map((record: unknown) => {
    const kind = Object.prototype.toString.call(record).slice(8, -1);
    // The function may fill one object again and again.
    if (kind === 'Object') return { ...(record as DataRecord) };
    throw new Error(
      `it returned ${kind.toLowerCase()}, not a record, an array of records, or null to drop it`,
    );
  });
}

/** Other sinks share the batch, so the function must not reach anything that it could change. */
function copyOf(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  if (value instanceof Uint8Array) return Buffer.from(value);
  if (value instanceof Date) return new Date(value);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = { ...value } as DataRecord;
  for (const name in copy) if (typeof copy[name] === 'object') copy[name] = copyOf(copy[name]);
  return copy;
}

function rejectOf(data: RowSet, row: Row, index: number, error: unknown): Reject {
  return {
    record: recordJson(data.columns, row),
    spelled: data.columns.find(({ type }) => type.kind === 'spelled')?.type,
    error: `the transform failed: ${messageOf(error)}`,
    place: data.locate?.(index),
  };
}

function located(data: RowSet, places: readonly string[] | undefined): RowSet {
  if (!places) return data;
  return {
    ...data,
    locate: (row) => places[row] as string,
    slice: (start, end) => located(data.slice(start, end), places.slice(start, end)),
  };
}
