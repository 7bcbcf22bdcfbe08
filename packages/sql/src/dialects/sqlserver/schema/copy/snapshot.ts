import type { Snapshot, SnapshotRequest } from '../../../../dialect';
import { qualifiedName } from '../../../../table';
import type { SqlServerConnection } from '../../connection/connection';
import { allowSnapshotsSql, isolate, versioningOf } from '../../read/isolation';
import { syntax } from '../../syntax';

/** A snapshot belongs to one transaction, and only a database that allows snapshot isolation has any. */
export async function snapshot(
  connection: SqlServerConnection,
  request: SnapshotRequest<SqlServerConnection>,
): Promise<Snapshot<SqlServerConnection>> {
  if (!(await versioningOf(connection)).transactions) return momentsApart(connection, request);
  await connection.query('SET TRANSACTION ISOLATION LEVEL SNAPSHOT');
  await connection.query('BEGIN TRANSACTION');
  // The moment is that of the first read of a table, not that of BEGIN.
  const [first] = request.tables;
  if (first) await connection.query(`SELECT TOP (1) 1 FROM ${qualifiedName(syntax, first)}`);
  return {
    members: [connection],
    caveats: ['SQL Server cannot share one moment between connections, so the tables are read one by one'],
  };
}

/** Each table is whole in itself, though they need not agree with each other. */
async function momentsApart(
  first: SqlServerConnection,
  { readers, connect }: SnapshotRequest<SqlServerConnection>,
): Promise<Snapshot<SqlServerConnection>> {
  const members = [first];
  while (members.length < readers) members.push(await connect());
  const [cost] = await Promise.all(members.map(isolate));
  const apart = `the tables are not read at one moment, so stop the source's writers, or run ${allowSnapshotsSql(first)}`;
  return { members, caveats: cost ? [apart, cost] : [apart] };
}
