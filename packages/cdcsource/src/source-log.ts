import { type NodeContext, RowlineError } from '@rowline/core';
import {
  type LogSession,
  listTables,
  openDatabase,
  type Session,
  type SourceTable,
  selectTables,
} from '@rowline/sql';
import type { Settings } from './options';

export interface Catalogue {
  readonly defaultSchema: string;
  readonly tables: readonly SourceTable[];
}

/** A connection to the source with its log, whose calls throw only `RowlineError`s. */
export class SourceLog {
  readonly log: LogSession;
  readonly #session: Session;
  readonly #settings: Settings;
  readonly #signal: AbortSignal;

  private constructor(session: Session, log: LogSession, settings: Settings, signal: AbortSignal) {
    this.log = log;
    this.#session = session;
    this.#settings = settings;
    this.#signal = signal;
  }

  static async open(settings: Settings, context: NodeContext, name: string): Promise<SourceLog> {
    const database = await openDatabase(settings);
    const changeLog = await database.dialect.log?.();
    if (!changeLog) {
      const message = `Rowline cannot follow the log of ${database.dialect.name}; poll it with jdbcsource`;
      throw new RowlineError('config', 'NOT_SUPPORTED', message, { option: 'jdbcUrl' });
    }
    const session = await database.connect(context);
    const request = { ...context, name, isTemporary: settings.isTemporary };
    try {
      const log = await session.run((connection) => changeLog.open(connection, request));
      return new SourceLog(session, log, settings, context.signal);
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** For a call that works on the session's own connection. */
  ask<Result>(call: (log: LogSession) => Promise<Result>): Promise<Result> {
    return this.#session.run(() => call(this.log));
  }

  /** For a call that works on another connection, during which the session's own is rightly silent. */
  async wait<Result>(call: Promise<Result>): Promise<Result> {
    try {
      return await call;
    } catch (error) {
      this.#signal.throwIfAborted();
      const { database, dialect } = this.#session;
      throw database.explain(error, `${dialect.name} at ${database.endpoint.address}`);
    }
  }

  /** The selected tables, as they are now. */
  async catalogue(): Promise<Catalogue> {
    const { defaultSchema, tables: all } = await listTables(this.#session);
    const selected = selectTables(all, this.#settings);
    return { defaultSchema, tables: await this.ask((log) => log.describe(selected)) };
  }

  close(): Promise<void> {
    return this.#session.close();
  }
}

export async function withSourceLog<Result>(
  settings: Settings,
  context: NodeContext,
  name: string,
  task: (source: SourceLog) => Promise<Result>,
): Promise<Result> {
  const source = await SourceLog.open(settings, context, name);
  return task(source).finally(() => source.close());
}
