import { type Batch, type Column, RowlineError, type RowSet, type SinkSession } from '@rowline/core';
import { BatchQueue, type MemoryBudget, rowCount } from '@rowline/core/internal';
import type { SourceSnapshot } from '@rowline/sql/design';
import type { RunState, TableRun } from './run-state';

/** Most rows pass in their wire form, so the handling of each batch is much of the work. More would cost memory. */
const BATCH_ROWS = 3000;

interface Loader {
  readonly snapshot: SourceSnapshot;
  readonly session: SinkSession;
  readonly budget: MemoryBudget;
}

/**
 * Copies one table, from the start. Rows that are there already are replaced in one transaction, so that a failure
 * leaves them. Any other load commits as it goes, and the table's state says whether it reached the end.
 */
export async function loadTable(
  run: RunState,
  table: TableRun,
  { snapshot, session, budget }: Loader,
): Promise<void> {
  const isPartial = run.parts.states.get(table.target)?.stage === 'loading';
  const isAtomic = table.action === 'replace' && !isPartial;
  const queue = new BatchQueue({
    batchSize: undefined,
    flushMs: 0,
    budget,
    onQueued: (batch) => session.prepare?.(batch),
  });
  let readFailure: { readonly error: unknown } | undefined;
  let last: Batch | undefined;

  const read = async (): Promise<void> => {
    if (isAtomic || isPartial) await queue.push({ changes: [deleteAll(table)], continues: isAtomic });
    // One batch is held back, so that the last is known for what it is, and a small table takes one transaction.
    let held: Batch = { changes: [] };
    for await (const rows of rowsOf(run, table, snapshot)) {
      if (held.changes.length > 0) await queue.push({ ...held, continues: isAtomic });
      if (queue.closed) return;
      held = { changes: [{ op: 'insert', table: table.target, rows }] };
      table.rows += rowCount(held);
    }
    last = held;
    await queue.push(last);
  };

  table.rows = 0;
  const reading = read()
    .catch((error) => {
      readFailure = { error };
    })
    .finally(() => queue.end());
  try {
    await write(run, table, session, queue, (batch) => isAtomic || batch === last);
  } catch (error) {
    throw readFailure?.error ?? error;
  } finally {
    queue.close();
    await reading;
  }
  if (readFailure) throw readFailure.error;
}

async function write(
  run: RunState,
  { target }: TableRun,
  session: SinkSession,
  queue: BatchQueue,
  completes: (batch: Batch | undefined) => boolean,
): Promise<void> {
  for (let group = await queue.take(); group; group = await queue.take()) {
    const stage = completes(group.units.at(-1)?.at(-1)) ? 'loaded' : 'loading';
    const commit = (): Promise<void> => run.parts.states.save([[target, { stage }]], group, session);
    // A transaction that is larger than memory can be tried again only by reading the table again.
    await (group.rest ? commit() : run.retrying(commit));
  }
}

export function deleteAll({ target }: TableRun): Batch['changes'][number] {
  return { op: 'deleteWhere', table: target, where: [] };
}

async function* rowsOf(run: RunState, table: TableRun, snapshot: SourceSnapshot): AsyncGenerator<RowSet> {
  const { source, columns, definition } = table;
  const { quote } = run.parts.from.database.dialect.syntax;
  // A table may have no column to copy, and still have rows.
  const list = columns.map((column) => quote(column.source)).join(', ') || '1';
  let renamed: Column[] | undefined;
  let count = 0;
  for await (const rows of snapshot.read(`SELECT ${list} FROM ${source.from}`, BATCH_ROWS)) {
    renamed ??= columns.map(({ target }, at) => ({ name: target, type: (rows.columns[at] as Column).type }));
    yield asTargetRows(rows, renamed, count);
    count += rows.length;
  }
  // What spoils a snapshot hides all the rows of a table, or of one of its partitions.
  const mayBeSpoiled = count === 0 || definition.partitions !== undefined;
  if (mayBeSpoiled && (await snapshot.spoiled([source])).length > 0) {
    const message = "the source's table was truncated, rewritten or replaced after the run began";
    throw new RowlineError('fatal', 'SNAPSHOT_SPOILED', message);
  }
}

/** The rows under the target's names, and numbered within their table. */
function asTargetRows(rows: RowSet, columns: readonly Column[], rowsBefore: number): RowSet {
  return {
    columns,
    length: rows.length,
    bytes: rows.bytes,
    wire: columns.length > 0 ? rows.wire : undefined,
    rows: () => rows.rows(),
    slice: (start, end) => asTargetRows(rows.slice(start, end), columns, rowsBefore + start),
    locate: (row) => `row ${rowsBefore + row + 1}`,
  };
}
