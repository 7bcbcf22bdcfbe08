import { type DataRecord, type NodeDefinition, type Source, warningsOnly } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { openDatabase } from '@rowline/sql';
import { Follower } from './follow/follower';
import { checkSource, lagOf, release } from './inspect';
import { changesOf, type TableChange } from './iterate';
import { type CdcSourceOptions, cdcSourceOptions } from './options';
import { markOf } from './position';

/** A source for a runner, and an async iterable of changes. Each iteration begins with a first load. */
export interface CdcSource<Tables = Record<string, DataRecord>>
  extends Source,
    AsyncIterable<TableChange<Tables>> {}

/**
 * Copies tables of PostgreSQL, MySQL or MariaDB, and then follows the database's log. `Tables` gives the shape of
 * each table's records by its name, and is taken on trust.
 *
 * @example
 * ```ts
 * import { cdcSource } from '@rowline/cdcsource';
 *
 * const changes = cdcSource<{ orders: { id: number } }>({ jdbcUrl: 'postgres://localhost/shop', tables: 'orders' });
 * for await (const change of changes) {
 *   if (change.op === 'delete') console.log(`order ${change.record.id} is gone`);
 * }
 * ```
 */
export function cdcSource<Tables = Record<string, DataRecord>>(options: CdcSourceOptions): CdcSource<Tables> {
  const {
    signal = new AbortController().signal,
    logger: log = warningsOnly,
    baseDir,
    target,
    ...rest
  } = { ...options };
  const settings = { ...parseOptions('cdcsource', cdcSourceOptions, rest), baseDir, target };
  return {
    role: 'source',
    resumable: true,
    bounded: false,
    repeatable: true,
    namesTables: true,
    emits: ['insert', 'update', 'delete', 'deleteWhere'],
    async plan() {
      const { database } = (await openDatabase(settings)).endpoint;
      return { identity: { 'log of the database': database }, parts: [new Follower(settings)] };
    },
    check: (context) => checkSource(settings, context),
    lag: (context, position) => lagOf(settings, context, position),
    release: (context, position) => release(settings, context, markOf(position).name),
    [Symbol.asyncIterator]: () => changesOf(settings, { log, signal }) as AsyncIterator<TableChange<Tables>>,
  };
}

export const cdcSourceNode: NodeDefinition<typeof cdcSourceOptions> = {
  command: 'cdcsource',
  role: 'source',
  description: 'Copies tables of PostgreSQL, MySQL or MariaDB, and then follows every change in its log.',
  options: cdcSourceOptions,
  async create(options, { baseDir }) {
    const node = cdcSource({ ...options, baseDir });
    // A bad URL or dialect module is refused before any other node connects.
    await openDatabase({ ...options, baseDir });
    return node;
  },
};
