import {
  type Batch,
  isRowlineError,
  messageOf,
  type NodeContext,
  quoted,
  RowlineError,
  type SinkWriter,
  type StateRequest,
  type TargetState,
  type WriteOptions,
  type WriteResult,
} from '@rowline/core';
import { type Database, openDatabase } from '@rowline/sql';
import { fillTransaction, withoutTable } from '../fill';
import type { SinkSettings } from '../settings';
import type { TableEncoder } from '../table/encoder';
import { RejectList } from '../table/reject-list';
import { TargetLink } from './link';
import { LostCommit } from './lost-commit';
import { Transaction } from './transaction';

/** Moving a sequence can take a lock on the table, so a backlog does not do it for every transaction. */
const IDENTITY_EVERY_MS = 1000;

/** Writes batches to one table, a transaction at a time, and never leaves the outcome of one to a guess. */
export class TableSinkWriter implements SinkWriter {
  readonly #database: Database;
  readonly #settings: SinkSettings;
  readonly #context: NodeContext;
  #link: TargetLink;
  #rowsBefore = 0;
  #expectsBadRows = false;
  #identityLags = false;
  #identityMovedAt = 0;
  #hasLoggedZone = false;

  private constructor(database: Database, link: TargetLink, settings: SinkSettings, context: NodeContext) {
    this.#database = database;
    this.#link = link;
    this.#settings = settings;
    this.#context = context;
  }

  static async open(settings: SinkSettings, context: NodeContext): Promise<TableSinkWriter> {
    const database = await openDatabase(settings);
    return new TableSinkWriter(
      database,
      await TargetLink.open(database, settings, context, true),
      settings,
      context,
    );
  }

  get keyColumns(): readonly string[] | undefined {
    return this.#link.encoder?.target.key.map((column) => column.name);
  }

  prepare({ data }: Batch): number {
    try {
      return this.#link.encoder?.encode(data).isPassedThrough ? 0 : data.bytes;
    } catch {
      // `write` meets the same error, and can report it.
      return 0;
    }
  }

  async write(batches: readonly Batch[], options: WriteOptions): Promise<WriteResult> {
    const outcome = await this.#commit(batches, options);
    const result =
      outcome instanceof LostCommit
        ? await outcome.settle(this.#settings, this.#context, options.checkpoint, {
            connect: () => this.#connected(),
            writeAgain: () => this.#commit(batches, options),
          })
        : outcome;
    this.#rowsBefore += result.written + result.skipped + result.rejected;
    this.#identityLags = this.#settings.keepIdentity ?? false;
    // The rows are committed, so this must not fail the write. `finish` tries again, and does fail.
    if (Date.now() - this.#identityMovedAt >= IDENTITY_EVERY_MS) {
      await this.finish().catch((error) => this.#context.log.warn({}, messageOf(error)));
    }
    return result;
  }

  async state(request: StateRequest): Promise<TargetState> {
    await (await this.#connected()).state.require(request);
    return {
      checkpoints: async (job) => (await this.#connected()).state.checkpoints(job),
      deleteCheckpoint: async (key) => (await this.#connected()).state.deleteCheckpoint(key),
      deadLetters: async (job, afterId) => (await this.#connected()).state.deadLetters(job, afterId),
      inspectTarget: async () => (await this.#connected()).inspect(),
    };
  }

  async finish(): Promise<void> {
    if (!this.#identityLags) return;
    const { session, encoder } = await this.#connected();
    const table = encoder?.target.table;
    if (table?.columns.some((column) => column.identity)) {
      await session.run(async (connection) => session.dialect.catalogue.advanceIdentity?.(connection, table));
    }
    this.#identityLags = false;
    this.#identityMovedAt = Date.now();
  }

  async close(): Promise<void> {
    if (this.#link.session.isOpen)
      await this.finish().catch((error) => this.#context.log.warn({}, messageOf(error)));
    await this.#link.session.close();
  }

  async #connected(): Promise<TargetLink> {
    if (!this.#link.session.isOpen)
      this.#link = await TargetLink.open(this.#database, this.#settings, this.#context, false);
    return this.#link;
  }

  /** Tries the fast way first. Before it blames a row, it makes sure that it knows the table as it now is. */
  async #commit(batches: readonly Batch[], options: WriteOptions): Promise<WriteResult | LostCommit> {
    const link = await this.#connected();
    const expectedBadRows = this.#expectsBadRows;
    let isolates = expectedBadRows;
    let hasLooked = false;
    const tableHasChanged = async (): Promise<boolean> => {
      if (hasLooked) return false;
      hasLooked = true;
      return link.reload();
    };
    for (;;) {
      const encoder = await link.fit(batches);
      if (!encoder && !options.checkpoint) return withoutTable(batches, options);
      if (encoder) this.#logZoneChanges(encoder, batches);
      const refusedEarly = batches.reduce(
        (sum, { data }) => sum + (encoder?.encode(data).refusals.length ?? 0),
        0,
      );
      if (refusedEarly > 0 && (await tableHasChanged())) continue;
      try {
        const outcome = await this.#transact(link, batches, options, isolates);
        if (outcome instanceof LostCommit) return outcome;
        if (outcome === 'stale') {
          if (await link.reload()) continue;
          throw new RowlineError(
            'transient',
            'TABLE_CHANGING',
            'the columns of the target table are being changed',
          );
        }
        this.#expectsBadRows = outcome.rejected > refusedEarly;
        // A failure that no single row causes is a key that came twice.
        if (isolates && !expectedBadRows && !this.#expectsBadRows) encoder?.expectRepeatedKeys();
        return outcome;
      } catch (error) {
        if (!isRowlineError(error, 'row') && !isRowlineError(error, 'fatal')) throw error;
        if (link.session.isOpen && (await tableHasChanged())) continue;
        if (error.kind !== 'row' || error.code === 'BAD_ROW' || isolates) throw error;
        isolates = true;
      }
    }
  }

  async #transact(
    link: TargetLink,
    batches: readonly Batch[],
    options: WriteOptions,
    isolates: boolean,
  ): Promise<WriteResult | LostCommit | 'stale'> {
    const table = link.encoder?.target.table ?? (await link.state.anyTable());
    const transaction = new Transaction(link.session, table);
    const stops = this.#settings.onRowError === 'STOP' && !options.isolateRows;
    const rejects = new RejectList(batches, this.#settings, stops, this.#rowsBefore);
    let result: WriteResult | undefined;
    try {
      if ((await transaction.begin()).layout !== table.layout && link.encoder) {
        await transaction.rollback();
        return 'stale';
      }
      result = await fillTransaction({ transaction, link, batches, options, rejects, isolates });
      await transaction.commit();
      return result;
    } catch (error) {
      if (result && !link.session.isOpen) return new LostCommit(error, transaction.id, result);
      await transaction.rollback();
      throw error;
    }
  }

  #logZoneChanges(encoder: TableEncoder, batches: readonly Batch[]): void {
    const columns = batches[0] ? encoder.mappingOf(batches[0].data.columns).zoneChanges : [];
    if (this.#hasLoggedZone || columns.length === 0) return;
    this.#hasLoggedZone = true;
    const { timeZone = 'UTC' } = this.#settings;
    const names = columns.map((name) => quoted(name)).join(', ');
    this.#context.log.info(
      { columns, timeZone },
      `for ${names}, times without a zone are taken as ${timeZone}; timeZone changes that`,
    );
  }
}
