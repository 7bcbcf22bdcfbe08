import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type Batch,
  type Column,
  insertBatch,
  type NodeContext,
  type Row,
  type RowSet,
  rowChanges,
  rowSet,
  type Sink,
  type Source,
} from '@rowline/core';
import { type JdbcSinkOptions, jdbcSink, type TableSink } from '@rowline/jdbcsink';
import { type JdbcSource, type JdbcSourceOptions, jdbcSource } from '@rowline/jdbcsource';
import { type FlowReport, type PipeOptions, pipe } from '@rowline/runner';
import { afterAll, beforeAll, onTestFinished, type TestContext } from 'vitest';
import type { TestSession } from '../servers/client';
import { startProxy, type TestProxy } from '../servers/proxy';
import type { Capability, ConformanceDatabase, DialectProfile } from './profile';
import { log } from './quiet';

/** The database of one run of the suite, with the connectors pointed at it. Make it inside a `describe`. */
export class Bench {
  readonly profile: DialectProfile;
  #database?: ConformanceDatabase;
  #stateDir = '';
  #tables = 0;

  constructor(profile: DialectProfile) {
    this.profile = profile;
    beforeAll(async () => {
      this.#stateDir = await mkdtemp(join(tmpdir(), 'rowline-state-'));
      this.#database = await profile.createDatabase();
    });
    afterAll(async () => {
      await rm(this.#stateDir, { recursive: true, force: true });
      await this.#database?.drop();
    });
  }

  get database(): ConformanceDatabase {
    if (!this.#database) throw new Error('The database exists only while tests run');
    return this.#database;
  }

  needs(test: TestContext, capability: Capability): void {
    const reason = this.profile.lacks?.[capability];
    if (reason) test.skip(reason);
  }

  /** The suite writes names in double quotes; this puts them in the database's own. */
  sql(standard: string): string {
    return standard.replace(/"([^"]*)"/g, (_, name: string) => this.profile.quote(name));
  }

  /** Runs a statement without the dialect, and gives its rows as text. */
  async run(standard: string): Promise<(string | null)[][]> {
    return (await this.database.query(this.sql(standard))).map((row) => Object.values(row));
  }

  /** Runs a statement in a transaction that stays open. */
  async begin(standard: string): Promise<TestSession> {
    const session = await this.database.connect();
    onTestFinished(() => session.close());
    await session.query(this.profile.begin ?? 'BEGIN');
    await session.query(this.sql(standard));
    return session;
  }

  /** In upper case, which is the same name whether or not the database folds it. */
  newName(): string {
    return `T${++this.#tables}`;
  }

  async table(columns: Record<string, string>, constraint?: string): Promise<string> {
    const name = this.newName();
    const parts = Object.entries(columns).map(([column, type]) => `${this.profile.quote(column)} ${type}`);
    if (constraint) parts.push(this.sql(constraint));
    await this.database.query(`CREATE TABLE ${this.profile.quote(name)} (${parts.join(', ')})`);
    return name;
  }

  /** A table whose first column, `id`, is its primary key. */
  keyedTable(columns: Record<string, string> = {}, constraint?: string): Promise<string> {
    return this.table({ id: `${this.profile.ddl.integer} PRIMARY KEY`, ...columns }, constraint);
  }

  /** The whole table as text, read without the dialect, in the order of its first column. */
  contents(table: string): Promise<(string | null)[][]> {
    return this.run(`SELECT * FROM "${table}" ORDER BY 1`);
  }

  async ids(table: string): Promise<number[]> {
    return (await this.contents(table)).map(([id]) => Number(id));
  }

  get connection(): Pick<ConformanceDatabase, 'jdbcUrl' | 'credentials' | 'driverClassName'> {
    const { jdbcUrl, credentials, driverClassName } = this.database;
    return { jdbcUrl, credentials, driverClassName };
  }

  source(standard: string, options: Partial<JdbcSourceOptions> = {}): JdbcSource {
    return jdbcSource({ ...this.connection, query: this.sql(standard), ...options });
  }

  wholeTable(table: string): JdbcSource {
    return this.source(`SELECT * FROM "${table}" ORDER BY 1`);
  }

  sink(tableName: string, options: Partial<JdbcSinkOptions> = {}): TableSink {
    const sink = jdbcSink({ ...this.connection, tableName, ...options });
    onTestFinished(() => sink.close());
    return sink;
  }

  pipe(source: Source, sink: Sink, options: PipeOptions = {}): Promise<FlowReport> {
    return pipe(source, sink, { stateDir: this.#stateDir, log, ...options });
  }

  /** A proxy before the database, and the URL that leads through it. */
  async proxy(): Promise<{ proxy: TestProxy; jdbcUrl: string }> {
    const { host, port } = this.database;
    if (!host || !port || !this.database.jdbcUrlVia) {
      throw new Error('Give the database a host, a port and jdbcUrlVia, or say that it lacks "network"');
    }
    const proxy = await startProxy({ host, port });
    onTestFinished(() => proxy.close());
    return { proxy, jdbcUrl: this.database.jdbcUrlVia(proxy) };
  }
}

/** One read of a source, with no retries around it. */
export async function* rowSetsOf(source: Source, batchRows = 1000): AsyncGenerator<RowSet> {
  const context: NodeContext = { log, signal: new AbortController().signal };
  const plan = await source.plan(context);
  try {
    for (const part of plan.parts) {
      for await (const batch of part.read(context, { batchRows, once: true }))
        yield* rowChanges(batch).map(({ rows }) => rows);
    }
  } finally {
    await plan.close?.();
  }
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function rowsOf(source: Source): Promise<Row[]> {
  return (await collect(rowSetsOf(source))).flatMap((data) => data.rows());
}

/** A source of typed cells, as another database would give them. */
export function sourceOf(columns: readonly Column[], rows: readonly Row[]): Source {
  async function* read(): AsyncGenerator<Batch> {
    yield insertBatch(rowSet(columns, rows));
  }
  return {
    role: 'source',
    resumable: false,
    bounded: true,
    emits: ['insert'],
    repeatable: true,
    plan: async () => ({ identity: {}, parts: [{ id: '', read }] }),
  };
}

/** 1 to `count`. */
export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}
