import { RowlineError, type RowSet, type Sink, toRecords, warningsOnly } from '@rowline/core';
import { DEFAULT_BATCH_ROWS } from '@rowline/core/internal';
import { checkSink } from './check';
import { consume, inBatches, type PipelineInput } from './consume';
import type { RejectedRecord } from './options';
import { TableSinkWriter } from './session/sink-session';
import type { SinkSettings } from './settings';
import { WriteQueue } from './write-queue';

export interface WriteCounts {
  readonly written: number;
  readonly rejected: number;
  /** Present with INSERT_IGNORE, and when a trigger has dropped rows. */
  readonly skipped?: number;
}

/** A sink for a table: a target for a runner, the last stage of a `stream.pipeline`, and a writer of records. */
export interface TableSink extends Sink {
  (input: AsyncIterable<unknown>): Promise<WriteCounts>;
  /** Resolves once the records are committed. Concurrent calls share transactions, but never failures. */
  write(records: readonly object[]): Promise<WriteCounts>;
  /** Waits for the writes in progress, and closes the connection. */
  close(): Promise<void>;
}

const MOST_LISTED = 10;

/** Some records were refused, and there is no `onReject`. The others are committed. */
export class RejectedRecordsError extends RowlineError {
  readonly written: number;
  readonly rejects: readonly RejectedRecord[];

  constructor(written: number, rejects: readonly RejectedRecord[], reasons: readonly string[]) {
    const more = reasons.length > MOST_LISTED ? `; and ${reasons.length - MOST_LISTED} more` : '';
    const list = reasons.slice(0, MOST_LISTED).join('; ');
    super(
      'row',
      'RECORDS_REJECTED',
      `${written} records were committed, and ${rejects.length} refused: ${list}${more}`,
    );
    this.written = written;
    this.rejects = rejects;
  }
}

const ON_REPEAT = { INSERT: 'duplicates', UPSERT: 'updates', INSERT_IGNORE: 'skips' } as const;

/** Builds a sink from options that are already checked. For `jdbcSink`, and for sinks that extend it. */
export function tableSink(settings: SinkSettings): TableSink {
  const { schemaName, tableName, writeMode, batchSize, onReject, logger = warningsOnly } = settings;
  const sink: Sink = {
    role: 'sink',
    target: schemaName === undefined ? tableName : `${schemaName}.${tableName}`,
    batchSize,
    onRepeat: ON_REPEAT[writeMode],
    keyColumns: writeMode === 'INSERT' ? undefined : settings.upsertKeyColumns,
    atLeastOnce: settings.delivery === 'AT_LEAST_ONCE',
    open: (context) => TableSinkWriter.open(settings, context),
    check: (context, input) => checkSink(settings, context, input),
  };
  const queue = new WriteQueue(sink, { log: logger, signal: new AbortController().signal });
  const batchRows = batchSize ?? DEFAULT_BATCH_ROWS;
  let isClosed = false;

  const counts = (written: number, rejected: number, skipped: number): WriteCounts =>
    writeMode === 'INSERT_IGNORE' || skipped > 0 ? { written, rejected, skipped } : { written, rejected };

  const writeSets = async (sets: readonly RowSet[], records?: readonly object[]): Promise<WriteCounts> => {
    if (isClosed) throw new RowlineError('config', 'SINK_CLOSED', 'the sink is closed');
    const { written, skipped, rejects } = await queue.submit(sets);
    const all = rejects.length > 0 ? (records ?? sets.flatMap(toRecords)) : [];
    const rejected = rejects.map(({ row, error, column }) => ({ record: all[row] as object, error, column }));
    if (onReject) for (const one of rejected) await onReject(one);
    else if (rejected.length > 0) {
      throw new RejectedRecordsError(
        written,
        rejected,
        rejects.map(({ place, error }) => `${place}: ${error}`),
      );
    }
    return counts(written, rejected.length, skipped);
  };

  const pipelineStage = async (input: PipelineInput): Promise<WriteCounts> => {
    let total = counts(0, 0, 0);
    try {
      await consume(input, batchRows, async (sets) => {
        const { written, rejected, skipped = 0 } = await writeSets(sets);
        total = counts(total.written + written, total.rejected + rejected, (total.skipped ?? 0) + skipped);
      });
      return total;
    } finally {
      await queue.release();
    }
  };

  // A function, because `stream.pipeline` takes one as its last stage, and a Writable's `write` is no promise.
  return Object.assign(pipelineStage, sink, {
    write: async (records: readonly object[]): Promise<WriteCounts> => {
      if (!Array.isArray(records))
        throw new RowlineError('config', 'NOT_A_RECORD', 'write takes an array of records');
      return writeSets(inBatches(records, batchRows), [...records]);
    },
    close: (): Promise<void> => {
      isClosed = true;
      return queue.release();
    },
  });
}
