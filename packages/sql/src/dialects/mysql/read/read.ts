import { RowlineError, type RowSet } from '@rowline/core';
import type { Reader, ReadOptions, ResultColumn } from '../../../dialect';
import { queryWrites } from '../../../driver';
import type { MysqlConnection } from '../connection/connection';
import { executeForPackets, type Statement } from '../connection/internals';
import { errorNumber, READ_ONLY_TRANSACTION } from '../errors';
import type { Field } from '../schema/types';
import { hasInstantLiteral } from '../syntax';
import { packetRows } from '../values/decode';
import { findVectors, resultColumns } from './columns';
import { fromUnixTimes, isInstant, withUnixTimes } from './instants';
import { RowSetBuilder } from './row-sets';

/** The socket is paused while this many row sets wait to be taken. */
const MOST_WAITING = 2;
/** How long the rows of a slow query wait for a full row set. */
const TRICKLE_MS = 500;

/** In a snapshot's transaction. Going back to it frees the tables that were read, for the application's DDL. */
export const SNAPSHOT_SAVEPOINT = 'rowline_snapshot';

interface Prepared {
  readonly statement: Statement;
  /** From the statement's rows to those of the user's query. */
  restore(data: RowSet): RowSet;
}

async function describe(connection: MysqlConnection, sql: string): Promise<ResultColumn[]> {
  const statement = await connection.prepare(sql);
  statement.close();
  return resultColumns(statement.columns, sql, await findVectors(connection, statement.columns));
}

/** Prepares the query, and sets the session's zone so that its TIMESTAMP values will be exact. */
async function prepare(connection: MysqlConnection, sql: string): Promise<Prepared> {
  const { zone } = connection;
  const statement = await connection.prepare(sql);
  const { columns } = statement;
  const extended = await withUnixTimes(connection, sql, columns);
  // A procedure's columns are not known until it runs.
  const mayHaveInstants = columns.length === 0 || columns.some(isInstant);
  if (!extended && (mayHaveInstants || hasInstantLiteral(sql))) await zone.pin();
  else await zone.unpin();
  if (!extended) return { statement, restore: (data) => data };
  statement.close();
  return { statement: await connection.prepare(extended), restore: fromUnixTimes(columns) };
}

async function* read(connection: MysqlConnection, sql: string, options: ReadOptions): AsyncGenerator<RowSet> {
  const { driver, zone } = connection;
  const { statement, restore } = await prepare(connection, sql);
  const vectors = await findVectors(connection, statement.columns);
  const layoutOf = (fields: readonly Field[]): string => fields.map(isInstant).join();

  // A read may be run again, and its rows may never be written, so it must change nothing.
  if (!options.snapshot) await connection.query('START TRANSACTION READ ONLY');
  const builder = new RowSetBuilder(options.batchRows);
  let wake = (): void => {};
  let failure: unknown;
  let ended = false;
  executeForPackets(statement, {
    result(fields) {
      if (zone.offset === undefined && layoutOf(fields) !== layoutOf(statement.columns)) {
        throw new RowlineError('transient', 'COLUMNS_CHANGED', "the query's columns changed as it started");
      }
      builder.begin(packetRows(fields, resultColumns(fields, sql, vectors), zone.offset ?? 0));
      return (packet) => {
        if (!builder.add(packet)) return;
        if (builder.ready.length >= MOST_WAITING) driver.pause();
        wake();
      };
    },
    end(error) {
      builder.flush();
      failure = error;
      ended = true;
      wake();
    },
  });

  async function waitForRows(): Promise<void> {
    const timer = setTimeout(() => {
      builder.flush();
      wake();
    }, TRICKLE_MS);
    await connection
      .watch<void>((resolve) => {
        wake = resolve;
        driver.resume();
      })
      .finally(() => clearTimeout(timer));
  }

  try {
    for (;;) {
      if (failure) {
        statement.close();
        throw errorNumber(failure) === READ_ONLY_TRANSACTION ? queryWrites() : failure;
      }
      const rows = builder.ready.shift();
      if (rows) yield restore(rows);
      else if (ended) break;
      else await waitForRows();
    }
  } finally {
    await connection.killIfAbandoned();
  }
  driver.resume();
  statement.close();
  await connection.query(options.snapshot ? `ROLLBACK TO ${SNAPSHOT_SAVEPOINT}` : 'COMMIT');
}

export const reader: Reader<MysqlConnection> = { describe, read };
