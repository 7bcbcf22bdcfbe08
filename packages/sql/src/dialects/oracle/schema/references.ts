import type { Reference } from '../../../dialect';
import type { Table } from '../../../table';
import { referencesIn } from '../../../tables/references';
import type { OracleConnection } from '../connection/connect';

const REFERENCES = `SELECT k.owner, k.table_name, k.constraint_name, c.column_name, p.column_name,
  CASE WHEN k.delete_rule = 'NO ACTION' THEN 0 ELSE 1 END
FROM all_constraints k
JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
JOIN all_cons_columns p ON p.owner = k.r_owner AND p.constraint_name = k.r_constraint_name AND p.position = c.position
WHERE k.constraint_type = 'R' AND k.status = 'ENABLED' AND p.owner = :p0 AND p.table_name = :p1
ORDER BY c.position`;

export async function references(connection: OracleConnection, table: Table): Promise<Reference[]> {
  return referencesIn(await connection.query(REFERENCES, [table.schema ?? null, table.name]));
}
