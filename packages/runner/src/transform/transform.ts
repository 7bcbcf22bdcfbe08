import {
  type Batch,
  type Column,
  type DataRecord,
  messageOf,
  type Reject,
  type Row,
  type RowSet,
  recordJson,
  rowSet,
  sizeOf,
  type Transform,
  toRecords,
  type Value,
} from '@rowline/core';
import { type Output, retype } from './retype';

/** Queued rows of separate values cost the heap several times their size. */
const HEAP_FACTOR = 3;

/** A record to write, several, or `null` for none. */
export type TransformResult = object | readonly object[] | null;

/** It gets a copy of each record in turn, which it may change. If it throws, the record is a dead letter. */
export type TransformFunction = (record: DataRecord) => TransformResult | Promise<TransformResult>;

/** A node that renames, drops, filters or splits records. Values that it leaves alone keep their types. */
export function transform(change: TransformFunction): Transform {
  let lastColumns: readonly Column[] = [];
  return {
    role: 'transform',
    async apply(batch, { signal }): Promise<Batch> {
      const { data } = batch;
      const rows = data.rows();
      const records = toRecords(rowSet(data.columns, rows, data.bytes));
      const outputs: Output[] = [];
      const rejects = [...(batch.rejects ?? [])];
      for (const [origin, record] of records.entries()) {
        try {
          let result = change(copyOf(record) as DataRecord);
          if (isThenable(result)) result = await result;
          for (const output of recordsIn(result)) outputs.push({ record: output, origin });
        } catch (error) {
          rejects.push(rejectOf(data, rows[origin] as Row, origin, error));
        }
        signal.throwIfAborted();
      }
      const output = retype({ columns: data.columns, rows, records }, outputs);
      if (JSON.stringify(output.columns) !== JSON.stringify(lastColumns)) lastColumns = output.columns;
      const places = data.locate ? outputs.map(({ origin }) => data.locate?.(origin) as string) : undefined;
      const bytes = sizeOf(output.rows) * HEAP_FACTOR;
      return { ...batch, rejects, data: located(rowSet(lastColumns, output.rows, bytes), places) };
    },
  };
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
