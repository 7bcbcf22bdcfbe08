import { messageOf } from '@rowline/core';
import type { Snapshot, SnapshotRequest } from '../../../../dialect';
import { displayName } from '../../../../table';
import type { MysqlConnection } from '../../connection/connection';
import { errorNumber } from '../../errors';
import { SNAPSHOT_SAVEPOINT } from '../../read/read';

const LONGEST_WAIT_SECONDS = 1;

const WITHOUT_SNAPSHOTS = `SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES t
  JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE WHERE TABLE_SCHEMA = ? AND e.TRANSACTIONS <> 'YES'`;
const LONG_QUERIES = `SELECT 1 FROM information_schema.PROCESSLIST
  WHERE COMMAND IN ('Query', 'Execute') AND TIME > ${LONGEST_WAIT_SECONDS} AND USER <> 'system user'`;

/**
 * A snapshot cannot be handed to another connection. Several see the same moment only if no transaction commits
 * while they begin, so commits are held back for those few round trips. Where that cannot be done, one reads alone.
 */
export async function snapshot(
  connection: MysqlConnection,
  { tables, readers, connect }: SnapshotRequest<MysqlConnection>,
): Promise<Snapshot<MysqlConnection>> {
  const caveats = await engineCaveats(connection, tables);
  const others = await Promise.all(Array.from({ length: readers }, connect));
  const onServer = others.filter(({ serverId }) => serverId === connection.serverId);
  const obstacle = onServer.length > 1 ? await holdCommits(connection) : undefined;
  const members = onServer.length > 1 && !obstacle ? onServer : others.slice(0, 1);
  await Promise.all(members.map(beginSnapshot));
  // The lock ends with its session. Had that ended sooner, this would throw.
  await connection.run('DO 0');
  await connection.close();
  if (obstacle)
    caveats.push(`the tables are read one after another, to keep them of one moment: ${obstacle}`);
  return { id: 'open', members, caveats };
}

export async function beginSnapshot(member: MysqlConnection): Promise<void> {
  await member.isolate('REPEATABLE READ');
  await member.run('START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY');
  await member.run(`SAVEPOINT ${SNAPSHOT_SAVEPOINT}`);
}

/** Says what kept it from doing so, if anything. LOCK TABLES will not do: it can deadlock with the application. */
export async function holdCommits(connection: MysqlConnection): Promise<string | undefined> {
  const { isMariadb, isProxied } = connection.server;
  if (isProxied) return 'a proxy may send each connection to another server';
  // While FLUSH waits for a query, all others on that query's tables wait too, even after it gives up.
  if (!isMariadb && (await connection.query(LONG_QUERIES)).rows.length > 0)
    return 'the server is running a long query';
  const statements = isMariadb
    ? ['BACKUP STAGE START', 'BACKUP STAGE BLOCK_COMMIT']
    : ['FLUSH TABLES WITH READ LOCK'];
  try {
    await connection.run(`SET lock_wait_timeout = ${LONGEST_WAIT_SECONDS}`);
    for (const statement of statements) await connection.run(statement);
    return undefined;
  } catch (error) {
    if (errorNumber(error) === undefined) throw error;
    return `to read them side by side takes the RELOAD right and a short lock (${messageOf(error)})`;
  }
}

async function engineCaveats(
  connection: MysqlConnection,
  tables: SnapshotRequest<unknown>['tables'],
): Promise<string[]> {
  const wanted = new Set(tables.map(displayName));
  const names: string[] = [];
  for (const schema of new Set(tables.map((table) => table.schema))) {
    const { rows } = await connection.query(WITHOUT_SNAPSHOTS, [schema]);
    names.push(
      ...rows
        .map(([, name]) => displayName({ schema, name: name as string }))
        .filter((name) => wanted.has(name)),
    );
  }
  if (names.length === 0) return [];
  return [`these tables have no transactions, so each is read as it then stands: ${names.join(', ')}`];
}
