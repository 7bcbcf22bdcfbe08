import { RowlineError, type Sink, type Takes, warningsOnly } from '@rowline/core';
import { checkSink } from './check';
import { DirectWriter } from './library/direct-writer';
import { reportRejects, type WriteCounts } from './library/outcome';
import type { PipelineInput } from './library/pipeline-input';
import { PipelineStage } from './library/pipeline-stage';
import { WriteCalls } from './library/write-calls';
import { linksOf } from './links';
import { matchesKeys } from './options';
import { SqlSinkSession } from './session/sink-session';
import type { SinkSettings } from './settings';

/** A sink for tables: a target for a runner, the last stage of a `stream.pipeline`, and a writer of records. */
export interface TableSink extends Sink, AsyncDisposable {
  (
    input: AsyncIterable<unknown> | Iterable<unknown>,
    options?: { signal?: AbortSignal },
  ): Promise<WriteCounts>;
  /**
   * Resolves once the records are committed. A call is all or nothing, unless `batchSize` or `REJECT_ROW` says
   * otherwise. With `OVERWRITE`, each call replaces the table's rows. Concurrent calls share transactions, but never failures.
   */
  write(records: readonly object[]): Promise<WriteCounts>;
  /** Its checked options, for `verifyFlows`. They hold its login. */
  settings(): SinkSettings;
  /** Waits for the writes in progress, and closes the sink's own connection. `await using` calls it. */
  close(): Promise<void>;
}

const ON_REPEAT = {
  INSERT: 'duplicates',
  UPSERT: 'updates',
  INSERT_IGNORE: 'skips',
  OVERWRITE: 'duplicates',
} as const;

/** A dead letter must be a change of the source, and not what several have come to. */
function mergedForm({ onRowError, deletedColumn }: SinkSettings): Takes['merged'] {
  if (onRowError !== 'STOP') return undefined;
  return deletedColumn === undefined ? 'net' : 'keeping-deleted';
}

/** Builds a sink from options that are already checked. For `jdbcSink`, and for sinks that extend it. */
export function tableSink(settings: SinkSettings): TableSink {
  const { schemaName, tableName, writeMode, batchSize, logger = warningsOnly } = settings;
  const sink: Sink = {
    role: 'sink',
    target: `${schemaName === undefined ? '' : `${schemaName}.`}${tableName ?? '*'}`,
    accepts: ['insert', 'upsert', 'update', 'delete', 'deleteWhere'],
    takes: { merged: mergedForm(settings), cascades: tableName === undefined },
    needsTableNames: tableName === undefined,
    batchSize,
    onRepeat: ON_REPEAT[writeMode],
    replacesRows: writeMode === 'OVERWRITE',
    keyColumns: matchesKeys(writeMode) ? settings.upsertKeyColumns : undefined,
    singleSession: settings.connection !== undefined,
    atLeastOnce: settings.delivery === 'AT_LEAST_ONCE',
    insertOnly: () => tableSink({ ...settings, writeMode: 'INSERT' }),
    open: (context) => SqlSinkSession.open(settings, context),
    links: settings.connection ? undefined : (context) => linksOf(settings, context),
    check: (context, input) => checkSink(settings, context, input),
  };
  const context = { log: logger, signal: new AbortController().signal };
  const writer = new DirectWriter(sink, context, settings.connection);
  const calls = new WriteCalls(writer, settings);
  let isClosed = false;

  const refuseIfClosed = (): void => {
    if (isClosed) throw new RowlineError('config', 'SINK_CLOSED', 'the sink is closed');
  };
  const shown = ({ skipped, ...counts }: Required<WriteCounts>): WriteCounts =>
    writeMode === 'INSERT_IGNORE' || skipped > 0 ? { ...counts, skipped } : counts;

  const pipelineStage = async (
    input: PipelineInput,
    options?: { signal?: AbortSignal },
  ): Promise<WriteCounts> => {
    refuseIfClosed();
    return shown(await new PipelineStage(sink, settings, logger).run(input, options?.signal));
  };
  const close = async (): Promise<void> => {
    isClosed = true;
    await calls.idle();
    await writer.close();
  };

  // A function, because `stream.pipeline` takes one as its last stage, and a Writable's `write` is no promise.
  return Object.assign(pipelineStage, sink, {
    async write(records: readonly object[]): Promise<WriteCounts> {
      if (!Array.isArray(records)) {
        throw new RowlineError('config', 'NOT_A_RECORD', 'write takes an array of records');
      }
      refuseIfClosed();
      const outcome = await calls.write([...records]);
      await reportRejects(outcome, settings);
      return shown({ written: outcome.written, rejected: outcome.rejects.length, skipped: outcome.skipped });
    },
    settings: () => settings,
    close,
    [Symbol.asyncDispose]: close,
  });
}
