import { addAbortListener } from 'node:events';
import { RowlineError } from '@rowline/core';
import type {
  Backlog,
  ChangeLog,
  ListedTable,
  LogPlace,
  LogRequest,
  LogSession,
  LogSnapshot,
  LogStream,
  SourceTable,
} from '../../../dialect';
import { selectColumns } from '../../../log/select';
import type { MysqlConnection } from '../connection/connection';
import { reader } from '../read/read';
import { beginSnapshot, holdCommits } from '../schema/copy/snapshot';
import { syntax } from '../syntax';
import { BinlogDecoder } from './decoder';
import { type BinlogTable, describeTables } from './describe';
import { originOf, startDump } from './dump';
import { FollowedTables } from './followed-tables';
import { type BinlogPlace, offsetOf, positionOf } from './place';
import { logStatus, missingRequirements } from './requirements';

export const changeLog: ChangeLog<MysqlConnection> = {
  open: async (connection, request) => new Binlog(connection, request),
};

/** Follows a database by file and position. The server keeps nothing for a reader, and purges its log by age. */
class Binlog implements LogSession {
  readonly logsDefinitions = true;
  readonly #connection: MysqlConnection;
  readonly #signal: AbortSignal;

  constructor(connection: MysqlConnection, { signal }: LogRequest) {
    this.#connection = connection;
    this.#signal = signal;
  }

  problems(): Promise<string[]> {
    return missingRequirements(this.#connection);
  }

  describe(tables: readonly ListedTable[]): Promise<SourceTable[]> {
    return describeTables(this.#connection, tables);
  }

  async publish(): Promise<boolean> {
    return false;
  }

  async snapshot(): Promise<LogSnapshot> {
    const { connection, close } = await this.#openSibling();
    try {
      const [file = '', position] = await this.#beginSnapshot(connection);
      const origin = await this.#withSibling((other) => originOf(other, file as string));
      const place: BinlogPlace = {
        offset: offsetOf(file as string, Number(position)),
        file: file as string,
        origin,
      };
      const read: LogSnapshot['read'] = (table, batchRows) =>
        reader.read(connection, selectColumns(syntax, table), {
          batchRows,
          fetchSize: batchRows,
          snapshot: 'open',
        });
      return { place, read, close };
    } catch (error) {
      close();
      throw error;
    }
  }

  async end(): Promise<number> {
    const [file, position] = await logStatus(this.#connection);
    return offsetOf(file ?? '', Number(position));
  }

  async backlog({ offset }: LogPlace): Promise<Backlog> {
    const { rows } = await this.#connection.query('SHOW BINARY LOGS');
    const unread = rows.map(([file, size]) =>
      Math.min(offsetOf(file ?? '', Number(size)) - offset, Number(size)),
    );
    return { bytes: unread.reduce((total, bytes) => total + Math.max(bytes, 0), 0) };
  }

  async stream(place: LogPlace, tables: readonly SourceTable[]): Promise<LogStream> {
    const catalogue = this.#connection;
    const start = place as BinlogPlace;
    const foldsCase = (await catalogue.query('SELECT @@lower_case_table_names')).rows[0]?.[0] !== '0';
    const followed = new FollowedTables(tables as readonly BinlogTable[], catalogue, foldsCase);
    const { connection, close } = await this.#openSibling();
    try {
      const { inbox, hasChecksums } = await startDump(connection, start.file, positionOf(start));
      const decoder = new BinlogDecoder(start, {
        catalogue,
        followed,
        hasChecksums,
        isMariadb: catalogue.server.isMariadb,
      });
      return { next: async () => decoder.decode(await inbox.take()), close: async () => close() };
    } catch (error) {
      close();
      throw error;
    }
  }

  confirm(): void {}

  label(place: LogPlace): string {
    return `${(place as BinlogPlace).file}:${positionOf(place)}`;
  }

  async remove(): Promise<string[]> {
    return [];
  }

  /** Gives the snapshot's file and position. */
  async #beginSnapshot(connection: MysqlConnection): Promise<readonly (string | null | undefined)[]> {
    if (connection.server.isMariadb) {
      await beginSnapshot(connection);
      const { rows } = await connection.query("SHOW STATUS LIKE 'binlog_snapshot_%'");
      return ['file', 'position'].map((part) => rows.find(([name]) => name?.endsWith(part))?.[1]);
    }
    return this.#withSibling(async (holder) => {
      const obstacle = await holdCommits(holder);
      if (obstacle)
        throw new RowlineError(
          'transient',
          'BLOCKED',
          `a snapshot needs commits held back for a moment: ${obstacle}`,
        );
      await beginSnapshot(connection);
      return logStatus(holder);
    });
  }

  async #withSibling<Result>(task: (connection: MysqlConnection) => Promise<Result>): Promise<Result> {
    const { connection, close } = await this.#openSibling();
    return task(connection).finally(close);
  }

  async #openSibling(): Promise<{ readonly connection: MysqlConnection; close(): void }> {
    const connection = await this.#connection.openSibling();
    const listening = addAbortListener(this.#signal, () => connection.destroy());
    const close = (): void => {
      listening[Symbol.dispose]();
      connection.destroy();
    };
    if (connection.serverId === this.#connection.serverId) return { connection, close };
    close();
    throw new RowlineError('transient', 'DATABASE_UNAVAILABLE', 'the URL has led to two different servers');
  }
}
