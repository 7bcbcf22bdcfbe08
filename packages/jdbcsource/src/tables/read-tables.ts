import { type Batch, isRowlineError, type NodeContext, type ReadRequest } from '@rowline/core';
import { type Database, noteOrigins } from '@rowline/sql';
import { openSnapshot } from '@rowline/sql/design';
import { originReader } from '../column-origins';
import type { TablesSettings } from '../options';
import { refuseSpoiled } from '../shared-moment';
import { about, definitionOf, describeTables, type SourceTable, selectionOf } from './source-tables';

export async function sourceTables(
  database: Database,
  settings: TablesSettings,
  context: NodeContext,
): Promise<SourceTable[]> {
  const session = await database.connect(context);
  try {
    return await describeTables(session, await selectionOf(session, settings), settings);
  } finally {
    await session.close();
  }
}

/** Reads the tables once, as they are at one moment, each after those that it refers to. */
export async function* readTables(
  database: Database,
  tables: readonly SourceTable[],
  context: NodeContext,
  { batchRows }: ReadRequest,
): AsyncGenerator<Batch> {
  const snapshot = await openSnapshot(database, context, {
    tables: tables.map(({ table }) => table),
    readers: 1,
  });
  try {
    for (const caveat of snapshot.caveats) context.log.warn({}, caveat);
    const origins = new Map(
      tables.map((table) => [table, originReader(database, context.log, table.sql, false)]),
    );
    for (const [{ columns }, read] of origins) noteOrigins(columns, read);
    yield { changes: tables.map(definitionOf) };
    // The tables of a cycle go in one transaction, at whose end the target checks the keys that it defers.
    const awaited = new Set<string>();
    for (const [table, read] of origins) {
      for (const name of table.laterParents) awaited.add(name);
      const continues = awaited.size > 0;
      try {
        for await (const rows of snapshot.read(table.sql, batchRows)) {
          noteOrigins(rows.columns, read);
          yield { changes: [{ op: 'insert', table: table.ref, rows }], continues };
        }
      } catch (error) {
        throw isRowlineError(error) ? about(table, error) : error;
      }
      if (awaited.delete(table.name) && awaited.size === 0) yield { changes: [] };
    }
    refuseSpoiled(await snapshot.spoiled());
  } finally {
    await snapshot.close();
  }
}
