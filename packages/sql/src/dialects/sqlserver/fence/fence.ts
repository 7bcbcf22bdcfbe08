import { quoted } from '@rowline/core';
import type { Barrier, Fence, FenceRequest } from '../../../dialect';
import { splitQuery } from '../../../query/split-query';
import { displayName, qualifiedName, type Table } from '../../../table';
import type { SqlServerConnection } from '../connection/connection';
import { DEADLOCK, LOCK_TIMEOUT, ServerError } from '../errors';
import type { SqlServerColumn, SqlServerTable } from '../schema/catalogue';
import { lexicon, quote, syntax } from '../syntax';

/** Long enough to pass behind short transactions one after another, on a table that is never idle. */
const PROBE_WAIT_MS = 1000;
const PERMISSION_DENIED = [229, 262, 297, 300];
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
  if ((await connection.seesOtherSessions()) && (await mayReadTransactions(connection))) {
    return transactionFence(connection, column?.identity === 'always' ? base : undefined);
  }
  return lockingReadFence(connection, base, watermark.origin && column);
}

function unfenced(reason: string): Fence {
  return { guarantee: `none, because ${reason}`, raise: async () => CLEAR };
}

/** On the small tiers of Azure SQL Database, VIEW DATABASE STATE does not open these views. */
async function mayReadTransactions(connection: SqlServerConnection): Promise<boolean> {
  try {
    await connection.query(
      'SELECT TOP (1) 1 FROM sys.dm_tran_session_transactions; SELECT TOP (1) 1 FROM sys.dm_tran_locks',
    );
    return true;
  } catch (error) {
    if (error instanceof ServerError && error.has(...PERMISSION_DENIED)) return false;
    throw error;
  }
}

function rowVersionFence(connection: SqlServerConnection): Fence {
  return {
    guarantee: 'every transaction that holds a rowversion',
    async raise(_candidates, earlier) {
      const noted = earlier ?? `${(await connection.query('SELECT @@DBTS')).rows[0]?.[0]}`;
      return {
        noted,
        async blockers() {
          const { rows } = await connection.query(
            'SELECT MIN_ACTIVE_ROWVERSION() WHERE MIN_ACTIVE_ROWVERSION() <= CONVERT(binary(8), @p0, 1)',
            [noted],
          );
          return rows.map(([version]) => `the open transaction that holds rowversion ${version}`);
        },
      };
    },
  };
}

/**
 * An INSERT locks its table before it draws an IDENTITY value, so for those only the writers of `table`
 * matter. A time or a sequence value can be taken earlier, by a session in any database, and the table may be in
 * another one too. Background sessions count, since Service Broker runs procedures in them.
 */
function transactionFence(connection: SqlServerConnection, table: SqlServerTable | undefined): Fence {
  const writers = `SELECT l.request_owner_id AS id, l.request_session_id AS session_id FROM sys.dm_tran_locks AS l
WHERE l.resource_type = 'OBJECT' AND l.resource_subtype = ''
  AND l.request_owner_type = 'TRANSACTION' AND l.request_mode IN ('IX', 'X', 'SIX', 'UIX', 'BU')`;
  const inFlight = table
    ? `${writers} AND l.resource_database_id = DB_ID() AND l.resource_associated_entity_id = ${table.objectId}`
    : `${writers}
UNION SELECT t.transaction_id, t.session_id FROM sys.dm_tran_session_transactions AS t
JOIN sys.dm_exec_sessions AS e ON e.session_id = t.session_id WHERE e.is_user_process = 1 OR t.is_user_transaction = 1`;
  const sql = `SELECT DISTINCT w.id, w.session_id, s.login_name, s.program_name
FROM (${inFlight}) AS w
LEFT JOIN sys.dm_exec_sessions AS s ON s.session_id = w.session_id
WHERE w.session_id <> @@SPID
  AND NOT EXISTS (SELECT 1 FROM sys.dm_exec_requests AS r WHERE r.session_id = w.session_id
    AND NOT EXISTS (SELECT 1 FROM sys.dm_tran_session_transactions AS u WHERE u.session_id = r.session_id AND u.is_user_transaction = 1)
    AND (r.command LIKE 'DBCC%' OR r.command LIKE 'BACKUP%' OR r.command IN ('ALTER INDEX', 'UPDATE STATISTICS')))`;
  return {
    guarantee: table
      ? `the transactions that are writing to ${displayName(table)}`
      : 'every transaction that is open on the server',
    async raise(_candidates, earlier) {
      const ids: readonly unknown[] =
        earlier === undefined ? (await connection.query(sql)).rows.map(([id]) => id) : JSON.parse(earlier);
      if (ids.length === 0) return CLEAR;
      return {
        noted: JSON.stringify(ids),
        blockers: async () =>
          (await connection.query(sql)).rows
            .filter(([id]) => ids.includes(id))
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
      'rows already written, by a read that waits for their locks; grant VIEW SERVER STATE to add values taken but not yet written',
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
