import { quoted } from '@rowline/core';
import type { Barrier, Fence, FenceRequest } from '../../../dialect';
import { displayName, type TableColumn } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { READER_LOCK } from '../read/read';
import { COLUMN_SEQUENCES, type PostgresTable } from '../schema/catalogue';
import { quoteText } from '../syntax';

const THIS_DATABASE = '(SELECT oid FROM pg_database WHERE datname = current_database())';

/**
 * Works from `pg_locks`, which every role may read. An id is drawn under a lock on its sequence or table, so
 * only the holders of those matter. `now()` is fixed at BEGIN, before any lock, so for a time all do.
 */
export async function fence(
  connection: PostgresConnection,
  { watermark, table }: FenceRequest,
): Promise<Fence> {
  const { rows } = await connection.query('SELECT pg_is_in_recovery()');
  if (rows[0]?.[0] === 't') {
    const guarantee = 'none, because a standby cannot see the open transactions of its primary';
    return { guarantee, raise: async () => ({ blockers: async () => [] }) };
  }
  const column = table?.columns.find(({ name }) => name === watermark.origin?.column);
  const isNumber = watermark.type.kind === 'integer' || watermark.type.kind === 'decimal';
  // A number that a trigger sets, or a default other than a sequence, is likely to be the clock.
  const isId =
    isNumber &&
    table &&
    column &&
    (table.isView || column.identity || !(column.hasDefault || table.hasSideEffects));
  if (!isId) {
    return {
      guarantee: 'every transaction that is open in the database',
      raise: (_candidates, noted) => barrier(connection, OPEN_TRANSACTIONS, noted),
    };
  }
  const { oid } = table as PostgresTable;
  const condition = writersOf(oid, column);
  return {
    guarantee: `the transactions that are writing to ${displayName(table)}`,
    raise: (_candidates, noted) => barrier(connection, condition, noted),
  };
}

// Autovacuum has no user, and a parallel worker ends with its leader.
const OPEN_TRANSACTIONS = `CASE WHEN l.pid IS NULL THEN l.database = ${THIS_DATABASE}
  ELSE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND a.datid = ${THIS_DATABASE}
    AND a.usesysid IS NOT NULL AND a.leader_pid IS NULL AND a.application_name <> 'pg_dump'
    AND l.pid NOT IN (
      SELECT pid FROM locks WHERE locktype = 'advisory' AND pid IS NOT NULL
        AND classid = ${READER_LOCK[0]} AND objid = ${READER_LOCK[1]}
      UNION ALL SELECT pid FROM pg_stat_progress_vacuum
      UNION ALL SELECT pid FROM pg_stat_progress_analyze
      UNION ALL SELECT pid FROM pg_stat_progress_cluster
      UNION ALL SELECT pid FROM pg_stat_progress_create_index) END`;

/** Holders of a write lock on the table, on its partitions, chunks or base tables, or on their sequences. */
function writersOf(oid: string, { name, identity }: TableColumn): string {
  // An id that the table does not make itself comes from the table that it refers to, or from a free sequence.
  const unattached = `UNION ALL SELECT seqrelid FROM pg_sequence WHERE seqrelid NOT IN (SELECT seq FROM ${COLUMN_SEQUENCES} s)`;
  return `l.locktype = 'relation' AND l.database = ${THIS_DATABASE} AND l.mode = 'RowExclusiveLock' AND l.relation IN (
    WITH RECURSIVE tables(oid) AS (
      SELECT ${oid}::oid
      UNION SELECT confrelid FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
        WHERE conrelid = ${oid} AND contype = 'f' AND attname = ${quoteText(name)}
      UNION SELECT part.oid FROM tables t, LATERAL (
        SELECT inhrelid AS oid FROM pg_inherits WHERE inhparent = t.oid
        UNION ALL SELECT d.refobjid FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass
          AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass WHERE r.ev_class = t.oid) part)
    SELECT oid FROM tables
    UNION ALL SELECT seq FROM ${COLUMN_SEQUENCES} s WHERE rel IN (SELECT oid FROM tables)
    ${identity ? '' : unattached})`;
}

interface Writer {
  readonly id: string;
  readonly isPrepared: boolean;
  readonly description: string;
}

async function barrier(
  connection: PostgresConnection,
  condition: string,
  earlier?: string,
): Promise<Barrier> {
  const list = async (): Promise<Writer[]> => {
    const { rows } = await connection.query(
      `SET LOCAL jit = off; WITH locks AS MATERIALIZED (SELECT * FROM pg_locks)
       SELECT DISTINCT l.virtualtransaction, l.pid, a.usename, a.application_name
       FROM locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid
       WHERE l.pid IS DISTINCT FROM pg_backend_pid() AND ${condition}`,
    );
    return rows.map(([transaction, pid, user, application]) => ({
      id: `${transaction} ${pid}`,
      isPrepared: pid === null,
      description:
        pid === null
          ? 'a prepared transaction (see pg_prepared_xacts)'
          : `pid ${pid} (user ${quoted(user ?? '')}, application ${quoted(application ?? '')})`,
    }));
  };
  let ids: string[] = earlier === undefined ? (await list()).map((writer) => writer.id) : JSON.parse(earlier);
  return {
    get noted() {
      return JSON.stringify(ids);
    },
    async blockers() {
      if (ids.length === 0) return [];
      const current = await list();
      const open = new Set(current.map((writer) => writer.id));
      // PREPARE TRANSACTION takes a writer off its connection without ending it.
      const mayBePrepared = ids.some((id) => !id.endsWith(' null') && !open.has(id));
      const writers = current.filter(
        ({ id, isPrepared }) => ids.includes(id) || (mayBePrepared && isPrepared),
      );
      ids = writers.map((writer) => writer.id);
      return writers.map((writer) => writer.description);
    },
  };
}
