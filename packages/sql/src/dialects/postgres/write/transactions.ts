import { RowlineError } from '@rowline/core';
import type { Transactions } from '../../../dialect';
import { qualifiedName, type Table } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { liftTimeLimits } from '../connection/limits';
import { classify } from '../errors';
import { layoutOf, type PostgresColumn, type PostgresTable } from '../schema/catalogue';
import { quoteText, syntax } from '../syntax';
import type { Chunk, PostgresWriter } from './write';

// After a crash or a failover, an id that never reached the log is given out again. The server then also
// resets its statistics, which a clean restart keeps, so their time tells whether an id still means the same.
const ID_ERA = 'extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time())::text';
// Left at the system's two hours, a machine that vanished would keep its checkpoint locked for that long.
const NOTICE_DEAD_CLIENT = 'SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 5;';
// TimescaleDB stops a transaction that decompresses 100,000 rows, which one batch across compressed chunks can.
const DECOMPRESSION_LIMIT = "'timescaledb.max_tuples_decompressed_per_dml_transaction'";
const LIFT_DECOMPRESSION_LIMIT = `CASE WHEN current_setting(${DECOMPRESSION_LIMIT}, true) IS NOT NULL
  THEN set_config(${DECOMPRESSION_LIMIT}, '0', true) END`;
/** With a table's oid, it names an advisory lock. It spells "rowo". */
const CLEARING_LOCK = 0x726f776f;
// A COPY with its COMMIT behind it cannot be called back. One that has to wait goes the usual way, where it can.
const BRIEF_WAITS = "SET LOCAL lock_timeout = '250ms';";
const LOCK_TIMEOUT = '55P03';
const ID_IN_THE_FUTURE = '22023';

/** Binary COPY carries no types, so the columns must not change between their check and the COPY. */
function lockOf(table: Table): string {
  if (!(table as PostgresTable).takesCopy) return '';
  return `LOCK TABLE ONLY ${qualifiedName(syntax, table)} IN ROW EXCLUSIVE MODE;`;
}

function layoutNow(table: Table): string {
  return layoutOf(`to_regclass(${quoteText(qualifiedName(syntax, table))})`);
}

/** Its one row has the transaction's id, the table's layout and the server's process. */
function beginning(connection: PostgresConnection, table: Table): string {
  return `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off; SET LOCAL IntervalStyle = postgres;
    ${liftTimeLimits(connection)} ${NOTICE_DEAD_CLIENT} ${lockOf(table)}
    SELECT concat(txid_current(), ' ', ${ID_ERA}), ${layoutNow(table)}, pg_backend_pid(),
      ${LIFT_DECOMPRESSION_LIMIT}`;
}

export const transactions: Transactions<PostgresConnection> = {
  async begin(connection, table) {
    const { rows } = await connection.query(beginning(connection, table));
    connection.noteBackend(rows[0]?.[2] as string);
    return { id: rows[0]?.[0] as string, layout: rows[0]?.[1] ?? '' };
  },

  async enlist(connection, table) {
    const { rows } = await connection.query(`${lockOf(table)} SELECT ${layoutNow(table)}`);
    return rows[0]?.[0] ?? '';
  },

  // Two round trips in place of four. The data still waits for the server's go-ahead, as poolers need.
  async writeWhole(connection, { table, writer, columns, chunks, onCommitting }) {
    const copy = (writer as PostgresWriter).asOneCopy(columns as PostgresColumn[], chunks as Chunk[]);
    if (!copy || table.hasSideEffects) return false;
    let opened: readonly (string | null)[] = [];
    const isSameTable = (): boolean => opened[1] === table.layout;
    try {
      await connection.copyIn(
        `${beginning(connection, table)}; ${BRIEF_WAITS} ${copy.sql}; COMMIT`,
        copy.data,
        {
          onRow(fields) {
            opened = fields;
            connection.noteBackend(fields[2] as string);
          },
          isWanted: isSameTable,
          beforeEnd: () => onCommitting(opened[0] as string),
        },
      );
      return true;
    } catch (error) {
      const { kind, code } = classify(error);
      if (kind === 'transient' && code !== LOCK_TIMEOUT) throw error;
      await connection.query('ROLLBACK');
      if (code === LOCK_TIMEOUT || !isSameTable()) return false;
      (writer as PostgresWriter).noteFailure(error);
      throw error;
    }
  },

  async clear(connection, table) {
    // Each statement has a snapshot of its own, so the DELETE sees what the lock's last holder wrote.
    await connection.query(
      `SELECT pg_advisory_xact_lock(${CLEARING_LOCK}, ${(table as PostgresTable).oid}::oid::int);
       DELETE FROM ${qualifiedName(syntax, table)}`,
    );
  },

  async commit(connection) {
    // In a transaction that has failed, COMMIT succeeds by rolling back.
    if ((await connection.query('COMMIT')).command === 'COMMIT') return;
    throw new RowlineError('fatal', 'ROLLED_BACK', 'PostgreSQL rolled the transaction back at COMMIT');
  },

  async rollback(connection) {
    await connection.query('ROLLBACK');
  },

  async savepoint(connection, first) {
    // A deferred constraint would fail only at COMMIT, too late to tell which row broke it.
    await connection.query(
      `${first ? 'SET CONSTRAINTS ALL IMMEDIATE' : 'RELEASE rowline'}; SAVEPOINT rowline`,
    );
  },

  async rollbackToSavepoint(connection) {
    await connection.query('ROLLBACK TO rowline');
    return true;
  },

  async outcome(connection, id) {
    const [transaction = '', era] = id.split(' ');
    try {
      const { rows } = await connection.query(`SELECT txid_status($1), ${ID_ERA}, pg_is_in_recovery()`, [
        transaction,
      ]);
      const [status, eraNow, isStandby] = rows[0] ?? [];
      if (isStandby === 't') return 'unknown';
      if (status === 'in progress') return 'running';
      if (status === 'aborted') return 'rolled-back';
      return status === 'committed' && (eraNow ?? '') === era ? 'committed' : 'unknown';
    } catch (error) {
      if (classify(error).code !== ID_IN_THE_FUTURE) throw error;
      const { rows } = await connection.query('SELECT pg_is_in_recovery()');
      return rows[0]?.[0] === 't' ? 'unknown' : 'rolled-back';
    }
  },
};
