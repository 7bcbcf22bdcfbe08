import type { Logger } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { tableSinkOptions } from '@rowline/jdbcsink';
import { connectionOptions } from '@rowline/sql';
import { z } from 'zod';

const MOST_PARALLEL = 64;

const database = z
  .union([z.string().min(1), z.object(connectionOptions)])
  .transform((given) => (typeof given === 'string' ? { jdbcUrl: given } : given));
const patterns = z.union([z.string(), z.array(z.string()).readonly()]);
const types = z.record(z.string().min(1), z.string().trim().min(1)).default({});

const syncOptions = z.strictObject({
  /** A URL, or `{ jdbcUrl, credentials }`. */
  from: database,
  to: database,
  /** Names and patterns, such as `orders,sales.*`. Every table, unless given. */
  tables: patterns.optional(),
  exclude: patterns.optional(),
  /** Puts every table in this schema of the target. */
  toSchema: z.string().min(1).optional(),
  /** Replaces the rows of tables that have some, whoever wrote them. */
  overwrite: z.boolean().default(false),
  /** Replaces the rows of the tables that an earlier run loaded, and still refuses any other rows. */
  reload: z.boolean().default(false),
  /** The target's type for each column of a source type: `{ 'tinyint(1)': 'boolean' }`. */
  types,
  /** The target's type for single columns: `{ 'orders.total': 'numeric(12,2)' }`. */
  columnTypes: types,
  /** Leaves the target's triggers on while its tables are loaded. */
  fireTriggers: z.boolean().default(false),
  /** How many tables are read, and how many are indexed, at a time. */
  parallel: z.int().min(1).max(MOST_PARALLEL).default(4),
  /** For `follow`: keeps deleted rows, and sets this column of them. New tables then get only their primary keys. */
  deletedColumn: z.string().min(1).optional(),
  timeZone: tableSinkOptions.timeZone,
  zeroDates: tableSinkOptions.zeroDates,
});

interface SyncHooks {
  readonly logger?: Logger;
  /** Stops the run. What it has committed stays, and the next run goes on from there. */
  readonly signal?: AbortSignal;
}

export type SyncOptions = z.input<typeof syncOptions> & SyncHooks;
export type SyncSettings = z.output<typeof syncOptions> & SyncHooks;

export function settingsOf(given: SyncOptions): SyncSettings {
  const { logger, signal, ...options } = { ...given };
  return { ...parseOptions('sync', syncOptions, options), logger, signal };
}
