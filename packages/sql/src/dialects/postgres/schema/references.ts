import type { Reference } from '../../../dialect';
import { qualifiedName, type Table } from '../../../table';
import { referencesIn } from '../../../tables/references';
import type { PostgresConnection } from '../connection/connection';
import { syntax } from '../syntax';

const REFERENCES = `SELECT n.nspname, r.relname, k.conname, a.attname, p.attname, (k.confdeltype IN ('c', 'n', 'd'))::int
  FROM pg_constraint k JOIN pg_class r ON r.oid = k.conrelid JOIN pg_namespace n ON n.oid = r.relnamespace
  CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS u(child, parent, position)
  JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = u.child
  JOIN pg_attribute p ON p.attrelid = k.confrelid AND p.attnum = u.parent
  WHERE k.contype = 'f' AND (k.confrelid = $1::regclass OR k.confrelid IN (SELECT relid FROM pg_partition_tree($1::regclass)))
    AND NOT EXISTS (SELECT FROM pg_constraint o WHERE o.oid = k.conparentid
      AND o.confrelid IN (SELECT relid FROM pg_partition_tree($1::regclass) UNION SELECT $1::regclass))
  ORDER BY k.oid, u.position`;

export async function references(connection: PostgresConnection, table: Table): Promise<Reference[]> {
  return referencesIn(await connection.query(REFERENCES, [qualifiedName(syntax, table)]));
}
