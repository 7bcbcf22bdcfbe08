import { type ProgramOptions, tableSinkOptions } from '@rowline/jdbcsink';
import { isPostgresUrl } from '@rowline/sql';
import { z } from 'zod';

const { driverClassName: _, ...shared } = tableSinkOptions;

export const timescaleDbSinkOptions = z
  .strictObject({
    ...shared,
    jdbcUrl: z
      .string()
      .refine(
        isPostgresUrl,
        'must start with jdbc:postgresql: or postgres://, as in jdbc:postgresql://host:5432/metrics',
      )
      .describe('JDBC URL of the database. `postgres://` URLs work too.'),
    tableName: shared.tableName.describe('The target table, which must exist already.'),
    upsertKeyColumns: shared.upsertKeyColumns.describe(
      `${shared.upsertKeyColumns.description} Required for UPSERT. On a hypertable, every unique key includes the time column.`,
    ),
    timeColumn: z
      .string()
      .min(1)
      .describe(
        'The field and column that hold the time. A record without a valid one becomes a dead letter.',
      ),
    timeUnit: z
      .enum(['SECONDS', 'MILLISECONDS', 'MICROSECONDS', 'NANOSECONDS'])
      .optional()
      .describe(
        'The unit of a time given as a number since 1970. Unless given it is `MILLISECONDS`, and a number that looks like seconds is refused. For an integer time column, it is the unit that the column counts in.',
      ),
    createHypertable: z
      .boolean()
      .default(true)
      .describe(
        'Make the table a hypertable at start, if it is not one. With `false`, no DDL right is needed.',
      ),
    migrateData: z
      .boolean()
      .default(false)
      .describe(
        'Let `createHypertable` move the rows of a plain table into chunks, which locks it meanwhile.',
      ),
  })
  .refine(({ writeMode, upsertKeyColumns }) => writeMode !== 'UPSERT' || upsertKeyColumns, {
    path: ['upsertKeyColumns'],
    message: 'is required when writeMode is UPSERT',
  });

export type TimescaleSettings = z.output<typeof timescaleDbSinkOptions>;
export type TimescaleDbSinkOptions = ProgramOptions<z.input<typeof timescaleDbSinkOptions>>;
