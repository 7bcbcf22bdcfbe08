import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import type { Connection as Driver, QueryOptions, ResultSetHeader } from 'mysql2';
import type { Connection, Parameter, QueryResult } from '../../../dialect';
import { CANCEL_TIMEOUT_MS } from '../../../driver';
import { connectionLost } from '../errors';
import type { MysqlColumn } from '../schema/types';
import { hasInstantLiteral, textLiteral } from '../syntax';
import { bulkHeader } from '../write/bulk';
import { checkPackets, SAMPLE_QUERY, type Statement, sendCommand, socketOf } from './internals';
import { describeServer, type Server } from './server';
import type { HostSettings } from './settings';
import { SessionZone } from './zone';

const IN_TRANSACTION = 1;
const MOST_STATEMENTS = 16;
const FILE_PACKET_BYTES = 256 * 1024;

/**
 * Overrides what a server's own defaults could do to results, transactions and error texts. MySQL sorts whole
 * rows and fails on one too wide for its buffer, of which it takes only as much as it needs.
 */
const SESSION = `SET NAMES utf8mb4, SESSION autocommit = 1, completion_type = 'NO_CHAIN', sql_notes = 0,
  lc_messages = 'en_US', sql_select_limit = 18446744073709551615, sql_safe_updates = 0, sql_auto_is_null = 0,
  default_storage_engine = InnoDB, net_read_timeout = 600, net_write_timeout = 86400
  /*!80012 , sort_buffer_size = 67108864 */`;

// Like mysqldump, a session lifts the limit on a statement's time, which counts the wait for a slow sink.
// Each server takes the other's setting for a comment.
const NO_TIME_LIMIT =
  'SET sql_notes = 0 /*!50708 , max_execution_time = 0 */ /*M!100101 , max_statement_time = 0 */';

/** 10.5 hides triggers from a role without the TRIGGER right, and its bulk command runs them wrongly. */
const FIRST_MARIADB_FOR_BULK = 101_100;

export type Answer = (error: Error | null, result: unknown) => void;
type TextRows = (string | null)[][];

export class MysqlConnection implements Connection {
  readonly driver: Driver;
  /** The server has MariaDB's bulk command, and it is safe to use. */
  takesBulk: boolean;
  readonly peerAddress: string | undefined;
  serverId = '';
  openSibling!: (signal?: AbortSignal) => Promise<MysqlConnection>;
  server!: Server;
  zone!: SessionZone;
  /** Unknown after an error, which may have ended the transaction. */
  #inTransaction: boolean | undefined = false;
  #failure: Error | undefined;
  readonly #waiting = new Set<(error: Error) => void>();
  /** Prepared statements by their SQL, the one used longest ago first. */
  readonly #statements = new Map<string, Statement>();

  constructor(driver: Driver, takesBulk: boolean) {
    this.driver = driver;
    this.takesBulk = takesBulk;
    this.peerAddress = this.#socket.remoteAddress;
    driver.on('error', this.#onError);
    this.#socket.on('close', this.#onClose);
  }

  readonly #onError = (error: Error): void => this.#fail(error);
  readonly #onClose = (): void => this.#fail(connectionLost());

  /** For a driver that goes back to its owner. */
  stopListening(): void {
    this.driver.off('error', this.#onError);
    this.#socket.off('close', this.#onClose);
  }

  get #socket(): Socket {
    return socketOf(this.driver);
  }

  /** Sets the session up, and checks the server and the driver. */
  async start(host: HostSettings): Promise<void> {
    await this.run(NO_TIME_LIMIT);
    for (const sql of host.startup) await this.query(sql);
    if (host.timeZone) await this.query('SET time_zone = ?', [host.timeZone]);
    await this.run(SESSION);
    this.server = await describeServer(this, this.driver.threadId, host.allowsLoadData);
    this.serverId = this.server.id;
    this.takesBulk &&= this.server.version >= FIRST_MARIADB_FOR_BULK;
    this.zone = new SessionZone(this, this.server.zone, this.server.systemZone);
    await this.isolate(this.server.isolation);
    const sample = await this.prepare(SAMPLE_QUERY);
    await this.watch<void>((resolve, reject) => checkPackets(sample).then(resolve, reject));
    sample.close();
  }

  async isolate(level: string): Promise<void> {
    await this.run(`SET SESSION TRANSACTION ISOLATION LEVEL ${level}`);
  }

  async query(sql: string, parameters: readonly Parameter[] = []): Promise<QueryResult> {
    if (hasInstantLiteral(sql)) await this.zone.pin();
    // The driver escapes by a status flag, which SET STATEMENT leaves out of step with the session's mode.
    const values = parameters.map((value) =>
      value === null ? null : { toSqlString: () => textLiteral(value) },
    );
    const result = await this.#send((answer) => this.submit({ sql, values }, answer));
    return Array.isArray(result)
      ? { rows: result, affected: 0 }
      : { rows: [], affected: Number(result.affectedRows) };
  }

  /** For a statement with no result. `file` is all that the server gets, whatever file it names. */
  async run(sql: string, file?: readonly Buffer[]): Promise<ResultSetHeader> {
    const infileStreamFactory = file && (() => Readable.from(this.#packets(file)));
    return (await this.#send((answer) =>
      this.submit({ sql, infileStreamFactory }, answer),
    )) as ResultSetHeader;
  }

  protected submit(query: QueryOptions, answer: Answer): void {
    this.driver.query(query, answer);
  }

  /** Runs a statement that has a parameter for each column, once for each row in `rows`. */
  async runBulk(
    sql: string,
    columns: readonly MysqlColumn[],
    rows: readonly Buffer[],
  ): Promise<ResultSetHeader> {
    const statement = this.#statements.get(sql) ?? (await this.prepare(sql));
    this.#statements.delete(sql);
    this.#statements.set(sql, statement);
    for (const [oldSql, old] of [...this.#statements].slice(0, -MOST_STATEMENTS)) {
      this.#statements.delete(oldSql);
      old.close();
    }
    const parts = [bulkHeader(statement.id, columns), ...rows];
    return (await this.#send((answer) => sendCommand(this.driver, parts, answer))) as ResultSetHeader;
  }

  prepare(sql: string): Promise<Statement> {
    return this.watch((resolve, reject) => {
      this.driver.prepare(sql, (error, statement) =>
        error ? reject(error) : resolve(statement as unknown as Statement),
      );
    });
  }

  async inTransaction(): Promise<boolean> {
    if (this.#inTransaction === undefined) await this.run('DO 0');
    return this.#inTransaction === true;
  }

  /** Settles as `begin` says, or when the connection dies, of which the driver does not tell every command. */
  watch<Result>(
    begin: (resolve: (result: Result) => void, reject: (error: Error) => void) => void,
  ): Promise<Result> {
    if (this.#failure) return Promise.reject(this.#failure);
    let waiter: (error: Error) => void;
    return new Promise<Result>((resolve, reject) => {
      waiter = reject;
      this.#waiting.add(reject);
      // The driver tells only the command in hand that the link has died, and refuses the next in other words.
      begin(resolve, (error: Error & { fatal?: boolean }) =>
        error.fatal ? this.#fail(error) : reject(error),
      );
    }).finally(() => this.#waiting.delete(waiter));
  }

  holdProcess(holds: boolean): void {
    if (holds) this.#socket.ref();
    else this.#socket.unref();
  }

  traffic(): number {
    return this.#socket.bytesRead + this.#socket.bytesWritten;
  }

  async isServing(other: this): Promise<boolean> {
    // Of a proxy, only its answering at all can be known.
    if (this.server.isProxied || other.server.isProxied) return true;
    // A server that waits for the network is not working: the link is what has stopped.
    const { rows } = await this.query(
      `SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = ${other.driver.threadId} AND COMMAND <> 'Sleep'
       AND COALESCE(STATE, '') NOT IN ('Writing to net', 'Reading from net', 'Sending to client', 'Receiving from client')`,
    );
    return rows.length > 0;
  }

  async evict(other: this): Promise<void> {
    // After a restart, the id may belong to someone else's session, which only the client's port tells apart.
    if (/:\d+$/.test(other.server.client)) await this.#kill(other);
  }

  /** Call when a read ends. A server that sorts or waits goes on until it next writes to the closed socket. */
  async killIfAbandoned(): Promise<void> {
    if (!this.#failure || this.server.isProxied) return;
    let sibling: MysqlConnection | undefined;
    try {
      sibling = await this.openSibling(AbortSignal.timeout(CANCEL_TIMEOUT_MS));
      await sibling.#kill(this);
      await sibling.close();
    } catch {
      // The server is out of reach, or the session has ended by itself.
      sibling?.destroy();
    }
  }

  async #kill(other: MysqlConnection): Promise<void> {
    if (this.serverId !== other.serverId || other.server.isProxied) return;
    const { threadId } = other.driver;
    const { rows } = await this.query(
      'SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = ? AND HOST = ?',
      [`${threadId}`, other.server.client],
    );
    if (rows.length > 0 && threadId !== this.driver.threadId) await this.run(`KILL ${threadId}`);
  }

  async close(): Promise<void> {
    // The driver calls back once it has written its goodbye.
    if (this.#waiting.size === 0) await this.watch((resolve) => this.driver.end(resolve)).catch(() => {});
    this.destroy();
  }

  destroy(): void {
    this.#fail(connectionLost());
  }

  #fail(error: Error): void {
    this.#failure ??= Object.assign(error, { connectionEnded: true });
    for (const reject of this.#waiting) reject(this.#failure);
    this.#socket.destroy();
  }

  async #send(start: (answer: Answer) => void): Promise<TextRows | ResultSetHeader> {
    try {
      const result = await this.watch<TextRows | ResultSetHeader>((resolve, reject) => {
        start((error, answer) => (error ? reject(error) : resolve(answer as TextRows | ResultSetHeader)));
      });
      if (!Array.isArray(result)) this.#inTransaction = (result.serverStatus & IN_TRANSACTION) !== 0;
      return result;
    } catch (error) {
      this.#inTransaction = undefined;
      throw error;
    }
  }

  *#packets(file: readonly Buffer[]): Generator<Buffer> {
    const size = Math.min(FILE_PACKET_BYTES, this.server.packetBytes / 2);
    for (const data of file) {
      for (let start = 0; start < data.length; start += size) yield data.subarray(start, start + size);
    }
  }
}
