import { RowlineError, type RowSet } from '@rowline/core';
import type { Reader, ReadOptions, ResultColumn } from '../../../dialect';
import { queryWrites } from '../../../driver';
import { RowSetQueue } from '../../../row-set-queue';
import type { MysqlConnection } from '../connection/connection';
import { executeForPackets, type Statement } from '../connection/internals';
import { errorNumber, READ_ONLY_TRANSACTION } from '../errors';
import type { Field } from '../schema/types';
import { hasInstantLiteral } from '../syntax';
import { packetRows } from '../values/decode';
import { findVectors, resultColumns } from './columns';
import { fromUnixTimes, isInstant, withUnixTimes } from './instants';
import { RowSetBuilder } from './row-sets';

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
  const extendedSql = await withUnixTimes(connection, sql, columns);
  // If the server refuses the added columns, the query still runs as it was written.
  const extended = extendedSql && (await connection.prepare(extendedSql).catch(() => undefined));
  // A procedure's columns are not known until it runs.
  const mayHaveInstants = columns.length === 0 || columns.some(isInstant);
  if (!extended && (mayHaveInstants || hasInstantLiteral(sql))) await zone.pin();
  else await zone.unpin();
  if (!extended) return { statement, restore: (data) => data };
  statement.close();
  return { statement: extended, restore: fromUnixTimes(columns) };
}

async function* read(connection: MysqlConnection, sql: string, options: ReadOptions): AsyncGenerator<RowSet> {
  const { driver, zone } = connection;
  const { statement, restore } = await prepare(connection, sql);
  const vectors = await findVectors(connection, statement.columns);
  const layoutOf = (fields: readonly Field[]): string => fields.map(isInstant).join();

  // A read may be run again, and its rows may never be written, so it must change nothing.
  if (!options.snapshot) await connection.query('START TRANSACTION READ ONLY');
  const queue = new RowSetQueue({
    pause: () => driver.pause(),
    resume: () => driver.resume(),
    flush: () => builder.flush(),
  });
  const builder = new RowSetBuilder(options.batchRows, (rows) => queue.push(rows));
  const executing = connection.watch<unknown>((end) =>
    executeForPackets(statement, {
      result(fields) {
        if (zone.offset === undefined && layoutOf(fields) !== layoutOf(statement.columns)) {
          throw new RowlineError('transient', 'COLUMNS_CHANGED', "the query's columns changed as it started");
        }
        builder.begin(packetRows(fields, resultColumns(fields, sql, vectors), zone.offset ?? 0));
        return (packet) => builder.add(packet);
      },
      end,
    }),
  );
  const finished = executing.then((failure) => {
    if (!failure) return builder.flush();
    statement.close();
    throw errorNumber(failure) === READ_ONLY_TRANSACTION ? queryWrites() : failure;
  });

  try {
    for await (const rows of queue.until(finished)) yield restore(rows);
  } finally {
    await connection.killIfAbandoned();
  }
  statement.close();
  await connection.query(options.snapshot ? `ROLLBACK TO ${SNAPSHOT_SAVEPOINT}` : 'COMMIT');
}

export const reader: Reader<MysqlConnection> = { describe, read };
