import { quoted } from '@rowline/core';
import type { Barrier, Fence, FenceRequest } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';
import { errorNumber } from '../errors';
import { unsettledBuckets } from './uncommitted';

const NEEDS_PRIVILEGE = 1227;
const MOST_SUSPECTS = 3;
const LEADING_COMMENTS = /^(?:\s|\/\*(?!M?!).*?\*\/|(?:--|#)[^\n]*)*/s;
const ONLY_READS_OR_MAINTAINS =
  /^(?:\(*(?:select|with)\b(?!.*\b(?:into|update|delete)\b)|(?:show|explain|analyze|optimize|check|checksum|alter|create|drop|backup|flush)\b)/is;

interface RunningStatement {
  readonly id: string;
  readonly who: string;
  readonly database: string | null;
  readonly text: string | null;
  readonly ageMs: number;
}

async function runningStatements(connection: MysqlConnection): Promise<RunningStatement[]> {
  const { rows } = await connection.query(
    `SELECT ID, USER, HOST, DB, LEFT(INFO, 16384), ${connection.server.isMariadb ? 'TIME_MS' : 'TIME * 1000'}
     FROM information_schema.PROCESSLIST WHERE COMMAND IN ('Query', 'Execute', 'Bulk_execute', 'Connect')
     AND ID <> CONNECTION_ID() AND (INFO IS NOT NULL OR COMMAND <> 'Connect')`,
  );
  return rows.map(([id, user, host, database = null, text = null, age]) => ({
    id: `${id}`,
    who: `connection ${id} (${quoted(`${user}@${host}`)})`,
    database,
    text,
    ageMs: Number(age),
  }));
}

/**
 * An id is taken by the statement that writes the row. NOW() is fixed at the start of the outermost statement,
 * which may reach the table through a trigger or a view.
 */
function mayWrite({ database, text }: RunningStatement, schema: string | undefined, table?: string): boolean {
  if (text === null) return database === schema;
  if (ONLY_READS_OR_MAINTAINS.test(text.replace(LEADING_COMMENTS, ''))) return false;
  const mentions = (name: string): boolean =>
    new RegExp(`(?<![\\w$])${name.replaceAll('`', '``').replace(/\W/g, '\\$&')}(?![\\w$])`, 'i').test(text);
  return (
    (schema === undefined || database === schema || mentions(schema)) &&
    (table === undefined || mentions(table))
  );
}

/** The open transactions that have written something. The server does not say to which table. */
async function suspects(connection: MysqlConnection, schema: string | undefined): Promise<string> {
  const { rows } = await connection.query(
    `SELECT p.ID, p.USER, p.HOST, t.trx_started FROM information_schema.INNODB_TRX t
     JOIN information_schema.PROCESSLIST p ON p.ID = t.trx_mysql_thread_id WHERE t.trx_rows_modified > 0
     ORDER BY p.DB <=> ? DESC, t.trx_started LIMIT ${MOST_SUSPECTS}`,
    [schema ?? null],
  );
  const names = rows.map(
    ([id, user, host, since]) => `connection ${id} (${quoted(`${user}@${host}`)}, open since ${since})`,
  );
  return names.length > 0 ? `, written by ${names.join(' or ')}` : '';
}

async function hasProcessRight(connection: MysqlConnection): Promise<boolean> {
  try {
    await connection.query('SELECT 1 FROM information_schema.INNODB_TRX LIMIT 1');
    return true;
  } catch (error) {
    if (errorNumber(error) === NEEDS_PRIVILEGE) return false;
    throw error;
  }
}

/** The statements that were running at a time, by the ids of their connections. */
interface Noted {
  readonly ids: readonly string[];
  readonly at: number;
  /** Once those have ended, the buckets that have shown uncommitted rows at every look. */
  readonly buckets?: readonly string[];
}

/** Looks first for the statements that may hold a value and no row yet, then for the rows not yet committed. */
export async function fence(connection: MysqlConnection, { table, watermark }: FenceRequest): Promise<Fence> {
  const seesOthers = await hasProcessRight(connection);
  const schema = table?.schema ?? connection.server.database;
  const isId = table?.columns.some((column) => column.identity && column.name === watermark.origin?.column);

  const note = async (): Promise<Noted> => {
    const running = await runningStatements(connection);
    const writing = running.filter((statement) =>
      mayWrite(statement, schema, isId ? table?.name : undefined),
    );
    return { ids: writing.map(({ id }) => id), at: Date.now() };
  };

  const stillRunning = async ({ ids, at }: Noted): Promise<RunningStatement[]> => {
    if (ids.length === 0) return [];
    // A statement younger than the barrier is a later one. MySQL counts whole seconds.
    const elapsedMs = Date.now() - at;
    const leastAgeMs = connection.server.isMariadb ? elapsedMs - 1 : Math.floor(elapsedMs / 1000) * 1000;
    const running = await runningStatements(connection);
    return running.filter(({ id, ageMs }) => ageMs >= leastAgeMs && ids.includes(id));
  };

  const raise = async (candidates: string, earlier?: string): Promise<Barrier> => {
    let noted: Noted = earlier === undefined ? await note() : JSON.parse(earlier);
    return {
      get noted() {
        return JSON.stringify(noted);
      },
      async blockers() {
        const statements = await stillRunning(noted);
        if (statements.length > 0)
          return statements.map(
            ({ who, ageMs }) => `${who}, in a statement for ${Math.round(ageMs / 1000)} s`,
          );
        const suspected = noted.buckets ?? (await unsettledBuckets(connection, candidates));
        noted = { ids: [], at: noted.at, buckets: await unsettledBuckets(connection, candidates, suspected) };
        if (noted.buckets?.length === 0) return [];
        const writer = seesOthers
          ? await suspects(connection, schema)
          : '; grant PROCESS to see its connection';
        return [`an uncommitted row${writer}`];
      },
    };
  };

  return {
    guarantee: seesOthers
      ? 'uncommitted rows, and statements that may yet write one'
      : 'uncommitted rows; grant PROCESS to add statements that have not yet written theirs',
    raise,
  };
}
