import { type DataRecord, type NodeDefinition, type RowSet, type Source, warningsOnly } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { openDatabase } from '@rowline/sql';
import { checkSource, positionAfter } from './inspect';
import { recordsOf, rowSetsOf } from './iterate';
import { type JdbcSourceOptions, jdbcSourceOptions } from './options';
import { planRead } from './plan';
import { withoutOrigin } from './record/delivery-record';

/** A source for a runner, and an async iterable of records. Each iteration runs the query afresh. */
export interface JdbcSource<Shape = DataRecord> extends Source, AsyncIterable<Shape> {
  /** The same rows in batches with their types, which a Rowline sink in a pipeline takes without decoding. */
  rowSets(): AsyncIterable<RowSet>;
}

/** Reads a query once or, with `watermarkColumn`, polls it for new rows. `Shape` is taken on trust. */
export function jdbcSource<Shape = DataRecord>(options: JdbcSourceOptions): JdbcSource<Shape> {
  const {
    signal = new AbortController().signal,
    logger: log = warningsOnly,
    baseDir,
    ...rest
  } = { ...options };
  const settings = { ...parseOptions('jdbcsource', jdbcSourceOptions, rest), baseDir };
  const streaming = settings.watermarkColumn !== undefined;
  const source: JdbcSource<Shape> = {
    role: 'source',
    resumable: streaming,
    bounded: !streaming,
    emits: ['insert'],
    repeatable: true,
    partitionColumn: settings.partitionColumn,
    plan: (context, request) => planRead(settings, context, request),
    check: (context) => checkSource(settings, context),
    positionAfter: streaming ? (context, text) => positionAfter(settings, context, text) : undefined,
    detachPosition: withoutOrigin,
    rowSets: () => rowSetsOf(source, { log, signal }),
    [Symbol.asyncIterator]: () => recordsOf(rowSetsOf(source, { log, signal })) as AsyncIterator<Shape>,
  };
  return source;
}

export const jdbcSourceNode: NodeDefinition<typeof jdbcSourceOptions> = {
  command: 'jdbcsource',
  role: 'source',
  description:
    'Reads a query from PostgreSQL, MySQL, MariaDB, SQL Server or Oracle: once, or by polling a watermark.',
  options: jdbcSourceOptions,
  async create(options, { baseDir }) {
    const node = jdbcSource({ ...options, baseDir });
    // A bad URL or dialect module is refused before any other node connects.
    await openDatabase({ ...options, baseDir });
    return node;
  },
};
