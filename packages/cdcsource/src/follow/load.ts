import { type Batch, type Change, type Logger, RowlineError } from '@rowline/core';
import { displayName, type LogSnapshot } from '@rowline/sql';
import type { Destination } from '../changes/destination';
import type { SourceLog } from '../source-log';
import { stateOf } from '../tables/review';
import type { Progress } from './progress';

export interface LoadContext {
  readonly source: SourceLog;
  readonly progress: Progress;
  readonly log: Logger;
  readonly batchRows: number;
}

/** Copies new tables under one snapshot. Each is a transaction, so a crash costs only the table in hand. */
export function loadFresh(context: LoadContext, tables: readonly Destination[]): AsyncGenerator<Batch> {
  return underSnapshot(context, async function* (snapshot) {
    for (const destination of tables) {
      const changes = destination.replacesRows ? emptying([destination]) : [destination.define(true)];
      yield { changes, continues: true };
      yield* copy(context, snapshot, destination);
      yield context.progress.batch([]);
    }
  });
}

/**
 * Replaces the rows of tables, which come parents first. It leaves the transaction open, for the log to bring the
 * other tables to the same moment.
 */
export function reload(context: LoadContext, tables: readonly Destination[]): AsyncGenerator<Batch> {
  return underSnapshot(context, async function* (snapshot) {
    yield { changes: emptying(tables), continues: true };
    for (const destination of tables) yield* copy(context, snapshot, destination);
  });
}

function emptying(tables: readonly Destination[]): Change[] {
  const deletes = tables.map(({ table }): Change => ({ op: 'deleteWhere', table, where: [] }));
  return [...tables.map((destination) => destination.define(false)), ...deletes.reverse()];
}

async function* underSnapshot(
  { source, progress }: LoadContext,
  read: (snapshot: LogSnapshot) => AsyncGenerator<Batch>,
): AsyncGenerator<Batch> {
  const isFirst = progress.mark.place === undefined;
  const snapshot = await source.wait(source.log.snapshot(isFirst));
  try {
    if (isFirst) {
      progress.moveTo(snapshot.place, Date.now());
      yield* progress.commit();
    }
    yield* read(snapshot);
  } finally {
    snapshot.close();
  }
}

async function* copy(
  { source, progress, log, batchRows }: LoadContext,
  snapshot: LogSnapshot,
  destination: Destination,
): AsyncGenerator<Batch> {
  const table = destination.source;
  const name = displayName(table);
  const hasChanged = async (): Promise<boolean> => {
    const [now] = await source.ask((session) => session.describe([table]));
    return JSON.stringify(now?.shape) !== JSON.stringify(table.shape);
  };
  const changed = new RowlineError(
    'transient',
    'TABLE_CHANGING',
    `${name} was altered as it was being copied`,
  );
  // A log that tells of definitions covers all that comes after the snapshot. Its database must not be asked
  // during the read: the question would wait for an ALTER TABLE, which waits for the read.
  const { logsDefinitions } = source.log;
  if (logsDefinitions && (await hasChanged())) throw changed;
  const reading = snapshot.read(table, batchRows)[Symbol.asyncIterator]();
  let count = 0;
  for (;;) {
    const next = await source.wait(reading.next()).catch(async (error: unknown) => {
      snapshot.close();
      throw (await hasChanged().catch(() => false)) ? changed : error;
    });
    // The read holds the table still from its first row on. One that was rewritten before that reads as empty.
    if (!logsDefinitions && count === 0 && (await hasChanged())) throw changed;
    if (next.done) break;
    count += next.value.length;
    yield {
      changes: [{ op: 'insert', table: destination.table, rows: destination.named(next.value) }],
      continues: true,
    };
  }
  progress.states = new Map(progress.states).set(name, stateOf(table, snapshot.place.offset));
  log.info({ table: name, rows: count }, `read the ${count} rows of ${name}`);
}
