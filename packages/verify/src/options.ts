import type { Logger } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { tableSinkOptions } from '@rowline/jdbcsink';
import { connectionOptions } from '@rowline/sql';
import { z } from 'zod';
import { IgnoredColumns } from './plan/ignored-columns';
import type { Progress, RowDifference, TableNames } from './report';

const names = z.union([z.string(), z.array(z.string()).readonly()]);
const login = z
  .union([z.string().min(1), z.strictObject(connectionOptions)])
  .transform((given) => (typeof given === 'string' ? { jdbcUrl: given } : given));

/** The options that hold whatever is compared. */
export const checkOptions = z.strictObject({
  /** Columns to leave out, as `column` or `table.column`. */
  ignoreColumns: names.optional(),
  /** Write what differs, and compare again. */
  repair: z.boolean().default(false),
  /** With `repair`, report what would be written, and write nothing. */
  dryRun: z.boolean().default(false),
  /** The most rows of each kind of difference that the report lists for a table. The counts are always whole. */
  show: z.int().min(0).max(100_000).default(10),
  /** How long a difference must last before it counts, while a job writes to the target. */
  settleMs: z.int().min(0).optional(),
  /** `auto` takes checksums for a large table on a slow link. */
  method: z.enum(['auto', 'rows', 'checksums']).default('auto'),
});

export const verifyOptions = checkOptions.extend({
  /** The source: a URL, or `{ jdbcUrl, credentials }`. */
  from: login,
  /** The copy. */
  to: login,
  /** Names and patterns, such as `orders,sales.*`. Every table, unless given. */
  tables: names.optional(),
  exclude: names.optional(),
  /** The schema of the target that holds all the tables. */
  toSchema: z.string().min(1).optional(),
  timeZone: tableSinkOptions.timeZone,
  zeroDates: tableSinkOptions.zeroDates,
});

export interface VerifyHooks {
  /** Gets every row that differs, however many there are, once the result is final. */
  readonly onDifference?: (difference: RowDifference, table: TableNames) => void | Promise<void>;
  /** Called for each batch of rows that is read, and each table that is done. */
  readonly onProgress?: (progress: Progress) => void;
  readonly logger?: Logger;
  readonly signal?: AbortSignal;
  /** Where a dialect module is looked for. The working directory unless given. */
  readonly baseDir?: string;
}

export type VerifyOptions = z.input<typeof verifyOptions> & VerifyHooks;
export type CheckOptions = z.input<typeof checkOptions> & VerifyHooks;
type Settings<Options> = Options & VerifyHooks & { readonly ignored: IgnoredColumns };
export type CheckSettings = Settings<z.output<typeof checkOptions>>;

export function settingsOf<Schema extends z.ZodObject>(
  schema: Schema,
  given: CheckOptions,
): Settings<z.output<Schema>> {
  const { onDifference, onProgress, logger, signal, baseDir, ...options } = { ...given };
  const hooks = { onDifference, onProgress, logger, signal, baseDir };
  return {
    ...parseOptions('verify', schema, options),
    ...hooks,
    ignored: new IgnoredColumns(options.ignoreColumns),
  };
}
