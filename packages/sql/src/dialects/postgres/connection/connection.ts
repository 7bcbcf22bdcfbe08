import { addAbortListener } from 'node:events';
import type { NetConnectOpts, Socket } from 'node:net';
import { RowlineError } from '@rowline/core';
import type { Client, FieldDef, QueryArrayResult } from 'pg';
import type { Connection, QueryResult } from '../../../dialect';
import { requireVersion } from '../../../driver';
import { type CopyDataHandlers, CopyDataSplitter } from '../write/copy-data';
import { cancelStatement } from './cancel';
import {
  backendKey,
  type ExchangeHandlers,
  exchange,
  exchangeCopy,
  messageParser,
  onReplicationStart,
  type Wire,
  watchChannelBinding,
  wireOf,
} from './internals';

const LOWEST_VERSION = '13';
const AS_TEXT = { getTypeParser: () => (text: string) => text };
const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);
const COPY_FAIL = Buffer.from([0x66, 0, 0, 0, 5, 0]);
const NOTHING = Buffer.alloc(0);
const WRITE_BYTES = 256 * 1024;
const pidOf = (client: Client): string => `${backendKey(client).processID}`;
const ignore = (): void => {};

// A standby shares its primary's system identifier, but not the microsecond at which it started.
const SERVER = `SELECT current_setting('server_version'), current_setting('server_version_num'), version(),
  current_setting('transaction_read_only'), extract(epoch FROM pg_postmaster_start_time())`;

type CopyHandlers = Omit<CopyDataHandlers, 'onOther'>;

/** For a COPY that has other statements around it. */
export interface CopyInHooks {
  onRow?(fields: readonly (string | null)[]): void;
  /** Asked at the server's go-ahead. With `false`, the COPY is made to fail. */
  isWanted?(): boolean;
  beforeEnd?(): void;
}

export interface Server {
  /** 170004 for 17.4. */
  readonly version: number;
  readonly readOnly: boolean;
  /** It can check, while a statement runs, whether the client is still there. */
  readonly watchesClients: boolean;
}

/** A pg client with the three exchanges that it has no method for: describe, COPY in and COPY out. */
export class PostgresConnection implements Connection {
  server!: Server;
  serverId = '';
  peerAddress: string | undefined;
  openSibling?: () => Promise<PostgresConnection>;
  /** Opens a connection to the same server that takes the commands of the replication protocol. */
  openReplication?: () => Promise<PostgresConnection>;
  readonly #client: Client;
  readonly #wire: Wire;
  /** Where to send a request to cancel. An embedded server has no such place. */
  #cancelAddress: NetConnectOpts | undefined;
  #readyAt = 0;
  #isPooled = false;

  constructor(client: Client) {
    this.#client = client;
    this.#wire = wireOf(client);
    // An idle connection that fails reports it again to its next query.
    client.on('error', ignore);
  }

  get isOpen(): boolean {
    return this.#wire.stream.writable;
  }

  /** For a client that goes back to its owner. */
  stopListening(): void {
    this.#client.off('error', ignore);
  }

  /** Also checks the private parts of the driver that exist only after a login. */
  async logIn(requireBinding: boolean): Promise<void> {
    await (requireBinding ? this.#logInBound() : this.#client.connect());
    this.#readyAt = performance.now();
    backendKey(this.#client);
    messageParser(this.#wire);
    const { host, port } = this.#client;
    this.peerAddress = this.#wire.stream.remoteAddress;
    if (this.peerAddress) this.#cancelAddress = { host: this.peerAddress, port };
    else if (host.startsWith('/')) this.#cancelAddress = { path: `${host}/.s.PGSQL.${port}` };
  }

  async identifyServer(): Promise<void> {
    const [name, number, build, readOnly, startedAt] = (await this.query(SERVER)).rows[0] ?? [];
    requireVersion('PostgreSQL', name ?? '', LOWEST_VERSION);
    const version = Number(number);
    // On Windows, and before 15 on all but Linux, the setting for it is an error.
    const watchesClients = version >= 140_000 && /linux/.test(build ?? '');
    this.server = { version, readOnly: readOnly === 'on', watchesClients };
    this.serverId = startedAt ?? '';
  }

  async #logInBound(): Promise<void> {
    const message = 'the server did not offer the channel binding that jdbcUrl requires';
    const refusal = new RowlineError('fatal', 'NO_CHANNEL_BINDING', message);
    const isBound = watchChannelBinding(this.#wire, () => {
      this.#wire.emit('error', refusal);
      this.destroy();
    });
    await this.#client.connect();
    if (!isBound()) throw refusal;
  }

  /** Without parameters, `sql` may hold several statements, and the result is the last one's. */
  async query(
    sql: string,
    parameters?: readonly (string | Buffer | null)[],
  ): Promise<QueryResult & { readonly command: string }> {
    const config = { text: sql, values: parameters?.slice(), rowMode: 'array' as const, types: AS_TEXT };
    const results: QueryArrayResult | QueryArrayResult[] = await this.#client.query(config);
    const { rows, rowCount, command } = [results].flat().at(-1) as QueryArrayResult;
    return { rows, affected: rowCount ?? 0, command };
  }

  async describe(sql: string): Promise<readonly FieldDef[]> {
    let fields: readonly FieldDef[] = [];
    try {
      await exchange(this.#client, {
        submit: (wire) => {
          wire.stream.cork();
          wire.parse({ text: sql });
          wire.describe({ type: 'S' });
          wire.sync();
          wire.stream.uncork();
        },
        handleRowDescription: (message) => {
          fields = message.fields;
        },
      });
    } catch (error) {
      await this.#cancelIfAbandoned();
      throw error;
    }
    return fields;
  }

  /** Takes the server's `pg_backend_pid()`. A pooler makes up the one that it gives a client. */
  noteBackend(pid: string): void {
    this.#isPooled = pid !== pidOf(this.#client);
  }

  /** Resolves to the number of rows that the server stored. */
  async copyIn(sql: string, data: readonly Buffer[], hooks: CopyInHooks = {}): Promise<number> {
    let ended = false;
    // A part at a time, so that `traffic` shows progress on a slow link and an error stops the upload.
    const send = (socket: Socket, start: number): void => {
      if (ended) return;
      let next = start;
      socket.cork();
      for (let bytes = 0; next < data.length && bytes < WRITE_BYTES; next++) {
        const piece = data[next] as Buffer;
        const header = Buffer.from([0x64, 0, 0, 0, 0]);
        header.writeUInt32BE(piece.length + 4, 1);
        socket.write(header);
        socket.write(piece);
        bytes += piece.length;
      }
      if (next < data.length) socket.write(NOTHING, () => send(socket, next));
      else {
        hooks.beforeEnd?.();
        socket.write(COPY_DONE);
      }
      socket.uncork();
    };
    try {
      return await exchangeCopy(this.#client, {
        submit: (wire) => wire.query(sql),
        handleDataRow: ({ fields }) => hooks.onRow?.(fields),
        handleCopyInResponse: ({ stream }) =>
          hooks.isWanted?.() === false ? stream.write(COPY_FAIL) : send(stream, 0),
      });
    } catch (error) {
      ended = true;
      // The end of the data can cross the refusal. PgBouncer 1.24 then awaits a reply to it, and never lends the
      // server out again, unless the next statement fails. In the aborted transaction, any does.
      if (this.#isPooled) await this.query('SELECT').catch(ignore);
      throw error;
    }
  }

  copyOut(sql: string, rows: CopyHandlers): Promise<number> {
    return this.#receiveCopyData(sql, rows, exchangeCopy);
  }

  /** Runs START_REPLICATION. Between `onStart` and its end, `send` may be called. */
  async copyBoth(sql: string, handlers: CopyHandlers & { onStart(): void }): Promise<void> {
    onReplicationStart(this.#wire, handlers.onStart);
    await this.#receiveCopyData(sql, handlers, exchange);
  }

  send(message: Buffer): void {
    this.#wire.stream.write(message);
  }

  destroyOnAbort(signal: AbortSignal): void {
    const listening = addAbortListener(signal, () => this.destroy());
    this.#wire.stream.once('close', () => listening[Symbol.dispose]());
  }

  async #receiveCopyData<Result>(
    sql: string,
    rows: CopyHandlers,
    run: (client: Client, handlers: ExchangeHandlers) => Promise<Result>,
  ): Promise<Result> {
    const socket = this.#wire.stream;
    const parse = messageParser(this.#wire);
    const splitter = new CopyDataSplitter({ ...rows, onOther: parse });
    const split = (chunk: Buffer): void => splitter.push(chunk);
    try {
      return await run(this.#client, {
        submit: (wire) => {
          socket.on('data', split).off('data', parse);
          wire.query(sql);
        },
      });
    } catch (error) {
      await this.#cancelIfAbandoned();
      throw error;
    } finally {
      if (socket.listeners('data').includes(split)) socket.on('data', parse).off('data', split);
      if (splitter.unread) parse(splitter.unread);
    }
  }

  pause(): void {
    this.#wire.stream.pause();
  }

  resume(): void {
    this.#wire.stream.resume();
  }

  holdProcess(holds: boolean): void {
    if (holds) this.#wire.stream.ref?.();
    else this.#wire.stream.unref?.();
  }

  traffic(): number {
    const { bytesRead, bytesWritten, writableLength } = this.#wire.stream;
    return bytesRead + bytesWritten - writableLength;
  }

  async isServing(other: this): Promise<boolean> {
    // A pooler makes up its own process ids, and then only its answering at all can be known.
    const { rows } = await this.query(
      `SELECT pg_backend_pid() <> $1 OR EXISTS (SELECT FROM pg_stat_activity
         WHERE pid = $2 AND state NOT LIKE 'idle%' AND wait_event_type IS DISTINCT FROM 'Client')`,
      [pidOf(this.#client), pidOf(other.#client)],
    );
    return rows[0]?.[0] === 't';
  }

  async evict(other: this): Promise<void> {
    // After a restart, the id may belong to someone else's session.
    await this.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND usename = session_user
       AND application_name = current_setting('application_name') AND backend_start < now() - $2::interval`,
      [pidOf(other.#client), `${Math.floor(performance.now() - other.#readyAt)} ms`],
    );
  }

  close(): Promise<void> {
    return this.#client.end();
  }

  destroy(): void {
    this.#wire.stream.destroy();
  }

  /** A server that sorts, or waits for a lock, would go on until it next writes to the closed socket. */
  async #cancelIfAbandoned(): Promise<void> {
    if (!this.isOpen && this.#cancelAddress)
      await cancelStatement(this.#cancelAddress, backendKey(this.#client));
  }
}
