import type { Snapshot, SnapshotRequest } from '../../../../dialect';
import type { PostgresConnection } from '../../connection/connection';
import { reader } from '../../read/read';
import { relationsOf } from './catalogue-query';

/**
 * It locks no table, so as not to hold up the application's DDL for the length of a copy. TRUNCATE and a rewrite
 * hide rows from older snapshots, though, so it looks afterwards for tables whose files have changed.
 */
export async function snapshot(
  connection: PostgresConnection,
  { tables }: SnapshotRequest<PostgresConnection>,
): Promise<Snapshot<PostgresConnection>> {
  return {
    id: await reader.shareSnapshot?.(connection),
    caveats: [],
    async spoiled() {
      const { rows } = await connection.query(
        `SET LOCAL jit = off; WITH r AS (${relationsOf(tables)})
         SELECT DISTINCT p.root::regclass::text
         FROM (SELECT oid, root FROM r UNION SELECT inhrelid, root FROM r JOIN pg_inherits ON inhparent = oid) p
         JOIN pg_class c ON c.oid = p.oid
         WHERE c.relkind = 'r' AND c.relfilenode IS DISTINCT FROM pg_relation_filenode(c.oid)`,
      );
      return rows.map(([name]) => name as string);
    },
  };
}
