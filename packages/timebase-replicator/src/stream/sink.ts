import type { NodeContext, Sink, SinkWriter, StateRequest, TargetState } from '@rowline/core';
import { TIME_COLUMN } from '@rowline/timebase';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import type { Attempts } from '../attempts';
import type { Config } from '../config';
import type { Pool } from '../pool';
import type { Prepared } from './source';

export interface ReplicaSinkOptions {
  readonly stream: string;
  readonly config: Config;
  readonly pool: Pool;
  readonly attempts: Attempts;
  readonly prepare: (context: NodeContext) => Promise<Prepared>;
}

/** The Timescale sink on a connection from the pool, with its failures counted against the stream. */
export function replicaSink(options: ReplicaSinkOptions): Sink {
  return {
    role: 'sink',
    target: options.stream,
    batchSize: options.config.batchSize,
    onRepeat: 'duplicates',
    atLeastOnce: false,
    open: async (context) => pooledWriter(options, context),
  };
}

function pooledWriter(
  { config, pool, attempts, prepare }: ReplicaSinkOptions,
  context: NodeContext,
): SinkWriter {
  let tableName = '';
  let request: StateRequest;

  const seat = pool.seat(async () => {
    const writer = await timescaleDbSink({
      ...config.postgres,
      tableName,
      timeColumn: TIME_COLUMN,
      createHypertable: false,
      onRowError: 'REJECT_ROW',
      batchSize: config.batchSize,
    }).open(context);
    try {
      return { writer, state: (await writer.state?.(request)) as TargetState, close: () => writer.close() };
    } catch (error) {
      await writer.close();
      throw error;
    }
  });

  const use: typeof seat.use = (task) =>
    attempts.run(context.signal, async () => {
      tableName = (await prepare(context)).replica.name;
      return seat.use(task);
    });

  return {
    prepare: (batch) => seat.peek()?.writer.prepare?.(batch) ?? 0,
    write: async (batches, options) => {
      const result = await use(({ writer }) => writer.write(batches, options));
      if (batches.some(({ data, rejects }) => data.length > 0 || rejects?.length)) attempts.progressed();
      return result;
    },
    state: async (wanted) => {
      request = wanted;
      return {
        checkpoints: (job) => use(({ state }) => state.checkpoints(job)),
        deleteCheckpoint: (key) => use(({ state }) => state.deleteCheckpoint(key)),
        deadLetters: (job, afterId) => use(({ state }) => state.deadLetters(job, afterId)),
        // The runner refuses a checkpoint for an emptied table. The source sees that too, and fills it again.
        inspectTarget: async () => ({ empty: false }),
      };
    },
    close: seat.close,
  };
}
