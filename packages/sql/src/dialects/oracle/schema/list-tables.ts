import type { TableList } from '../../../dialect';
import { listedTables } from '../../../tables/listed-table';
import type { OracleConnection } from '../connection/connect';
import { foldName, syntax } from '../syntax';

// Left out: the recycle bin, the storage of indexes, nested tables and materialized views, and external files.
const TABLES = `SELECT t.owner, t.table_name, t.num_rows, t.num_rows * t.avg_row_len FROM all_tables t
WHERE t.owner = :p0 AND t.dropped = 'NO' AND t.nested = 'NO' AND t.secondary = 'N' AND t.temporary = 'N'
  AND (t.iot_type IS NULL OR t.iot_type = 'IOT')
  AND NOT EXISTS (SELECT 1 FROM all_mviews v WHERE v.owner = t.owner AND v.container_name = t.table_name)
  AND NOT EXISTS (SELECT 1 FROM all_mview_logs l WHERE l.log_owner = t.owner AND l.log_table = t.table_name)
  AND NOT EXISTS (SELECT 1 FROM all_external_tables x WHERE x.owner = t.owner AND x.table_name = t.table_name)`;

const FIRST_WITH_LONG_NAMES = 1_202_000_000;

export async function listTables(connection: OracleConnection, schema?: string): Promise<TableList> {
  const defaultSchema = schema === undefined ? connection.schema : foldName(schema);
  const length = connection.client.oracleServerVersion < FIRST_WITH_LONG_NAMES ? 30 : 128;
  return {
    defaultSchema,
    hasSchemas: false,
    longestName: { length, unit: 'bytes' },
    tables: listedTables(syntax, await connection.query(TABLES, [defaultSchema])),
  };
}
