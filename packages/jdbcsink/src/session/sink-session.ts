import {
  type Batch,
  messageOf,
  type NodeContext,
  type RowChange,
  rowChanges,
  type SinkSession,
  type SinkTransaction,
  type StateRequest,
  type StateStore,
  type TableRef,
  type TargetFacts,
  type TransactionOptions,
} from '@rowline/core';
import { borrowDatabase, openDatabase, type Pool, qualifiedName, type Session } from '@rowline/sql';
import { ChangeOrder } from '../replica/change-order';
import { ReplicaTransaction } from '../replica/replica-transaction';
import { type SinkSettings, tableSettings } from '../settings';
import type { StateTables } from '../state/state-tables';
import { rowKeys } from '../table/keys';
import { Notices } from '../table/notices';
import { tableNameOf, writeTargetOf } from '../table/target';
import type { TargetTable } from '../table/target-table';
import { outcomeOf, outcomeUnknown } from './lost-commit';
import { SqlSinkTransaction, type TransactionHost } from './sink-transaction';
import { TargetConnection } from './target-connection';

/** Moving a sequence can take a lock on the table, so a backlog does not do it for every transaction. */
const IDENTITY_EVERY_MS = 1000;

/** A sink's session with a database. It takes a connection from the job's pool for each transaction. */
export class SqlSinkSession implements SinkSession, TransactionHost {
  readonly settings: SinkSettings;
  readonly notices: Notices;
  rowsBefore = 0;
  expectsBadRows = false;
  readonly order: ChangeOrder = new ChangeOrder();
  readonly #pool: Pool;
  readonly #context: NodeContext;
  readonly #connections = new WeakMap<Session, TargetConnection>();
  /** The connection that it used last, which it asks for again, since `prepare` encodes for that one. */
  #latest: TargetConnection | undefined;
  /** The tables whose sequences are behind the ids that were written, by their names. */
  readonly #identityLags = new Map<string, TableRef>();
  #identityMovedAt = 0;
  #identityTimer: NodeJS.Timeout | undefined;
  #giveBack: (() => Promise<void>) | undefined;

  private constructor(pool: Pool, settings: SinkSettings, context: NodeContext) {
    this.#pool = pool;
    this.settings = settings;
    this.#context = context;
    this.notices = new Notices(context.log, settings);
  }

  static async open(settings: SinkSettings, context: NodeContext): Promise<SqlSinkSession> {
    const loan = settings.connection && (await borrowDatabase(settings.connection));
    const database = loan?.database ?? (await openDatabase(settings));
    // The caller's connection is shared with no other node, and no stop may cut a statement on it short.
    const own = loan ? { log: context.log, signal: new AbortController().signal } : context;
    const session = new SqlSinkSession(database.pool(own, 'write'), settings, own);
    session.#giveBack = loan?.giveBack;
    try {
      await session.#use((connection) => session.#checkOwnTable(connection));
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  get keyColumns(): readonly string[] | undefined {
    const encoder = this.#latest?.knownTable(undefined)?.encoder('insert');
    return encoder?.target.key.map((column) => column.name);
  }

  prepare(batch: Batch): number {
    let bytes = 0;
    try {
      for (const { op, table, rows } of rowChanges(batch)) {
        const encoded = this.#latest?.knownTable(table)?.encoder(op)?.encode(rows);
        if (!encoded?.isPassedThrough) bytes += rows.bytes;
      }
    } catch {
      // `apply` meets the same error, and can report it.
    }
    return bytes;
  }

  rowKeys({ table: ref, rows }: RowChange): readonly (string | undefined)[] {
    const table = this.#latest?.knownTable(ref);
    return table?.definition ? rowKeys(table.definition, table.settings, rows) : [];
  }

  async begin({ isolateRows = false }: TransactionOptions = {}): Promise<SinkTransaction> {
    const begin = async (): Promise<SinkTransaction> => {
      const lease = await this.#pool.acquire(this.#context, this.#latest?.session);
      return new SqlSinkTransaction(this, lease, this.#connectionOn(lease.session), isolateRows);
    };
    return new ReplicaTransaction(this, await begin(), begin);
  }

  async state(request: StateRequest): Promise<StateStore> {
    const use = <Result>(task: (state: StateTables) => Promise<Result>): Promise<Result> =>
      this.#use(async (connection) => task(await connection.state()));
    await use((state) => state.require(request));
    return {
      checkpoints: (job) => use((state) => state.checkpoints(job)),
      checkpointPages: (key, slots) => use((state) => state.checkpointPages(key, slots)),
      deleteCheckpoint: (key) => use((state) => state.deleteCheckpoint(key)),
      deadLetters: (job, afterId) => use((state) => state.deadLetters(job, afterId)),
      inspectTarget: () => this.#use(({ session }) => inspectTarget(session, this.settings)),
    };
  }

  /** Moves sequences past the ids that were written. */
  async finish(): Promise<void> {
    for (const [name, ref] of this.#identityLags) {
      await this.#use(async (connection) => {
        const { session } = connection;
        const table = (await connection.table(ref)).definition;
        if (table) await session.run(async (own) => session.dialect.catalogue.advanceIdentity?.(own, table));
      });
      this.#identityLags.delete(name);
    }
    this.#identityMovedAt = Date.now();
  }

  rest(): void {
    this.#pool.rest();
    if (this.#identityLags.size === 0) return;
    this.#identityTimer ??= setTimeout(async () => {
      await this.#finishOrWarn();
      this.#identityTimer = undefined;
      this.#pool.rest();
    }, IDENTITY_EVERY_MS);
  }

  async close(): Promise<void> {
    clearTimeout(this.#identityTimer);
    if (this.#latest?.session.isOpen && !this.#context.signal.aborted) await this.#finishOrWarn();
    await this.#pool.leave();
    await this.#giveBack?.();
  }

  async settleLostCommit(cause: unknown, transactionId: string | undefined, rows: number): Promise<void> {
    const { writeMode, delivery } = this.settings;
    const outcome = await outcomeOf(this.#pool, this.#context, transactionId);
    if (outcome === 'committed') return;
    if (outcome === 'rolled-back' || writeMode !== 'INSERT' || delivery === 'AT_LEAST_ONCE') throw cause;
    throw outcomeUnknown(rows, 'look in the table before loading them again');
  }

  async committed(rows: number, tables: Iterable<TargetTable>): Promise<void> {
    this.rowsBefore += rows;
    if (!this.settings.keepIdentity || this.settings.leavesSequences) return;
    for (const { definition, settings } of tables) {
      const name = tableNameOf(settings);
      if (definition?.columns.some((column) => column.identity))
        this.#identityLags.set(JSON.stringify(name), name);
    }
    // The rows are committed, so this must not fail the transaction. `finish` tries again, and does fail.
    if (Date.now() - this.#identityMovedAt >= IDENTITY_EVERY_MS) await this.#finishOrWarn();
  }

  async #checkOwnTable(connection: TargetConnection): Promise<void> {
    if (this.settings.tableName === undefined) return;
    const settings = tableSettings(this.settings, undefined);
    const { session } = connection;
    const table = settings.extension && (await session.table(tableNameOf(settings)));
    if (table) {
      // Checked first, so that bad options leave the table as it was.
      writeTargetOf(settings, table);
      await settings.extension?.prepare(session, table, this.#context);
    }
    await connection.table();
  }

  #use<Result>(task: (connection: TargetConnection) => Promise<Result>): Promise<Result> {
    return this.#pool.use(
      this.#context,
      (session) => task(this.#connectionOn(session)),
      this.#latest?.session,
    );
  }

  #connectionOn(session: Session): TargetConnection {
    this.#latest =
      this.#connections.get(session) ?? new TargetConnection(session, this.settings, this.#context.log);
    this.#connections.set(session, this.#latest);
    return this.#latest;
  }

  #finishOrWarn(): Promise<void> {
    return this.finish().catch((error) => this.#context.log.warn({}, messageOf(error)));
  }
}

async function inspectTarget(session: Session, settings: SinkSettings): Promise<TargetFacts> {
  const { database } = session.database.endpoint;
  if (settings.tableName === undefined) return { database, empty: false };
  const table = await session.table(tableNameOf(tableSettings(settings, undefined)));
  if (!table) return { database, empty: true };
  const { syntax } = session.dialect;
  const anyRow = syntax.limit(`SELECT 1 AS found FROM ${qualifiedName(syntax, table)} ORDER BY 1`, 1);
  // A role that may only insert cannot look, and the checkpoint then gets the benefit of the doubt.
  const empty = !table.deniedRights?.includes('SELECT') && (await session.query(anyRow)).rows.length === 0;
  return { database, empty, generation: table.generation };
}
