import type { MysqlConnection } from '../connection/connection';
import { quote } from '../syntax';

const FIRST_MYSQL_WITH_NEW_WORDS = 80_200;

/** What each setting must be. A server that lacks one has no need of it. */
const SETTINGS = new Map([
  ['binlog_format', 'ROW'],
  ['binlog_row_image', 'FULL'],
  ['binlog_row_metadata', 'FULL'],
  ['binlog_row_value_options', ''],
  ['binlog_transaction_compression', 'OFF'],
]);

export async function currentUser(connection: MysqlConnection): Promise<string> {
  const user = (await connection.query('SELECT CURRENT_USER()')).rows[0]?.[0] ?? '';
  const at = user.lastIndexOf('@');
  return `${quote(user.slice(0, at))}@${quote(user.slice(at + 1))}`;
}

/** The file and position at which the log ends, and then the databases that it is for and not for. */
export async function logStatus(connection: MysqlConnection): Promise<readonly (string | null)[]> {
  const { isMariadb, version } = connection.server;
  const isNew = !isMariadb && version >= FIRST_MYSQL_WITH_NEW_WORDS;
  return (await connection.query(`SHOW ${isNew ? 'BINARY LOG' : 'MASTER'} STATUS`)).rows[0] ?? [];
}

export async function missingRequirements(connection: MysqlConnection): Promise<string[]> {
  const { isMariadb, database = '' } = connection.server;
  const show = async (
    what: string,
    names: readonly string[],
  ): Promise<Map<unknown, string | null | undefined>> => {
    const { rows } = await connection.query(
      `SHOW GLOBAL ${what} WHERE Variable_name IN ('${names.join("', '")}')`,
    );
    return new Map(rows.map(([name, value]) => [name, value]));
  };
  const now = await show('VARIABLES', ['log_bin', 'log_slave_updates', ...SETTINGS.keys()]);
  const problems: string[] = [];
  const restartWith = (setting: string): string =>
    `add ${setting} to the server's configuration, and restart it`;
  if (now.get('log_bin') !== 'ON') problems.push(`the binary log is off; ${restartWith('log_bin')}`);
  for (const [name, wanted] of SETTINGS) {
    if ((now.get(name) ?? wanted) === wanted) continue;
    const remedy = isMariadb
      ? `SET GLOBAL ${name} = '${wanted}', and add it to the server's configuration`
      : `SET PERSIST ${name} = '${wanted}'`;
    problems.push(`${name} is ${now.get(name)}; run ${remedy}`);
  }
  // MySQL has it on unless told otherwise, and does not say to every role whether it is a replica.
  const isReplica = (await show('STATUS', ['Slave_running'])).get('Slave_running') !== 'OFF';
  if (isReplica && now.get('log_slave_updates') === 'OFF') {
    problems.push(
      `the server does not log the changes that it replicates; ${restartWith('log_slave_updates')}`,
    );
  }
  const rights = await missingRights(connection);
  if (rights.length > 0) {
    return [
      ...problems,
      `the role may not read the log; run GRANT ${rights.join(', ')} ON *.* TO ${await currentUser(connection)}`,
    ];
  }
  const [, , only, never] = await logStatus(connection);
  if ((only && !only.split(',').includes(database)) || never?.split(',').includes(database)) {
    problems.push(
      `binlog_do_db or binlog_ignore_db keeps ${database} out of the log; change that, and restart the server`,
    );
  }
  return problems;
}

async function missingRights(connection: MysqlConnection): Promise<string[]> {
  const grants = (await connection.query('SHOW GRANTS')).rows.map(
    ([grant]) => /^GRANT (.*) ON \*\.\* TO /.exec(grant ?? '')?.[1],
  );
  const has = (right: RegExp): boolean =>
    grants.some((list) => list === 'ALL PRIVILEGES' || right.test(list ?? ''));
  const needed = new Map([
    ['REPLICATION SLAVE', /REPLICATION (?:SLAVE|REPLICA)(?! ADMIN)/],
    ['REPLICATION CLIENT', /REPLICATION CLIENT|BINLOG MONITOR/],
  ]);
  // MySQL gives the position of a snapshot only while commits are held back.
  if (!connection.server.isMariadb) needed.set('RELOAD', /RELOAD|FLUSH_TABLES/);
  return [...needed].filter(([, right]) => !has(right)).map(([name]) => name);
}
