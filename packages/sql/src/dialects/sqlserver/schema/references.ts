import type { Reference } from '../../../dialect';
import { qualifiedName, type Table } from '../../../table';
import { referencesIn } from '../../../tables/references';
import type { SqlServerConnection } from '../connection/connection';
import { syntax } from '../syntax';

const REFERENCES = `SELECT OBJECT_SCHEMA_NAME(k.parent_object_id), OBJECT_NAME(k.parent_object_id), k.name,
  COL_NAME(c.parent_object_id, c.parent_column_id), COL_NAME(c.referenced_object_id, c.referenced_column_id),
  CASE WHEN k.delete_referential_action = 0 THEN 0 ELSE 1 END
FROM sys.foreign_keys AS k JOIN sys.foreign_key_columns AS c ON c.constraint_object_id = k.object_id
WHERE k.referenced_object_id = OBJECT_ID(@p0) AND k.is_disabled = 0
ORDER BY c.constraint_column_id`;

export async function references(connection: SqlServerConnection, table: Table): Promise<Reference[]> {
  return referencesIn(await connection.query(REFERENCES, [qualifiedName(syntax, table)]));
}
