import { type NodeContext, RowlineError, type RowSet } from '@rowline/core';
import type { Connection, Dialect, Parameter, QueryResult, ReadOptions, ResultColumn } from '../dialect';
import type { BuiltStatement } from '../statements/statements';
import type { Table, TableName } from '../table';
import type { DatabaseInfo } from './database-info';
import { watchForSilence } from './watchdog';

/** A polite goodbye must not hold up an exit. */
const CLOSE_TIMEOUT_MS = 1000;

/** One connection, whose calls end on abort or with a dead peer, and throw only `RowlineError`s. */
export class Session {
  readonly database: DatabaseInfo;
  readonly dialect: Dialect;
  readonly #connection: Connection;
  #context: NodeContext;
  #onAbort: (() => void) | undefined;
  #open = true;
  #lost = false;

  constructor(database: DatabaseInfo, connection: Connection, context: NodeContext) {
    this.database = database;
    this.dialect = database.dialect;
    this.#connection = connection;
    this.#context = context;
    context.signal.addEventListener('abort', this.#abort);
  }

  /** False once it is closed, or after a transient error: the next try starts on a new connection. */
  get isOpen(): boolean {
    return this.#open;
  }

  /** It was closed by a transient error. */
  get wasLost(): boolean {
    return this.#lost;
  }

  /** For a pool: from now on it ends with this caller's signal or, while it is idle, with nobody's. */
  workFor(context: NodeContext | undefined, onAbort?: () => void): void {
    this.#onAbort = onAbort;
    this.#context.signal.removeEventListener('abort', this.#abort);
    this.#context = context ?? { log: this.#context.log, signal: new AbortController().signal };
    this.#context.signal.addEventListener('abort', this.#abort);
  }

  /** Sets whether it keeps Node running. Gives `false` if its driver leaves no choice. */
  holdProcess(holds: boolean): boolean {
    this.#connection.holdProcess?.(holds);
    return this.#connection.holdProcess !== undefined;
  }

  /** Calls into the dialect. Only with `blameRows` can the error be of kind `row`. */
  async run<Result>(call: (connection: Connection) => Promise<Result>, blameRows = false): Promise<Result> {
    const { log, signal } = this.#context;
    const server = `${this.dialect.name} at ${this.database.endpoint.address}`;
    const lost = (how: string): RowlineError =>
      new RowlineError('transient', 'DATABASE_UNAVAILABLE', `${server} ${how}`);
    let wentSilent = false;
    const stopWatching = watchForSilence(this.database, this.#connection, log, () => {
      wentSilent = true;
      this.destroy();
    });
    try {
      if (!this.#open) throw lost('is no longer connected');
      return await call(this.#connection);
    } catch (error) {
      signal.throwIfAborted();
      const explained = this.database.explain(
        wentSilent ? lost('has stopped answering') : error,
        server,
        blameRows,
      );
      this.#lost ||= explained.kind === 'transient';
      if (this.#lost) this.destroy();
      throw explained;
    } finally {
      stopWatching();
    }
  }

  query(sql: string, parameters?: readonly Parameter[]): Promise<QueryResult> {
    return this.run((connection) => connection.query(sql, parameters));
  }

  /** Runs a statement that the database's `statements` built. */
  async execute(statement: BuiltStatement, blameRows = false): Promise<QueryResult> {
    const { sql, parameters } = (await this.database.statements()).compile(statement);
    return this.run((connection) => connection.query(sql, parameters), blameRows);
  }

  table(name: TableName): Promise<Table | undefined> {
    return this.run((connection) => this.dialect.catalogue.table(connection, name));
  }

  describe(sql: string): Promise<readonly ResultColumn[]> {
    return this.run((connection) => this.dialect.reader.describe(connection, sql));
  }

  /** Stopping before the end destroys the session, as that is the only prompt way to stop a server. */
  async *read(sql: string, options: ReadOptions): AsyncGenerator<RowSet, void> {
    const reading = this.dialect.reader.read(this.#connection, sql, options)[Symbol.asyncIterator]();
    let finished = false;
    try {
      for (;;) {
        const next = await this.run(() => reading.next());
        finished = next.done === true;
        if (finished) return;
        yield next.value;
      }
    } finally {
      if (!finished) {
        this.destroy();
        await reading.return?.().catch(() => {});
      }
    }
  }

  /** Never throws. */
  async close(): Promise<void> {
    if (!this.#release()) return;
    const timer = setTimeout(() => this.#connection.destroy(), CLOSE_TIMEOUT_MS);
    await this.#connection.close().catch(() => this.#connection.destroy());
    clearTimeout(timer);
  }

  readonly destroy = (): void => {
    if (this.#release()) this.#connection.destroy();
  };

  readonly #abort = (): void => {
    this.destroy();
    this.#onAbort?.();
  };

  #release(): boolean {
    const wasOpen = this.#open;
    this.#open = false;
    this.#context.signal.removeEventListener('abort', this.#abort);
    return wasOpen;
  }
}
