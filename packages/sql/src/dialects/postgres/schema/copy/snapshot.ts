import type { QualifiedName, Snapshot, SnapshotRequest } from '../../../../dialect';
import type { PostgresConnection } from '../../connection/connection';
import { reader } from '../../read/read';
import { quoteText } from '../../syntax';

// A scan of the catalogue shows the snapshot's tables, and its functions show those of the present.
const spoiledAmong = (
  tables: readonly QualifiedName[],
): string => `WITH RECURSIVE pieces(name, root, oid) AS (
    SELECT format('%I.%I', t.schema, t.name), c.oid, c.oid
    FROM json_to_recordset(${quoteText(JSON.stringify(tables.map(({ schema, name }) => ({ schema, name }))))}) AS t(schema name, name name)
    JOIN pg_namespace n ON n.nspname = t.schema JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = t.name
    UNION ALL SELECT name, root, inhrelid FROM pieces JOIN pg_inherits ON inhparent = oid)
  SELECT DISTINCT name FROM pieces JOIN pg_class c USING (oid)
  WHERE to_regclass(name) IS DISTINCT FROM root
    OR (c.relkind = 'r' AND c.relfilenode IS DISTINCT FROM pg_relation_filenode(oid))
    OR (c.relispartition AND pg_partition_root(oid) IS DISTINCT FROM root)`;

/**
 * It locks no table, so as not to hold up the application's DDL for the length of a copy. TRUNCATE, a rewrite, a
 * swap of names and DETACH PARTITION hide rows from older snapshots, though, so it can look for those afterwards.
 */
export async function snapshot(
  connection: PostgresConnection,
  { tables }: SnapshotRequest<PostgresConnection>,
): Promise<Snapshot<PostgresConnection>> {
  return {
    id: await reader.shareSnapshot?.(connection),
    caveats: [],
    async spoiled(among = tables) {
      const { rows } = await connection.query(`SET LOCAL jit = off; ${spoiledAmong(among)}`);
      return rows.map(([name]) => name as string);
    },
  };
}
