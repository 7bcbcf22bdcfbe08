import type { Logger } from '@rowline/core';
import { LONGEST_WAIT_MS } from '@rowline/core/internal';
import { columnList, connectionOptions } from '@rowline/sql';
import { z } from 'zod';
import type { CompiledQuery, KyselyQuery } from './parameters/built-query';

export const DURATION: RegExp = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;

const NEED_A_QUERY = ['query', 'parameters', 'keyColumns', 'partitionColumn'] as const;

const patterns = z.union([z.string(), z.array(z.string())]);

export const jdbcSourceOptions = z
  .strictObject({
    ...connectionOptions,
    query: z
      .string()
      .min(1)
      .optional()
      .describe('The SQL to run. A streaming query compares a column with `:watermark`.'),
    tables: patterns
      .optional()
      .describe(
        'Whole tables to read in place of a `query`, by names and patterns such as `orders,sales.*`.',
      ),
    exclude: patterns.optional().describe('Names and patterns of tables to leave out.'),
    parameters: z
      .record(z.string(), z.unknown())
      .optional()
      .describe(
        'Values for `:name` in the query. Each stays data, whatever it holds. A list fills `IN (:name)`.',
      ),
    watermarkColumn: z
      .string()
      .min(1)
      .optional()
      .describe('The column of the result that tracks progress. Setting it makes the source stream.'),
    pollIntervalMs: z.int().min(0).max(LONGEST_WAIT_MS).default(60_000).describe('The pause between polls.'),
    fetchSize: z
      .int()
      .positive()
      .default(1000)
      .describe('Rows to fetch at a time, where the database is asked for them. It never caps the result.'),
    lookback: z
      .union([z.number().min(0), z.string().regex(DURATION, 'Expected a number, or a duration such as 5m')])
      .optional()
      .describe(
        'How late a row may arrive and still be delivered exactly once: a duration such as `30s` or `1d`, or a number in the unit of the watermark (milliseconds for a time). Ten minutes unless given. `0` turns looking back off.',
      ),
    maxWaitMs: z
      .int()
      .min(0)
      .optional()
      .describe(
        'How long past the lookback an open transaction may keep the checkpoint growing, before its rows are risked. No limit unless given.',
      ),
    keyColumns: columnList
      .optional()
      .describe(
        'The columns that identify a row, where the result holds no unique key that the database can name.',
      ),
    nullWatermarks: z
      .enum(['READ', 'SKIP'])
      .default('READ')
      .describe('Whether each poll also looks for new rows whose watermark is NULL.'),
    onRewind: z
      .enum(['STOP', 'WARN'])
      .default('STOP')
      .describe(
        'What to do when the source has rows below the position that cannot be delivered, because it started again or they came too late.',
      ),
    partitionColumn: z
      .string()
      .min(1)
      .optional()
      .describe('The column of the result that `partitions` and `--shard` split the rows on.'),
    partitions: z
      .int()
      .min(1)
      .max(64)
      .default(1)
      .describe('How many connections read, and write, side by side.'),
  })
  .superRefine((options, context) => {
    const refuse = (option: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [option], message });
    const { query } = options;
    const readsTables = options.tables !== undefined || options.exclude !== undefined;
    if (query === undefined && !readsTables) refuse('query', 'is required, or else tables');
    for (const option of readsTables ? NEED_A_QUERY : []) {
      if (options[option] !== undefined) refuse(option, 'cannot go with tables or exclude');
    }
    if (options.watermarkColumn !== undefined && query?.includes(':watermark') === false) {
      refuse(
        'query',
        'needs the placeholder :watermark when watermarkColumn is set, as in WHERE id > :watermark',
      );
    }
    if (options.partitions > 1 && options.partitionColumn === undefined)
      refuse('partitions', 'needs a partitionColumn');
    for (const option of ['lookback', 'maxWaitMs', 'keyColumns'] as const) {
      if (options[option] !== undefined && options.watermarkColumn === undefined)
        refuse(option, 'needs a watermarkColumn');
    }
  });

/** What a program can give a source besides the options of a DAG file. */
interface SourceHooks {
  /** Ends an iteration over the source. A streaming one then ends quietly, and a batch one throws. */
  readonly signal?: AbortSignal;
  /** For iteration. A runner brings its own. */
  readonly logger?: Logger;
  /** Where a dialect module is looked for. The working directory unless given. */
  readonly baseDir?: string;
}

export interface JdbcSourceOptions extends Omit<z.input<typeof jdbcSourceOptions>, 'query'>, SourceHooks {
  /** SQL, or a query of Kysely's, whose bound values stay data. */
  query?: string | KyselyQuery | CompiledQuery;
}

export type TablesSettings = Omit<z.output<typeof jdbcSourceOptions>, 'query'> & SourceHooks;
export type SourceSettings = TablesSettings & { readonly query: string };
