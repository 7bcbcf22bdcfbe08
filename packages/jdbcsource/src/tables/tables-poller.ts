import { type Batch, isRowlineError, type NodeContext, type Position, type ReadRequest } from '@rowline/core';
import { type Database, displayName, type Pool } from '@rowline/sql';
import type { TablesSettings } from '../options';
import { FollowedTable } from './followed-table';
import { about, describeTables, selectionOf } from './source-tables';
import { joinPositions, splitPosition } from './table-positions';

/** How much may wait in memory for the rows that it refers to. */
const MOST_WAITING_BYTES = 4 * 1024 * 1024;
/** How often the foreign keys are read again while the list of tables stays the same. */
const DESCRIBE_EVERY_MS = 10 * 60_000;

/**
 * Polls many tables, one after another, so that no row goes before one that it refers to. A parent is committed
 * no later than its child. So rows wait until their parents' tables have been polled thoroughly once more, and
 * then all go in the order of their tables.
 */
export class TablesPoller {
  readonly #database: Database;
  readonly #pool: Pool;
  readonly #settings: TablesSettings;
  readonly #context: NodeContext;
  readonly #request: ReadRequest;
  /** As of the batches yielded. A table that is no longer chosen keeps its own, in case it comes back. */
  readonly #positions: Map<string, Position>;
  /** Those whose yielded rows no position covers yet. */
  readonly #unfinished = new Set<FollowedTable>();
  /** Parents first. */
  #tables: FollowedTable[] = [];
  #described = { names: '', at: 0 };
  #ticks = 0;
  /** Those that had rows lately, and so share the time for looking back. */
  #busyTables = 1;
  #label: string;

  constructor(
    database: Database,
    pool: Pool,
    settings: TablesSettings,
    context: NodeContext,
    request: ReadRequest,
  ) {
    this.#database = database;
    this.#pool = pool;
    this.#settings = settings;
    this.#context = context;
    this.#request = request;
    this.#positions = splitPosition(request.position);
    this.#label = request.position?.label ?? 'the start';
  }

  async *poll(isThorough: boolean): AsyncGenerator<Batch> {
    await this.#refresh();
    const startedAt = ++this.#ticks;
    let waitingBytes = 0;
    for (const table of this.#tables) {
      yield* this.#pollTable(table, isThorough);
      waitingBytes += table.waitingBytes;
      if (waitingBytes <= MOST_WAITING_BYTES) continue;
      yield* this.#deliver(this.#tables);
      waitingBytes = 0;
    }
    yield* this.#deliver(this.#tables);
    this.#busyTables = Math.max(1, this.#tables.filter(({ readAt }) => readAt > startedAt).length);
  }

  async *#pollTable(table: FollowedTable, isThorough: boolean): AsyncGenerator<Batch> {
    const startedAt = ++this.#ticks;
    const { poller, ancestors } = table;
    const lease = await this.#pool.acquire(this.#context);
    let reads = poller.reads;
    let isBacklog = false;
    try {
      for await (const batch of poller.poll(lease.session, { isThorough, share: 1 / this.#busyTables })) {
        if (poller.reads !== reads) table.readAt = ++this.#ticks;
        reads = poller.reads;
        table.hold(batch);
        isBacklog ||= table.waitingBytes > MOST_WAITING_BYTES;
        if (!isBacklog) continue;
        // Its parents are polled while this read waits.
        if (ancestors.size > 0) lease.leavePool();
        yield* this.#deliver([...ancestors, table]);
      }
    } catch (error) {
      await lease.session.close();
      throw isRowlineError(error) ? about(table, error) : error;
    } finally {
      lease.release();
    }
    if (isThorough) table.coveredAt = startedAt;
  }

  /** Yields what these tables hold. They come parents first, and with all their ancestors. */
  async *#deliver(tables: readonly FollowedTable[]): AsyncGenerator<Batch> {
    const neededAt = new Map<FollowedTable, number>();
    for (const table of tables.toReversed()) {
      if ((neededAt.get(table) ?? 0) > table.coveredAt) yield* this.#pollTable(table, true);
      if (table.waitingBytes === 0) continue;
      for (const parent of table.parents)
        neededAt.set(parent, Math.max(neededAt.get(parent) ?? 0, table.readAt));
    }

    const taken = tables.map((table) => ({ table, ...table.take() }));
    for (const { table, changes, position } of taken) {
      if (position) this.#positions.set(table.name, position);
      if (position && changes.length > 0) this.#label = `${position.label} in ${table.name}`;
      if (table.continues) this.#unfinished.add(table);
      else this.#unfinished.delete(table);
    }
    const changes = taken.flatMap((batch) => batch.changes);
    if (changes.length === 0 && !taken.some(({ position }) => position)) return;
    if (this.#unfinished.size > 0) yield { changes, continues: true };
    else yield { changes, position: joinPositions(this.#positions, this.#label) };
  }

  /** Takes up the tables that have been made since the last poll, and lets go of those that were dropped. */
  async #refresh(): Promise<void> {
    const { log } = this.#context;
    const described = await this.#pool.use(this.#context, async (session) => {
      const selection = await selectionOf(session, this.#settings);
      const names = selection.tables.map(displayName).join();
      const isKnown = names === this.#described.names;
      if (isKnown && Date.now() - this.#described.at < DESCRIBE_EVERY_MS) return undefined;
      if (!isKnown)
        log.info({ tables: selection.tables.length }, `following ${selection.tables.length} tables`);
      this.#described = { names, at: Date.now() };
      return describeTables(session, selection, this.#settings);
    });
    if (!described) return;
    if (this.#tables.length === 0) this.#busyTables = described.length;
    const known = new Map(this.#tables.map((table) => [table.name, table]));
    const placed = new Map<string, FollowedTable>();
    for (const source of described) {
      const request = { ...this.#request, position: this.#positions.get(source.name) };
      const table =
        known.get(source.name) ?? new FollowedTable(this.#database, source, this.#settings, log, request);
      table.parents = source.parents.flatMap((name) => placed.get(name) ?? []);
      table.ancestors = new Set(table.parents.flatMap((parent) => [...parent.ancestors, parent]));
      placed.set(source.name, table);
    }
    this.#tables = [...placed.values()];
  }
}
