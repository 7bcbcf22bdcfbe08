import type { NodeDefinition } from '@rowline/core';
import { programSettings, type TableSink, tableSink } from '@rowline/jdbcsink';
import { openDatabase } from '@rowline/sql';
import { checkHypertable, prepareHypertable } from './hypertable';
import { type TimescaleDbSinkOptions, timescaleDbSinkOptions } from './options';
import { countConverter, timeConverter } from './time-column';

/**
 * A sink for a TimescaleDB hypertable. It connects at its first write.
 *
 * @example
 * ```ts
 * import { timescaleDbSink } from '@rowline/timescaledbsink';
 *
 * const sink = timescaleDbSink({ jdbcUrl: 'postgres://localhost/shop', tableName: 'readings', timeColumn: 'ts' });
 * await sink.write([{ ts: new Date(), temperature: 3.5 }]);
 * await sink.close();
 * ```
 */
export function timescaleDbSink(given: TimescaleDbSinkOptions): TableSink {
  const settings = programSettings('timescaledbsink', timescaleDbSinkOptions, given);
  return tableSink({
    ...settings,
    extension: {
      requiredColumn: settings.timeColumn,
      converter: (from, to, standard) =>
        (to.kind === 'integer' ? countConverter : timeConverter)(from, settings.timeUnit, standard),
      prepare: (session, table, context) => prepareHypertable(session, table, settings, context),
      check: (session, table) => checkHypertable(session, table, settings),
    },
  });
}

export const timescaleDbSinkNode: NodeDefinition<typeof timescaleDbSinkOptions> = {
  command: 'timescaledbsink',
  role: 'sink',
  description: 'Writes records to a TimescaleDB hypertable, with their times exact to the microsecond.',
  options: timescaleDbSinkOptions,
  async create(options) {
    const node = timescaleDbSink(options);
    // A bad URL is refused before any other node connects.
    await openDatabase(options);
    return node;
  },
};
