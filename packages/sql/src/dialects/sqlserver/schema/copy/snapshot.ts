import type { Snapshot, SnapshotRequest } from '../../../../dialect';
import { qualifiedName } from '../../../../table';
import type { SqlServerConnection } from '../../connection/connection';
import { quote, syntax } from '../../syntax';

const ALLOWS_SNAPSHOTS = 'SELECT snapshot_isolation_state FROM sys.databases WHERE name = DB_NAME()';

/** A snapshot belongs to one transaction, and only a database that allows snapshot isolation has any. */
export async function snapshot(
  connection: SqlServerConnection,
  { tables }: SnapshotRequest<SqlServerConnection>,
): Promise<Snapshot<SqlServerConnection>> {
  const { rows } = await connection.query(ALLOWS_SNAPSHOTS);
  if (rows[0]?.[0] !== '1' && !connection.isBabelfish) {
    const remedy = `ALTER DATABASE ${quote(connection.database)} SET ALLOW_SNAPSHOT_ISOLATION ON`;
    return {
      caveats: [`the tables are not read at one moment, so stop the source's writers, or run ${remedy}`],
    };
  }
  await connection.query('SET TRANSACTION ISOLATION LEVEL SNAPSHOT');
  await connection.query('BEGIN TRANSACTION');
  // The moment is that of the first read of a table, not that of BEGIN.
  const [first] = tables;
  if (first) await connection.query(`SELECT TOP (1) 1 FROM ${qualifiedName(syntax, first)}`);
  return {
    members: [connection],
    caveats: ['SQL Server cannot share one moment between connections, so the tables are read one by one'],
  };
}
