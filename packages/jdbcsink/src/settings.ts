import {
  type ColumnType,
  type Converter,
  type NodeContext,
  type Problem,
  RowlineError,
  type TableRef,
} from '@rowline/core';
import type { Session, Table } from '@rowline/sql';
import type { z } from 'zod';
import type { jdbcSinkOptions, SinkHooks, tableSinkOptions } from './options';

/** How a sink for one kind of table, such as a hypertable, differs from `jdbcsink`. */
export interface TableExtension {
  /** A column that every record must fill. One that cannot is always a dead letter, whatever `onRowError` is. */
  readonly requiredColumn: string;
  /** Converts that column's cells. `standard` is the usual conversion from a type. */
  converter(
    from: ColumnType,
    to: ColumnType,
    standard: (from: ColumnType) => Converter | undefined,
  ): Converter | undefined;
  /** Runs before the first write, and may change the table. */
  prepare(session: Session, table: Table, context: NodeContext): Promise<void>;
  check(session: Session, table: Table): Promise<readonly Problem[]>;
}

export type SinkSettings = Omit<z.output<z.ZodObject<typeof tableSinkOptions>>, 'tableName'> &
  Partial<z.output<typeof jdbcSinkOptions>> &
  SinkHooks & {
    readonly connection?: object;
    readonly extension?: TableExtension;
    /** With `keepIdentity`: the caller moves the sequences, once all the rows are in. */
    readonly leavesSequences?: boolean;
    /** For checkpoints that the roles of other jobs must not be able to write. */
    readonly checkpointTable?: string;
  };

/** A sink's settings for one of its tables. */
export type TableSettings = SinkSettings & Pick<TableRef, 'replica'> & { readonly tableName: string };

/** The settings for the table that a change goes to. The sink's own names come before those of the change. */
export function tableSettings(settings: SinkSettings, ref: TableRef | undefined): TableSettings {
  const { tableName, schemaName } = settings;
  const own = ref?.replica ? { ...settings, replica: ref.replica, keepIdentity: true } : settings;
  if (tableName !== undefined) return { ...own, tableName };
  if (ref) return { ...own, tableName: ref.name, schemaName: schemaName ?? ref.schema };
  const message = 'tableName is required, because these rows name no table of their own';
  throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'tableName' });
}

/** Whether the sink may make columns, and widen those whose types it has inferred. */
export function makesColumns({ createTable, addColumns }: SinkSettings): boolean {
  return Boolean(createTable || addColumns);
}
