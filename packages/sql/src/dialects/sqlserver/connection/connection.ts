import { messageOf } from '@rowline/core';
import type { ConnectionPool, Request } from 'mssql';
import type { Connection as Link } from 'tedious';
import type { Connection, Parameter, QueryResult } from '../../../dialect';
import { requireVersion } from '../../../driver';
import { ServerError, type ServerMessage } from '../errors';
import { textOfCell, type WireColumn } from '../schema/types';
import {
  checkSampleTime,
  collationOf,
  isClosed,
  lenderOf,
  SAMPLE_TIME,
  sendBulkTokens,
  socketOf,
  watchRawRows,
} from './internals';

export type Driver = typeof import('mssql');

export interface Listener {
  columns(columns: readonly WireColumn[]): void;
  row(cells: unknown[]): void;
}

export interface Running {
  readonly request: Pick<Request, 'pause' | 'resume'>;
  /** The rows that the last statement affected. */
  readonly done: Promise<number>;
}

/** SQL Server 2012. */
const LOWEST_VERSION = '11';

/** One TDS session. It is never replaced: once it is lost, every call fails. */
export class SqlServerConnection implements Connection {
  /** Babelfish speaks TDS and T-SQL, but locks as PostgreSQL does. */
  isBabelfish = false;
  database = '';
  serverId = '';
  openSibling?: () => Promise<SqlServerConnection>;
  #sessionId = '';
  readonly #driver: Driver;
  readonly #link: Link;
  readonly #lender: ConnectionPool;

  constructor(driver: Driver, link: Link) {
    this.#driver = driver;
    this.#link = link;
    this.#lender = lenderOf(link);
  }

  /** Sets the session up, and checks the server and the driver. */
  async start(lockTimeoutMs: number): Promise<void> {
    // A server's `user options` may turn the row counts off.
    const { rows } = await this.query(
      `SET NOCOUNT OFF; SET LOCK_TIMEOUT ${lockTimeoutMs}; SELECT @@SPID, @@VERSION, DB_NAME(), @@SERVERNAME,
  CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)), ${SAMPLE_TIME}`,
    );
    const [sessionId, build, database, serverName, version, sampleTime] = rows[0] ?? [];
    requireVersion('SQL Server', version ?? '', LOWEST_VERSION);
    checkSampleTime(sampleTime);
    this.#sessionId = sessionId ?? '';
    this.isBabelfish = build?.includes('Babelfish') ?? false;
    this.database = database ?? '';
    this.serverId = serverName ?? '';
  }

  /** Gives the rows of the last result. */
  async query(sql: string, parameters: readonly Parameter[] = []): Promise<QueryResult> {
    let columns: readonly WireColumn[] = [];
    let rows: (string | null)[][] = [];
    const listener: Listener = {
      columns(next) {
        columns = next;
        rows = [];
      },
      row: (cells) => rows.push(cells.map((cell, index) => textOfCell(cell, columns[index] as WireColumn))),
    };
    const affected = await this.run(sql, listener, parameters).done;
    return { rows, affected };
  }

  /** Without parameters it is a plain batch, whose settings and temporary tables outlast it. */
  run(sql: string, listener: Listener, parameters: readonly Parameter[] = []): Running {
    const { Request, NVarChar, MAX, valueHandler } = this.#driver;
    const request = new Request(this.#lender);
    for (const [index, value] of parameters.entries()) {
      request.input(`p${index}`, NVarChar((value?.length ?? 0) > 4000 ? MAX : 4000), value);
    }
    let rawRow: unknown[] | undefined;
    // The handlers are the host program's, for the whole process, and must not change what Rowline reads.
    if (valueHandler.size > 0) {
      request.once('recordset', () =>
        watchRawRows(this.#link, (cells) => {
          rawRow = cells;
        }),
      );
    }
    request.on('recordset', listener.columns);
    // The driver joins the pieces of a FOR JSON or FOR XML result, and gives that row as an object.
    request.on('row', (row: object) =>
      listener.row(Array.isArray(row) ? (rawRow ?? row) : Object.values(row)),
    );
    const done = this.#call<number>((finish) => {
      let failure: unknown;
      request.on('error', (error: unknown) => {
        failure ??= error;
      });
      // The counts of a statement's triggers come before its own.
      request.on('done', ({ rowsAffected }: { rowsAffected?: number[] }) =>
        finish(failure, rowsAffected?.at(-1) ?? 0),
      );
      request[parameters.length > 0 ? 'query' : 'batch'](sql, () => {});
    });
    return { request, done };
  }

  /** Runs an INSERT BULK statement with its token stream, and gives the number of rows loaded. */
  async bulkLoad(statement: string, tokens: readonly Buffer[]): Promise<number> {
    await this.query(statement);
    // The driver's own row encoder rounds decimals and makes several buffers for each cell.
    return this.#call((finish) => sendBulkTokens(this.#link, tokens, finish));
  }

  collation(): Buffer {
    return collationOf(this.#link);
  }

  traffic(): number {
    const socket = socketOf(this.#link);
    return socket ? socket.bytesRead + socket.bytesWritten : 0;
  }

  /** Whether this login can see other sessions and their locks. */
  async seesOtherSessions(): Promise<boolean> {
    if (this.isBabelfish) return false;
    // Edition 5 is Azure SQL Database, which grants this for each database.
    const { rows } = await this.query(
      `SELECT CASE WHEN HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1
  OR HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER PERFORMANCE STATE') = 1
  OR (CAST(SERVERPROPERTY('EngineEdition') AS int) = 5 AND HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DATABASE STATE') = 1)
  THEN 1 ELSE 0 END`,
    );
    return rows[0]?.[0] === '1';
  }

  async isServing(other: this): Promise<boolean> {
    if (!(await this.seesOtherSessions())) return true;
    // A request that waits on the network is waiting for a client that cannot hear it.
    const { rows } = await this.query(
      `SELECT 1 FROM sys.dm_exec_requests
WHERE session_id = @p0 AND session_id <> @@SPID AND COALESCE(wait_type, '') <> 'ASYNC_NETWORK_IO'`,
      [other.#sessionId],
    );
    return rows.length > 0;
  }

  /** TDS has no goodbye. */
  async close(): Promise<void> {
    this.destroy();
  }

  destroy(): void {
    this.#link.close();
  }

  /** Rejects with everything that the server said, where the driver would keep a part of it. */
  #call<Result>(send: (finish: (error: unknown, result: Result) => void) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      const messages: ServerMessage[] = [];
      const collect = (message: ServerMessage): void => void messages.push(message);
      this.#link.on('errorMessage', collect);
      send((error, result) => {
        this.#link.off('errorMessage', collect);
        if (!error) resolve(result);
        else if (isClosed(this.#link))
          reject(Object.assign(new Error(messageOf(error)), { code: 'ESOCKET' }));
        else reject(messages.length > 0 ? new ServerError(messages) : error);
      });
    });
  }
}
