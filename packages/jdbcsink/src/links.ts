import type { NodeContext, TableLinks } from '@rowline/core';
import { displayName, openDatabase, placeOf } from '@rowline/sql';
import { type SinkSettings, tableSettings } from './settings';
import { tableNameOf } from './table/target';

/** Names the sink's table, and the tables that refer to it. */
export async function linksOf(settings: SinkSettings, context: NodeContext): Promise<TableLinks> {
  const pool = (await openDatabase(settings)).pool(context, 'write');
  try {
    return await pool.use(context, async (session) => {
      const place = await placeOf(session);
      const table =
        settings.tableName && (await session.table(tableNameOf(tableSettings(settings, undefined))));
      if (!table) return { ...place, children: [] };
      const { catalogue } = session.dialect;
      const references =
        (await session.run(async (connection) => catalogue.references?.(connection, table))) ?? [];
      return {
        ...place,
        table: displayName(table),
        children: references.map(({ child }) => displayName(child)),
      };
    });
  } finally {
    await pool.leave();
  }
}
