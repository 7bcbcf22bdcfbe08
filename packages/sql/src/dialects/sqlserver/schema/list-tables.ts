import type { TableList } from '../../../dialect';
import { listedTables } from '../../../tables/listed-table';
import type { SqlServerConnection } from '../connection/connection';
import { syntax } from '../syntax';

// Bytes are a guess from the number of columns, as the views that know them need a right beyond SELECT.
const TABLES = `SELECT CAST(SCHEMA_NAME(t.schema_id) AS nvarchar(128)), CAST(t.name AS nvarchar(128)), s.total, s.total * s.width
FROM sys.tables AS t CROSS APPLY (SELECT
  (SELECT SUM(p.rows) FROM sys.partitions AS p WHERE p.object_id = t.object_id AND p.index_id < 2) AS total,
  (SELECT COUNT(*) * 16 FROM sys.columns AS c WHERE c.object_id = t.object_id) AS width) AS s
WHERE t.is_ms_shipped = 0 AND t.name <> 'sysdiagrams'`;

export async function listTables(connection: SqlServerConnection): Promise<TableList> {
  const { rows } = await connection.query('SELECT CAST(SCHEMA_NAME() AS nvarchar(128))');
  return {
    defaultSchema: rows[0]?.[0] ?? 'dbo',
    hasSchemas: true,
    longestName: connection.isBabelfish ? { length: 63, unit: 'bytes' } : { length: 128, unit: 'characters' },
    tables: listedTables(syntax, await connection.query(TABLES)),
  };
}
