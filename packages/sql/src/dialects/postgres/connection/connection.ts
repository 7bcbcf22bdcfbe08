import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import { RowlineError } from '@rowline/core';
import type { Client, FieldDef, QueryArrayResult, Submittable } from 'pg';
import type { Connection, QueryResult } from '../../../dialect';
import { type CopyDataHandlers, CopyDataSplitter } from '../write/copy-data';

/** pg's protocol object, as it hands it to a custom query. */
interface Wire extends EventEmitter {
  readonly stream: Socket;
  query(sql: string): void;
  parse(statement: { text: string }): void;
  describe(target: { type: 'S' }): void;
  sync(): void;
}

interface Handlers {
  submit(wire: Wire): void;
  handleRowDescription?(message: { fields: FieldDef[] }): void;
  handleCopyInResponse?(wire: Wire): void;
}

const AS_TEXT = { getTypeParser: () => (text: string) => text };
const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);
const pidOf = (client: Client): string => `${(client as unknown as { processID: number }).processID}`;
const ignore = (): void => {};

/** A pg client with the three exchanges that it has no method for: describe, COPY in and COPY out. */
export class PostgresConnection implements Connection {
  readonly #client: Client;
  readonly #wire: Wire;
  #readyAt = 0;
  #isPooled = false;

  constructor(client: Client) {
    this.#client = client;
    this.#wire = client.connection as unknown as Wire;
    // An idle connection that fails reports it again to its next query.
    client.on('error', ignore);
    client.once('connect', () => {
      this.#readyAt = performance.now();
    });
  }

  /** Call before connecting. pg uses channel binding where it is offered, but cannot insist on it. */
  requireChannelBinding(): void {
    let offered = false;
    let bound = false;
    const refuse = (): void => {
      const message = 'the server did not offer the channel binding that jdbcUrl requires';
      const error = new RowlineError('fatal', 'NO_CHANNEL_BINDING', message);
      this.#wire.emit('error', error);
      this.destroy();
    };
    this.#wire.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      offered = 'encrypted' in this.#wire.stream && mechanisms.includes('SCRAM-SHA-256-PLUS');
      if (!offered) refuse();
    });
    this.#wire.on('authenticationSASLFinal', () => {
      bound = offered;
    });
    this.#wire.on('authenticationCleartextPassword', refuse).on('authenticationMD5Password', refuse);
    this.#wire.once('readyForQuery', () => bound || refuse());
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
    await this.#exchange({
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
    return fields;
  }

  /** Takes the server's `pg_backend_pid()`. A pooler makes up the one that it gives a client. */
  noteBackend(pid: string): void {
    this.#isPooled = pid !== pidOf(this.#client);
  }

  /** Resolves to the number of rows that the server stored. */
  async copyIn(sql: string, data: readonly Buffer[]): Promise<number> {
    let ended = false;
    // Piece by piece, so that `traffic` shows progress on a slow link and an error stops the upload.
    const send = (socket: Socket, index: number): void => {
      const piece = data[index];
      if (ended) return;
      if (piece === undefined) return void socket.write(COPY_DONE);
      const header = Buffer.from([0x64, 0, 0, 0, 0]);
      header.writeUInt32BE(piece.length + 4, 1);
      socket.cork();
      socket.write(header);
      socket.write(piece, () => send(socket, index + 1));
      socket.uncork();
    };
    try {
      return await this.#exchange({
        submit: (wire) => wire.query(sql),
        handleCopyInResponse: (wire) => send(wire.stream, 0),
      });
    } catch (error) {
      ended = true;
      // The end of the data can cross the refusal. PgBouncer 1.24 then awaits a reply to it, and never lends the
      // server out again, unless the next statement fails. In the aborted transaction, any does.
      if (this.#isPooled) await this.query('SELECT').catch(ignore);
      throw error;
    }
  }

  async copyOut(sql: string, rows: Omit<CopyDataHandlers, 'onOther'>): Promise<number> {
    const socket = this.#wire.stream;
    const parse = socket.listeners('data')[0] as (bytes: Buffer) => void;
    const splitter = new CopyDataSplitter({ ...rows, onOther: parse });
    const split = (chunk: Buffer): void => splitter.push(chunk);
    try {
      return await this.#exchange({
        submit: (wire) => {
          socket.on('data', split).off('data', parse);
          wire.query(sql);
        },
      });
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

  /** Runs a custom query until the server is ready again. Resolves to the row count of its COPY. */
  #exchange(handlers: Handlers): Promise<number> {
    return new Promise((resolve, reject) => {
      let copied = 0;
      const query = {
        handleRowDescription: ignore,
        handleDataRow: ignore,
        handleEmptyQuery: ignore,
        handleCommandComplete: ({ text }: { text: string }) => {
          if (text.startsWith('COPY ')) copied = Number(text.slice(5));
        },
        handleError: reject,
        handleReadyForQuery: () => resolve(copied),
        ...handlers,
      };
      this.#client.query(query as unknown as Submittable);
    });
  }
}
