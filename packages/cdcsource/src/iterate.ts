import {
  type Change,
  type DataRecord,
  messageOf,
  type NodeContext,
  type TableRef,
  toRecords,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS } from '@rowline/core/internal';
import { Follower } from './follow/follower';
import { release } from './inspect';
import type { Settings } from './options';

/** A row that was inserted, updated or deleted. The rows of the first load come as inserts. */
export interface RecordChange<Table extends string = string, Shape = DataRecord> {
  readonly op: 'insert' | 'update' | 'delete';
  /** With its schema in front, unless that is the default one. */
  readonly table: Table;
  /** That of a delete has only the key. That of an update may leave out large values that have not changed. */
  readonly record: Shape;
  /** For an update: the old key if it has changed, or the old row in a table with no key. */
  readonly before?: Partial<Shape>;
  /** Where its transaction ends in the log. Absent in a load, and until the end of a very large transaction. */
  readonly position?: string;
}

/** The table was truncated, or is about to be loaded again. */
export interface TableEmptied<Table extends string = string> {
  readonly op: 'truncate';
  readonly table: Table;
  readonly position?: string;
}

/** A change to any of `Tables`, which gives the shape of each table's records by its name. */
export type TableChange<Tables = Record<string, DataRecord>> = {
  [Table in keyof Tables & string]: RecordChange<Table, Tables[Table]> | TableEmptied<Table>;
}[keyof Tables & string];

/** A first load, and then the log. The source keeps nothing for it once it has ended, so it cannot be resumed. */
export async function* changesOf(settings: Settings, context: NodeContext): AsyncGenerator<TableChange> {
  const follower = new Follower({ ...settings, isTemporary: true });
  try {
    for await (const { changes, position } of follower.read(context, { batchRows: DEFAULT_BATCH_ROWS })) {
      for (const change of changes) yield* recordsOf(change);
      if (position) await follower.acknowledge(position);
    }
  } catch (error) {
    // Abort is the ordinary end of a stream.
    if (!context.signal.aborted) throw error;
  } finally {
    const { name } = follower.firstMark;
    await release(
      { ...settings, isTemporary: true },
      { ...context, signal: new AbortController().signal },
      name,
    ).catch((error: unknown) =>
      context.log.warn({}, `could not remove ${name} from the source: ${messageOf(error)}`),
    );
  }
}

function recordsOf(change: Change): TableChange[] {
  if (change.op === 'define') return [];
  const { schema, name } = change.table as TableRef;
  const table = schema === undefined ? name : `${schema}.${name}`;
  const { position } = change;
  if (change.op === 'deleteWhere') return [{ op: 'truncate', table, position }];
  const op = change.op as RecordChange['op'];
  const olds = change.before && toRecords(change.before);
  return toRecords(change.rows).map((record, index) => ({
    op,
    table,
    record,
    before: olds?.[index],
    position,
  }));
}
