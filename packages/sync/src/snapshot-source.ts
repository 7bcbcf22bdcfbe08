import {
  type Batch,
  type NodeContext,
  type ReadRequest,
  type RowChange,
  RowlineError,
  type RowSet,
  rowSet,
  type Source,
} from '@rowline/core';
import { displayName, type ListedTable, listTables, selectTables } from '@rowline/sql';
import { openSnapshot, readSchema } from '@rowline/sql/design';
import { type SyncOptions, settingsOf } from './options';
import { Side } from './side';

export type SnapshotOptions = Pick<SyncOptions, 'from' | 'tables' | 'exclude'>;

/**
 * A source of the rows of many tables, all as they were at one moment. Each change names its table.
 *
 * @example
 * ```ts
 * import { fileSink } from '@rowline/files';
 * import { pipe } from '@rowline/runner';
 * import { snapshotSource } from '@rowline/sync';
 *
 * await pipe(snapshotSource({ from: 'postgres://localhost/shop' }), fileSink({ path: 'shop/{table}.parquet' }));
 * ```
 */
export function snapshotSource(options: SnapshotOptions): Source {
  // Nothing is written to a target, but the options are checked as those of any sync.
  const settings = settingsOf({ ...options, to: options.from });

  async function* read(context: NodeContext, { batchRows }: ReadRequest): AsyncGenerator<Batch> {
    const side = await Side.open(settings.from, context, 1);
    try {
      const list = await side.use((session) => listTables(session));
      const tables = selectTables(list.tables, settings);
      if (tables.length === 0) {
        throw new RowlineError(
          'config',
          'NO_TABLES',
          `there is no table to copy in ${side.database.endpoint.address}`,
        );
      }
      const insert = ({ schema, name }: ListedTable, rows: RowSet): RowChange => ({
        op: 'insert',
        table: schema === list.defaultSchema ? { name } : { schema, name },
        rows,
      });
      // A sink learns of every table first, and so refuses one before any is read.
      yield { changes: tables.map((table) => insert(table, rowSet([], []))) };
      const { tables: definitions } = await side.use((session) => readSchema(session, tables));
      const columnsOf = new Map(definitions.map((table) => [displayName(table), table.columns]));
      const snapshot = await openSnapshot(side.database, context, { tables, readers: 1 });
      try {
        for (const caveat of snapshot.caveats) context.log.warn({}, caveat);
        for (const table of tables) {
          const columns = columnsOf.get(displayName(table)) ?? [];
          // `*` would leave out invisible columns.
          const names = columns.map(({ name }) => side.database.dialect.syntax.quote(name)).join(', ') || '*';
          let isEmpty = true;
          for await (const rows of snapshot.read(`SELECT ${names} FROM ${table.from}`, batchRows)) {
            isEmpty = false;
            yield { changes: [insert(table, rows)] };
          }
          if (isEmpty) yield { changes: [insert(table, rowSet(columns, []))] };
        }
        const [spoiled] = await snapshot.spoiled();
        if (spoiled === undefined) return;
        const message = `the source's table ${spoiled} was truncated or rewritten while it was read; run again`;
        throw new RowlineError('fatal', 'SNAPSHOT_SPOILED', message);
      } finally {
        await snapshot.close();
      }
    } finally {
      await side.close();
    }
  }

  return {
    role: 'source',
    resumable: false,
    bounded: true,
    emits: ['insert'],
    namesTables: true,
    // A second read would be of another moment.
    repeatable: false,
    plan: async () => ({ identity: {}, parts: [{ id: '', read }] }),
  };
}
