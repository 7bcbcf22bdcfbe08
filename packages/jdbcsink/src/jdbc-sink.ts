import type { NodeDefinition } from '@rowline/core';
import { openDatabase } from '@rowline/sql';
import { type JdbcSinkOptions, jdbcSinkOptions, programSettings } from './options';
import { type TableSink, tableSink } from './table-sink';

/**
 * A sink for a table of any supported database. It connects at its first write.
 *
 * @example
 * ```ts
 * import { jdbcSink } from '@rowline/jdbcsink';
 *
 * const sink = jdbcSink({ jdbcUrl: 'postgres://localhost/shop', tableName: 'customers' });
 * await sink.write([{ id: 3, name: 'Cy' }]);
 * await sink.close();
 * ```
 */
export function jdbcSink(given: JdbcSinkOptions): TableSink {
  return tableSink(programSettings('jdbcsink', jdbcSinkOptions, given));
}

export const jdbcSinkNode: NodeDefinition<typeof jdbcSinkOptions> = {
  command: 'jdbcsink',
  role: 'sink',
  description:
    'Writes records to a table of PostgreSQL, MySQL, MariaDB, SQL Server or Oracle, in atomic batches.',
  options: jdbcSinkOptions,
  async create(options, { baseDir }) {
    const node = jdbcSink({ ...options, baseDir });
    // A bad URL or dialect module is refused before any other node connects.
    await openDatabase({ ...options, baseDir });
    return node;
  },
};
