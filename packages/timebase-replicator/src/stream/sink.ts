import type { NodeContext, Sink } from '@rowline/core';
import { TIME_COLUMN } from '@rowline/timebase';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import type { Config } from '../config';

/** The sink for a stream. Only TimeBase knows the name of its table, so that is asked for when it opens. */
export function replicaSink(
  config: Config,
  stream: string,
  tableOf: (context: NodeContext) => Promise<string>,
): Sink {
  const sinkFor = (tableName: string): Sink =>
    timescaleDbSink({
      ...config.postgres,
      tableName,
      timeColumn: TIME_COLUMN,
      createHypertable: false,
      onRowError: 'REJECT_ROW',
      batchSize: config.batchSize,
    });
  return { ...sinkFor(stream), open: async (context) => sinkFor(await tableOf(context)).open(context) };
}
