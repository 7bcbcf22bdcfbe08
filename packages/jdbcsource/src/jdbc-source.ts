import { type DataRecord, type NodeDefinition, type RowSet, type Source, warningsOnly } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { openDatabase } from '@rowline/sql';
import { checkSource, positionAfter } from './inspect';
import { recordsOf, rowSetsOf } from './iterate';
import {
  type JdbcSourceOptions,
  jdbcSourceOptions,
  type SourceSettings,
  type TablesSettings,
} from './options';
import { compiled, type KyselyQuery, type ReturnedRow } from './parameters/built-query';
import { fillQuery, valuesOf } from './parameters/fill';
import { type QueryCalls, withValues } from './parameters/with-values';
import { planRead } from './plan';
import { withoutOrigin } from './record/delivery-record';

/** A source for a runner, and an async iterable of records. Each iteration runs the query afresh. */
export interface JdbcSource<Shape = DataRecord> extends Source, AsyncIterable<Shape> {
  /** The same rows in batches with their types, which a Rowline sink in a pipeline takes without decoding. */
  rowSets(): AsyncIterable<RowSet>;
}

/**
 * Reads a Kysely query, once or by polling. The rows have the query's type, with each `Date` as a string.
 *
 * @example
 * ```ts
 * import { jdbcSource } from '@rowline/jdbcsource';
 * import type { Kysely } from 'kysely';
 *
 * declare const db: Kysely<{ orders: { id: bigint; placed: Date } }>;
 *
 * const query = db.selectFrom('orders').selectAll().where('id', '>', 100n);
 * for await (const { placed } of jdbcSource({ jdbcUrl: 'postgres://localhost/shop', query })) {
 *   console.log(placed.slice(0, 10));
 * }
 * ```
 */
export function jdbcSource<Row>(
  options: JdbcSourceOptions & { readonly query: KyselyQuery<Row> },
): JdbcSource<ReturnedRow<Row>>;
/**
 * Reads a query once or, with `watermarkColumn`, polls it for new rows. `Shape` is taken on trust.
 *
 * @example
 * ```ts
 * import { jdbcSource } from '@rowline/jdbcsource';
 *
 * const orders = jdbcSource<{ id: bigint; total: string }>({
 *   jdbcUrl: 'postgres://localhost/shop',
 *   query: 'SELECT id, total FROM orders WHERE total > :least',
 *   parameters: { least: 100 },
 * });
 * for await (const { id, total } of orders) console.log(id, total);
 * ```
 */
export function jdbcSource<Shape = DataRecord>(options: JdbcSourceOptions): JdbcSource<Shape>;
export function jdbcSource<Shape>(options: JdbcSourceOptions): JdbcSource<Shape> {
  const {
    signal = new AbortController().signal,
    logger: log = warningsOnly,
    baseDir,
    ...rest
  } = { ...options };
  const built = compiled(rest.query);
  const given = built ? { ...rest, query: built.sql } : rest;
  const { query, ...settings } = { ...parseOptions('jdbcsource', jdbcSourceOptions, given), baseDir };
  const streaming = settings.watermarkColumn !== undefined;
  const source: JdbcSource<Shape> = {
    role: 'source',
    resumable: streaming,
    bounded: !streaming,
    emits: ['insert'],
    repeatable: true,
    partitionColumn: settings.partitionColumn,
    polls: streaming,
    readsMoment: !streaming && query !== undefined,
    ...(query === undefined
      ? tableCallsOf(settings)
      : {
          ...withValues({ ...settings, query }, valuesOf(settings, built), callsOf),
          detachPosition: withoutOrigin,
        }),
    rowSets: () => rowSetsOf(source, { log, signal }),
    [Symbol.asyncIterator]: () => recordsOf(rowSetsOf(source, { log, signal })) as AsyncIterator<Shape>,
  };
  return source;
}

function callsOf(settings: SourceSettings): QueryCalls {
  const streaming = settings.watermarkColumn !== undefined;
  return {
    plan: (context, request) => planRead(settings, context, request),
    check: (context) => checkSource(settings, context),
    positionAfter: streaming ? (context, text) => positionAfter(settings, context, text) : undefined,
  };
}

function tableCallsOf(settings: TablesSettings): QueryCalls & Pick<Source, 'namesTables' | 'detachPosition'> {
  return {
    namesTables: true,
    plan: async (context) => (await import('./tables/plan-tables')).planTables(settings, context),
    check: async (context) => (await import('./tables/plan-tables')).checkTables(settings, context),
    detachPosition: ({ value }) => ({ ...(value as object), isDetached: true }),
  };
}

export const jdbcSourceNode: NodeDefinition<typeof jdbcSourceOptions> = {
  command: 'jdbcsource',
  role: 'source',
  description:
    'Reads a query or whole tables from PostgreSQL, MySQL, MariaDB, SQL Server or Oracle: once, or by polling a watermark.',
  options: jdbcSourceOptions,
  async create(options, { baseDir }) {
    const node = jdbcSource({ ...options, baseDir });
    // A bad URL, dialect module or parameter is refused before any other node connects.
    const { dialect } = await openDatabase({ ...options, baseDir });
    const values = valuesOf(options);
    if (values) fillQuery(options.query ?? '', values, dialect.syntax);
    return node;
  },
};
