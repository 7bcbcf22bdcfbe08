import { type Logger, RowlineError } from '@rowline/core';
import { isTimeZone, parseOptions } from '@rowline/core/internal';
import { columnList, connectionOptions, schemeOf } from '@rowline/sql';
import { z } from 'zod';

/** The options that `jdbcsink` and the sinks built on it share. */
export const tableSinkOptions = {
  ...connectionOptions,
  tableName: z.string().min(1).describe('The target table. Dots, quotes and spaces are part of the name.'),
  schemaName: z
    .string()
    .min(1)
    .optional()
    .describe("The table's schema. The connection's default unless given."),
  writeMode: z
    .enum(['INSERT', 'UPSERT', 'INSERT_IGNORE', 'OVERWRITE'])
    .default('INSERT')
    .describe(
      '`INSERT` adds every record. `UPSERT` updates the row with the same key, or adds one. `INSERT_IGNORE` skips and counts records whose key exists. `OVERWRITE` replaces all the rows of the table in one transaction.',
    ),
  upsertKeyColumns: columnList
    .optional()
    .describe("The columns of one of the table's unique keys, as a list or separated by commas."),
  batchSize: z
    .int()
    .positive()
    .optional()
    .describe(
      'The most rows in a transaction. Unset, batches hold 1,000 rows, and several commit together when there is a backlog.',
    ),
  onRowError: z
    .enum(['STOP', 'REJECT_ROW'])
    .default('STOP')
    .describe(
      'For a row that the table cannot take. `STOP` rolls its batch back and fails. `REJECT_ROW` makes it a dead letter and writes the rest.',
    ),
  delivery: z
    .enum(['EXACTLY_ONCE', 'AT_LEAST_ONCE'])
    .default('EXACTLY_ONCE')
    .describe(
      '`AT_LEAST_ONCE` lets a streaming INSERT run without a checkpoint table in the target, and repeat rows after a crash.',
    ),
  timeZone: z
    .string()
    .refine(isTimeZone, 'must name an IANA time zone, such as Europe/Paris')
    .optional()
    .describe(
      'The zone of the zone-less side, between a time with a zone and one without. UTC unless given.',
    ),
  zeroDates: z
    .enum(['REJECT', 'NULL'])
    .default('REJECT')
    .describe(
      'For a MySQL zero date that the column cannot hold. `REJECT` makes it a bad row; `NULL` writes NULL.',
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
      `${tableSinkOptions.upsertKeyColumns.description} UPSERT takes the primary key unless given.`,
    ),
    createTable: z
      .boolean()
      .default(false)
      .describe(
        "Create a missing table from the source's column types, with the upsert key as its primary key.",
      ),
    addColumns: z.boolean().default(false).describe('Add a nullable column for each field that has none.'),
    ignoreUnknownFields: z
      .boolean()
      .default(false)
      .describe('Leave out fields that have no column, instead of treating their records as bad rows.'),
    keepIdentity: z
      .boolean()
      .default(false)
      .describe("Write the records' own values into identity columns, and move the sequences past them."),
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
