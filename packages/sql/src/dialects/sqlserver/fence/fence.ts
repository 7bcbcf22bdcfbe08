import { quoted } from '@rowline/core';
import type { Barrier, Fence, FenceRequest } from '../../../dialect';
import { splitQuery } from '../../../query/split-query';
import { qualifiedName, type Table } from '../../../table';
import type { SqlServerConnection } from '../connection/connection';
import { DEADLOCK, LOCK_TIMEOUT, ServerError } from '../errors';
import type { SqlServerColumn, SqlServerTable } from '../schema/catalogue';
import { lexicon, quote, syntax } from '../syntax';

/** Long enough to pass behind short transactions one after another, on a table that is never idle. */
const PROBE_WAIT_MS = 1000;
const CLEAR: Barrier = { blockers: async () => [] };

/** Takes the strongest method that the column and the login's rights allow. */
export async function fence(
  connection: SqlServerConnection,
  { watermark, table }: FenceRequest,
): Promise<Fence> {
  if (connection.isBabelfish) return unfenced('Babelfish shows neither locks nor open row versions');
  const { rows } = await connection.query(
    `SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(20))`,
  );
  if (rows[0]?.[0] === 'READ_ONLY')
    return unfenced('a read-only database cannot see the writers of its primary');

  const name = watermark.origin?.column ?? watermark.name;
  const column = (table as SqlServerTable | undefined)?.columns.find((column) => column.name === name);
  if (column?.native.name === 'timestamp') return rowVersionFence(connection);
  const base = table?.isView ? undefined : (table as SqlServerTable | undefined);
  if (await connection.seesOtherSessions()) {
    return transactionFence(connection, column?.identity === 'always' ? base : undefined);
  }
  return lockingReadFence(connection, base, watermark.origin && column);
}

function unfenced(reason: string): Fence {
  return { guarantee: `late commits are covered only by lookback: ${reason}`, raise: async () => CLEAR };
}

function rowVersionFence(connection: SqlServerConnection): Fence {
  return {
    guarantee: 'every late commit is covered: a row is read once MIN_ACTIVE_ROWVERSION() has passed it',
    async raise() {
      const [[lastUsed] = []] = (await connection.query('SELECT @@DBTS')).rows;
      return {
        async blockers() {
          const { rows } = await connection.query(
            `SELECT MIN_ACTIVE_ROWVERSION() WHERE MIN_ACTIVE_ROWVERSION() <= ${lastUsed}`,
          );
          return rows.map(([version]) => `the open transaction that holds rowversion ${version}`);
        },
      };
    },
  };
}

/**
 * An INSERT locks its table before it draws an IDENTITY value, so for those only the writers of `table`
 * matter. A time or a sequence value can be taken earlier, by any transaction in the database.
 */
function transactionFence(connection: SqlServerConnection, table: SqlServerTable | undefined): Fence {
  const writers = `SELECT l.request_owner_id AS id, l.request_session_id AS session_id FROM sys.dm_tran_locks AS l
WHERE l.resource_type = 'OBJECT' AND l.resource_subtype = '' AND l.resource_database_id = DB_ID()
  AND l.request_owner_type = 'TRANSACTION' AND l.request_mode IN ('IX', 'X', 'SIX', 'UIX', 'BU')`;
  const inFlight = table
    ? `${writers} AND l.resource_associated_entity_id = ${table.objectId}`
    : `${writers}
UNION SELECT t.transaction_id, t.session_id FROM sys.dm_tran_session_transactions AS t
JOIN sys.dm_exec_sessions AS e ON e.session_id = t.session_id WHERE e.database_id = DB_ID()`;
  const sql = `SELECT DISTINCT w.id, w.session_id, s.login_name, s.program_name
FROM (${inFlight}) AS w
LEFT JOIN sys.dm_exec_sessions AS s ON s.session_id = w.session_id
WHERE w.session_id <> @@SPID AND COALESCE(s.is_user_process, 1) = 1
  AND NOT EXISTS (SELECT 1 FROM sys.dm_exec_requests AS r WHERE r.session_id = w.session_id
    AND NOT EXISTS (SELECT 1 FROM sys.dm_tran_session_transactions AS u WHERE u.session_id = r.session_id AND u.is_user_transaction = 1)
    AND (r.command LIKE 'DBCC%' OR r.command LIKE 'BACKUP%' OR r.command IN ('ALTER INDEX', 'UPDATE STATISTICS')))`;
  return {
    guarantee: table
      ? 'every late commit is covered: each poll waits for the transactions that are writing to the table'
      : 'late commits are covered for values taken within the writing transaction: each poll waits for the open transactions of the database',
    async raise() {
      const noted = new Set((await connection.query(sql)).rows.map(([id]) => id));
      if (noted.size === 0) return CLEAR;
      return {
        blockers: async () =>
          (await connection.query(sql)).rows
            .filter(([id]) => noted.has(id))
            .map(
              ([, session, login, program]) =>
                `session ${session} (${quoted(login ?? '')}, ${quoted(program ?? '')})`,
            ),
      };
    },
  };
}

/** With SELECT alone, the one sign of a writer is that a read which takes locks has to wait for it. */
function lockingReadFence(
  connection: SqlServerConnection,
  table: Table | undefined,
  column: SqlServerColumn | undefined,
): Fence {
  return {
    guarantee:
      'late commits are covered for rows already written, by a read that waits for their locks; grant VIEW SERVER STATE to cover values taken but not yet written',
    async raise(candidates) {
      const { withClause, body } = splitQuery(candidates, lexicon);
      const from = `FROM (${body}) AS c (w)`;
      // Under READ_COMMITTED_SNAPSHOT only a hint or a higher isolation level makes a read wait. The hint is
      // kinder to writers, as it holds no lock past its row, but it needs a table to be attached to.
      const probe =
        table && column
          ? `SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; DECLARE @low ${column.nativeType}, @high ${column.nativeType};
${withClause}SELECT @low = MIN(c.w), @high = MAX(c.w) ${from};
SELECT COUNT_BIG(*) FROM ${qualifiedName(syntax, table)} WITH (READCOMMITTEDLOCK) WHERE ${quote(column.name)} BETWEEN @low AND @high`
          : `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;\n${withClause}SELECT COUNT_BIG(c.w) ${from}`;
      let isClear = false;
      return {
        async blockers() {
          isClear ||= await passes(connection, probe);
          return isClear ? [] : ['a transaction with uncommitted rows (VIEW SERVER STATE would show which)'];
        },
      };
    },
  };
}

async function passes(connection: SqlServerConnection, probe: string): Promise<boolean> {
  try {
    // Settings made within sp_executesql end with it.
    await connection.query('EXEC sp_executesql @p0', [
      `SET LOCK_TIMEOUT ${PROBE_WAIT_MS}; SET DEADLOCK_PRIORITY LOW; ${probe}`,
    ]);
    return true;
  } catch (error) {
    if (error instanceof ServerError && error.has(LOCK_TIMEOUT, DEADLOCK)) return false;
    throw error;
  }
}
