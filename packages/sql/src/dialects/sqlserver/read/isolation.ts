import type { SqlServerConnection } from '../connection/connection';
import { quote } from '../syntax';

const VERSIONING = `SELECT is_read_committed_snapshot_on, snapshot_isolation_state
FROM sys.databases WHERE name = DB_NAME()`;

/** What a database can show without locks: one moment for each statement, and one for a transaction. */
export async function versioningOf(
  connection: SqlServerConnection,
): Promise<{ readonly statements: boolean; readonly transactions: boolean }> {
  if (connection.isBabelfish) return { statements: true, transactions: true };
  const [statements, transactions] = (await connection.query(VERSIONING)).rows[0] ?? [];
  return { statements: statements === '1', transactions: transactions === '1' };
}

export function allowSnapshotsSql({ database }: SqlServerConnection): string {
  return `ALTER DATABASE ${quote(database)} SET ALLOW_SNAPSHOT_ISOLATION ON`;
}

/** Under READ COMMITTED with no row versions, a scan misses or repeats a row that an update moves past it. */
export async function isolate(connection: SqlServerConnection): Promise<string | undefined> {
  const { statements, transactions } = await versioningOf(connection);
  if (statements) return undefined;
  if (transactions) {
    await connection.query('SET TRANSACTION ISOLATION LEVEL SNAPSHOT');
    return undefined;
  }
  // In a deadlock it is the read that gives way, and not the application.
  await connection.query('SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; SET DEADLOCK_PRIORITY LOW');
  return `the database keeps no row versions, so writers to a table wait while it is read; to avoid that, run ${allowSnapshotsSql(connection)}`;
}
