import type { Logger, TableRef } from '@rowline/core';
import { connectionOptions, type SourceTable } from '@rowline/sql';
import { z } from 'zod';

const patterns = z.union([z.string().min(1), z.array(z.string().min(1))]);

export const cdcSourceOptions = z.strictObject({
  ...connectionOptions,
  tables: patterns
    .optional()
    .describe(
      "Names and patterns, such as `orders,sales.*`. Every table of the URL's database unless given. A new table that matches is followed too.",
    ),
  exclude: patterns.optional().describe('Names and patterns of tables to leave out.'),
  reload: patterns
    .optional()
    .describe(
      'Tables to copy again as the job starts, in place of the rows that the target has. `*` also starts the log afresh. Give it for one run only.',
    ),
  ignoreCascades: z
    .boolean()
    .default(false)
    .describe(
      'MySQL and MariaDB do not log the rows that a foreign key deletes or updates. Set this to follow such tables without those changes, where they cannot be worked out.',
    ),
});

/** Where a table of the source goes. */
export interface Placement {
  readonly table: TableRef;
  /** The target's name for each column, by the source's. One that is not here keeps its name. */
  readonly columns?: ReadonlyMap<string, string>;
  /** Its first load replaces any rows that are there. Otherwise a table with rows is refused. */
  readonly replacesRows?: boolean;
}

/** For a program that makes the target's tables itself. Each step is called with nothing left uncommitted. */
export interface TargetSteps {
  /**
   * Makes tables and columns as the job starts and whenever they change, and gives a placement for each table.
   * `fresh` has those that the job has never loaded.
   */
  prepare(tables: readonly SourceTable[], fresh: readonly SourceTable[]): Promise<readonly Placement[]>;
  /** Every table has its rows, and changes are about to follow, so it needs its keys. */
  loaded(): Promise<void>;
  /** The tables now all show the same moment of the source, so their foreign keys hold. */
  consistent(): Promise<void>;
}

/** What a program can give besides the options of a DAG file. */
interface CodeOptions {
  /** Ends an iteration. A runner brings its own. */
  readonly signal?: AbortSignal;
  readonly logger?: Logger;
  /** Where a dialect module is looked for. The working directory unless given. */
  readonly baseDir?: string;
  readonly target?: TargetSteps;
}

export type CdcSourceOptions = z.input<typeof cdcSourceOptions> & CodeOptions;

export type Settings = z.output<typeof cdcSourceOptions> &
  Pick<CodeOptions, 'baseDir' | 'target'> & {
    /** Nothing will resume this read, so the source keeps no log for it once it has ended. */
    readonly isTemporary?: boolean;
  };
