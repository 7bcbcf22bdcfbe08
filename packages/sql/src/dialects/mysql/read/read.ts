import { BATCH_BYTES, RowlineError, type RowSet } from '@rowline/core';
import type { Reader, ReadOptions, ResultColumn } from '../../../dialect';
import { queryWrites } from '../../../driver';
import type { MysqlConnection } from '../connection/connection';
import { executeForPackets, type Packet } from '../connection/internals';
import { errorNumber, READ_ONLY_TRANSACTION } from '../errors';
import { type Field, WIRE } from '../schema/types';
import { hasInstantLiteral } from '../syntax';
import { type PacketRows, packetRows } from '../values/decode';
import { findVectors, resultColumns } from './columns';

/** The socket is paused while this many row sets wait to be taken. */
const MOST_WAITING = 2;
/** How long the rows of a slow query wait for a full row set. */
const TRICKLE_MS = 500;

function hasInstants(fields: readonly Field[]): boolean {
  return fields.some((field) => field.columnType === WIRE.timestamp);
}

/** Gathers packets into row sets. Neighbours in one socket buffer are copied together. */
class RowSetBuilder {
  readonly ready: RowSet[] = [];
  readonly #batchRows: number;
  #wrap: PacketRows | undefined;
  #parts: Buffer[] = [];
  #starts = [0];
  #bytes = 0;
  #run: { buffer: Buffer; start: number; end: number } | undefined;

  constructor(batchRows: number) {
    this.#batchRows = batchRows;
  }

  begin(wrap: PacketRows): void {
    if (this.#wrap) throw new RowlineError('config', 'BAD_QUERY', 'the query gives more than one result');
    this.#wrap = wrap;
  }

  /** Says whether the packet completed a row set. */
  add({ buffer, start, end }: Packet): boolean {
    if (this.#run?.buffer === buffer && this.#run.end === start) this.#run.end = end;
    else {
      this.#endRun();
      this.#run = { buffer, start, end };
    }
    this.#bytes += end - start;
    const isFull = this.#starts.push(this.#bytes) > this.#batchRows || this.#bytes >= BATCH_BYTES;
    if (isFull) this.flush();
    return isFull;
  }

  flush(): void {
    this.#endRun();
    if (!this.#wrap || this.#bytes === 0) return;
    this.ready.push(this.#wrap(Buffer.concat(this.#parts, this.#bytes), this.#starts));
    this.#parts = [];
    this.#starts = [0];
    this.#bytes = 0;
  }

  #endRun(): void {
    if (this.#run) this.#parts.push(this.#run.buffer.subarray(this.#run.start, this.#run.end));
    this.#run = undefined;
  }
}

async function describe(connection: MysqlConnection, sql: string): Promise<ResultColumn[]> {
  const statement = await connection.prepare(sql);
  statement.close();
  return resultColumns(statement.columns, sql, await findVectors(connection, statement.columns));
}

async function* read(connection: MysqlConnection, sql: string, options: ReadOptions): AsyncGenerator<RowSet> {
  const { driver, zone } = connection;
  const statement = await connection.prepare(sql);
  const vectors = await findVectors(connection, statement.columns);
  // A procedure's columns are not known until it runs.
  const mayHaveInstants = statement.columns.length === 0 || hasInstants(statement.columns);
  if (mayHaveInstants || hasInstantLiteral(sql) || zone.offset !== undefined) await zone.pin();

  // A read may be run again, and its rows may never be written, so it must change nothing.
  await connection.query('START TRANSACTION READ ONLY');
  const builder = new RowSetBuilder(options.batchRows);
  let wake = (): void => {};
  let failure: unknown;
  let ended = false;
  executeForPackets(statement, {
    result(fields) {
      if (zone.offset === undefined && hasInstants(fields)) {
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
      if (rows) yield rows;
      else if (ended) break;
      else await waitForRows();
    }
  } finally {
    await connection.killIfAbandoned();
  }
  driver.resume();
  statement.close();
  await connection.query('COMMIT');
}

export const reader: Reader<MysqlConnection> = { describe, read };
