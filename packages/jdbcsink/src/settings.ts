import type { ColumnType, Converter, NodeContext, Problem } from '@rowline/core';
import type { Session, Table } from '@rowline/sql';
import type { z } from 'zod';
import type { jdbcSinkOptions, SinkHooks, tableSinkOptions } from './options';

/** How a sink for one kind of table, such as a hypertable, differs from `jdbcsink`. */
export interface TableExtension {
  /** A column that every record must fill. One that cannot is always a dead letter, whatever `onRowError` is. */
  readonly requiredColumn: string;
  /** Converts that column's cells. `standard` is the usual conversion from a type. */
  converter(from: ColumnType, standard: (from: ColumnType) => Converter | undefined): Converter | undefined;
  /** Runs before the first write, and may change the table. */
  prepare(session: Session, table: Table, context: NodeContext): Promise<void>;
  check(session: Session, table: Table): Promise<readonly Problem[]>;
}

export type SinkSettings = z.output<z.ZodObject<typeof tableSinkOptions>> &
  Partial<z.output<typeof jdbcSinkOptions>> &
  SinkHooks & { readonly extension?: TableExtension };
