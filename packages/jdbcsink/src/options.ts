import { type Logger, RowlineError } from '@rowline/core';
import { isTimeZone, parseOptions } from '@rowline/core/internal';
import { columnList, connectionOptions, schemeOf } from '@rowline/sql';
import { z } from 'zod';

/** The options that `jdbcsink` and the sinks built on it share. */
export const tableSinkOptions = {
  ...connectionOptions,
  tableName: z
    .string()
    .min(1)
    .describe('The table to write to. Dots, quotes and spaces are part of its name.'),
  schemaName: z
    .string()
    .min(1)
    .optional()
    .describe("The table's schema. Without it, the connection's default schema is used."),
  writeMode: z
    .enum(['INSERT', 'UPSERT', 'INSERT_IGNORE', 'OVERWRITE'])
    .default('INSERT')
    .describe(
      '`INSERT` adds every record. `UPSERT` updates the row with the same key, or adds one. `INSERT_IGNORE` skips and counts records whose key exists. `OVERWRITE` replaces all the rows of the table in one transaction.',
    ),
  upsertKeyColumns: columnList
    .optional()
    .describe(
      "The columns by which a record finds its row, as a list or separated by commas. They must be one of the table's unique keys.",
    ),
  batchSize: z
    .int()
    .positive()
    .optional()
    .describe(
      'The most rows in one transaction. Without it, a batch holds 1,000 rows, and batches that are waiting commit together, which is faster.',
    ),
  onRowError: z
    .enum(['STOP', 'REJECT_ROW'])
    .default('STOP')
    .describe(
      'What to do with a row that the table cannot take. `STOP` rolls its batch back and ends the job. `REJECT_ROW` makes it a dead letter and writes the rest.',
    ),
  delivery: z
    .enum(['EXACTLY_ONCE', 'AT_LEAST_ONCE'])
    .default('EXACTLY_ONCE')
    .describe(
      'A streaming `INSERT` job needs a checkpoint table in the target. `AT_LEAST_ONCE` lets it run without one, and rows may then be repeated after a crash.',
    ),
  timeZone: z
    .string()
    .refine(isTimeZone, 'must name an IANA time zone, such as Europe/Paris')
    .optional()
    .describe(
      'The time zone to use when a timestamp gains or loses its zone on the way to its column. Without it, UTC is used.',
    ),
  zeroDates: z
    .enum(['REJECT', 'NULL'])
    .default('REJECT')
    .describe(
      'What to do with a MySQL zero date that the column cannot hold. `REJECT` makes it a bad row, and `NULL` writes NULL.',
    ),
};

/** Whether the mode looks for the row that has a record's key. */
export function matchesKeys(writeMode: string): writeMode is 'UPSERT' | 'INSERT_IGNORE' {
  return writeMode === 'UPSERT' || writeMode === 'INSERT_IGNORE';
}

export const jdbcSinkOptions = z
  .strictObject({
    ...tableSinkOptions,
    tableName: tableSinkOptions.tableName
      .optional()
      .describe(
        `${tableSinkOptions.tableName.description} Without it, each change goes to the table that its source names.`,
      ),
    upsertKeyColumns: tableSinkOptions.upsertKeyColumns.describe(
      `${tableSinkOptions.upsertKeyColumns.description} Without them, UPSERT uses the primary key.`,
    ),
    createTable: z
      .boolean()
      .default(false)
      .describe(
        "Creates the table if it is missing, from the source's column types. Its primary key is `upsertKeyColumns`, or else the source's where that is known.",
      ),
    addColumns: z.boolean().default(false).describe('Adds a nullable column for each field that has none.'),
    inferTypes: z
      .boolean()
      .default(true)
      .describe(
        'Gives new columns for CSV and records [the types that their values show](../types.md#types-from-values). Otherwise strings get columns of text, and numbers decimal ones.',
      ),
    ignoreUnknownFields: z
      .boolean()
      .default(false)
      .describe('Leaves out fields that have no column, instead of treating their records as bad rows.'),
    deletedColumn: z
      .string()
      .min(1)
      .optional()
      .describe(
        'For the changes of `cdcsource`: keep deleted rows, and set this timestamp column to when the delete arrived.',
      ),
    keepIdentity: z
      .boolean()
      .default(false)
      .describe("Writes the records' own ids into identity columns, and moves the sequences past them."),
  })
  .refine(
    ({ tableName, createTable, writeMode, upsertKeyColumns }) =>
      tableName === undefined || !createTable || !matchesKeys(writeMode) || upsertKeyColumns,
    {
      path: ['upsertKeyColumns'],
      message: 'is required for createTable to give the table a key',
    },
  );

export interface RejectedRecord {
  readonly record: object;
  readonly error: string;
  readonly column?: string;
}

/** What a program can give a sink besides the options of a DAG file. */
export interface SinkHooks {
  /** Gets each record that `write` refused, once the others have committed. Without it, `write` throws. */
  readonly onReject?: (rejected: RejectedRecord) => void | Promise<void>;
  /** For `write` and `stream.pipeline`. A runner brings its own. */
  readonly logger?: Logger;
  /** Where a dialect module is looked for. The working directory unless given. */
  readonly baseDir?: string;
}

/** A connected `Client` or `PoolClient` of `pg`, or one connection of `mysql2` or `mysql2/promise`. */
export interface CallersConnection {
  query(...parameters: never[]): unknown;
}

/** The options of a node, in which a program may give its own connection in place of a URL. */
export type ProgramOptions<Options> = SinkHooks &
  (
    | (Options & { readonly connection?: undefined })
    | (Omit<Options, 'jdbcUrl' | 'credentials' | 'driverClassName'> & {
        /** The sink writes on it, inside your transaction if one is open, and never closes it. */
        readonly connection: CallersConnection;
      })
  );

export type JdbcSinkOptions = ProgramOptions<z.input<typeof jdbcSinkOptions>>;

/** Checks what a program has given a sink of this kind. */
export function programSettings<Schema extends z.ZodObject>(
  command: string,
  schema: Schema,
  given: ProgramOptions<object>,
): z.output<Schema> & SinkHooks & { readonly connection?: object } {
  const { onReject, logger, baseDir, connection, ...options } = { ...given };
  const { jdbcUrl, credentials } = options as Record<string, unknown>;
  if (connection !== undefined && (jdbcUrl ?? credentials) !== undefined) {
    const message = `${command}: connection takes the place of jdbcUrl and credentials`;
    throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'connection' });
  }
  const named = connection === undefined ? options : { ...options, jdbcUrl: schemeOf(connection) };
  return { ...parseOptions(command, schema, named), onReject, logger, baseDir, connection };
}
