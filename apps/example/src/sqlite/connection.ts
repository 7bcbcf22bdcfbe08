import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { RowlineError } from '@rowline/core';
import { badUrl, type Connection, type Endpoint, type Parameter, type QueryResult } from '@rowline/sql';
import sqlite, { type Database, type Statement } from 'node-sqlite3-wasm';

/**
 * The driver locks a whole file even to read it, so a source would shut out a sink on the same file.
 * Instead, the connections of one process share a handle and take turns on it.
 */
interface SharedFile {
  readonly handle: Database;
  connections: number;
  lastTurn: Promise<void>;
}

const openFiles = new Map<string, SharedFile>();

function openFile(path: string): SharedFile {
  const handle = new sqlite.Database(path);
  const hash = (value: unknown): number => createHash('sha1').update(String(value)).digest().readUInt32BE();
  handle.function('rowline_hash', hash, { deterministic: true });
  handle.function('rowline_float', Number, { deterministic: true });
  return { handle, connections: 0, lastTurn: Promise.resolve() };
}

/** The driver does not roll back the journal of a killed process, and would show half of its transaction. */
function refuseUnfinished(path: string): void {
  const hasJournal = (): boolean => existsSync(`${path}-journal`);
  // Looking twice tells a journal with no owner from one whose owner has just committed.
  if (!hasJournal() || existsSync(`${path}.lock`) || !hasJournal()) return;
  const remedy = 'roll it back by running "PRAGMA quick_check" on the file in the sqlite3 shell';
  throw new RowlineError(
    'fatal',
    'UNFINISHED_TRANSACTION',
    `${path} has an unfinished transaction; ${remedy}`,
  );
}

export class SqliteConnection implements Connection {
  readonly #path: string;
  readonly #file: SharedFile;
  readonly #statements = new Set<Statement>();
  #endTurn?: () => void;
  #open = true;

  constructor(path: string) {
    this.#path = path;
    this.#file = openFiles.get(path) ?? openFile(path);
    this.#file.connections++;
    openFiles.set(path, this.#file);
  }

  /** Waits for the handle, and keeps it afterwards for as long as a transaction is open. */
  async use<Result>(work: (handle: Database) => Result): Promise<Result> {
    const file = this.#file;
    if (!this.#endTurn) {
      const previous = file.lastTurn;
      let endTurn = (): void => {};
      file.lastTurn = new Promise((end) => {
        endTurn = end;
      });
      await previous;
      // The driver is synchronous: without this, a long job would starve timers and signals.
      await setImmediate();
      this.#endTurn = endTurn;
    }
    try {
      if (!this.#open) throw new RowlineError('transient', 'DATABASE_UNAVAILABLE', 'the file was closed');
      refuseUnfinished(this.#path);
      return work(file.handle);
    } finally {
      if (!this.#open || !file.handle.inTransaction) this.#giveWay();
    }
  }

  /** Call it inside `use`. A statement holds the file's lock until `release`, or until the connection ends. */
  prepare(sql: string): Statement {
    const statement = this.#file.handle.prepare(sql);
    this.#statements.add(statement);
    return statement;
  }

  release(statement: Statement): void {
    if (!this.#statements.delete(statement)) return;
    try {
      statement.finalize();
    } catch {
      // SQLite repeats the statement's last error here, which has been thrown once already.
    }
  }

  query(sql: string, parameters: readonly Parameter[] = []): Promise<QueryResult> {
    return this.use((handle) => ({
      rows: handle
        .all(sql, [...parameters])
        .map((row) => Object.values(row).map((value) => value?.toString() ?? null)),
      affected: Number(handle.get('SELECT changes() AS count')?.count),
    }));
  }

  async close(): Promise<void> {
    this.destroy();
  }

  destroy(): void {
    if (!this.#open) return;
    this.#open = false;
    const { handle } = this.#file;
    for (const statement of this.#statements) this.release(statement);
    if (this.#endTurn && handle.inTransaction) handle.exec('ROLLBACK');
    this.#giveWay();
    if (--this.#file.connections > 0) return;
    openFiles.delete(this.#path);
    handle.close();
  }

  #giveWay(): void {
    this.#endTurn?.();
    this.#endTurn = undefined;
  }
}

export function endpoint(url: string): Endpoint<SqliteConnection> {
  const file = /^jdbc:sqlite:(?!:|file:)([^?]+)$/.exec(url)?.[1];
  if (!file) throw badUrl('must be jdbc:sqlite: and the path of a file, with no properties');
  const path = resolve(file);
  return { address: path, database: path, secrets: [], connect: async () => new SqliteConnection(path) };
}
