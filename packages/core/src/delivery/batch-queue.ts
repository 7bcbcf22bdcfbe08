import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Batch, rowChanges, rowCount } from '../contracts/batch';
import { sizeOf } from '../contracts/rows';
import { RowlineError } from '../errors';
import type { Value } from '../value';

const GROUP_ROWS = 100_000;
const GROUP_BYTES = 8 * 1024 * 1024;
const JOB_BYTES = 16 * 1024 * 1024;
/** What a batch weighs apart from its rows, so that tiny ones cannot pile up. */
const BATCH_OVERHEAD_BYTES = 2048;
/** How far past its share a queue may grow to gather the `batchSize` that the user set. */
const STRETCH = 4;
/** A reader that is ahead stays still while a transaction opens, as it would delay each of those round trips. */
const HEAD_START_MS = 5;

/** The memory that all the queues of a job share. As much again is being written. */
export class MemoryBudget {
  /** The queues that hold batches now. Idle streams take no share. */
  readonly users = new Set<object>();

  get share(): number {
    return Math.min(GROUP_BYTES, JOB_BYTES / this.users.size);
  }
}

/** Batches that stand or fall together. */
export type Unit = readonly Batch[];

/** The batches of one transaction. */
export interface Group {
  readonly units: readonly Unit[];
  /** The remainder of a single unit that is too large for memory. It can be iterated only once. */
  readonly rest?: AsyncIterable<readonly Batch[]> | Iterable<readonly Batch[]>;
  /** Later batches could join it, if the sink asks for them. */
  readonly hasMore?: boolean;
  /** If it fails for a row, its halves are tried. */
  readonly canSplit?: boolean;
}

interface QueuedUnit {
  readonly batches: Batch[];
  rows: number;
  bytes: number;
  /** `filling`: it may take more rows, up to `batchSize`. `continues`: the source has more to come for it. */
  state: 'closed' | 'filling' | 'continues';
}

export interface QueueOptions {
  readonly batchSize: number | undefined;
  /** How long a unit waits to be filled to `batchSize`. */
  readonly flushMs: number;
  readonly budget?: MemoryBudget;
  /** Gives the memory that it has added to the batch's. */
  readonly onQueued?: (batch: Batch) => number | undefined;
}

/** Gathers batches into transactions for one writer, and makes the reader wait when it is far ahead. */
export class BatchQueue {
  readonly #options: QueueOptions;
  readonly #budget: MemoryBudget;
  readonly #units: QueuedUnit[] = [];
  #rows = 0;
  #bytes = 0;
  #state: 'open' | 'ended' | 'closed' = 'open';
  /** The last batch that was pushed `continues`. */
  #isInsideUnit = false;
  #wakeReader: (() => void) | undefined;
  #wakeWriter: (() => void) | undefined;

  constructor(options: QueueOptions) {
    this.#options = options;
    this.#budget = options.budget ?? new MemoryBudget();
  }

  get empty(): boolean {
    return this.#units.length === 0;
  }

  /** The user has set the most rows of a transaction. */
  get hasBatchSize(): boolean {
    return this.#options.batchSize !== undefined;
  }

  /** A `push` is waiting for room. */
  get isHoldingReader(): boolean {
    return this.#wakeReader !== undefined;
  }

  get closed(): boolean {
    return this.#state === 'closed';
  }

  /** Adds the next batch of a read. Resolves once there is room for more. */
  async push(batch: Batch): Promise<void> {
    for (let rest: Batch | undefined = batch; rest && this.#state === 'open'; ) {
      rest = this.#addSome(rest);
      // A source with data at hand would otherwise keep the writer from hearing its server's replies.
      await nextTurn();
      while (this.#isFull()) {
        // The share may have shrunk since the writer last looked.
        this.#wakeWriter?.();
        await new Promise<void>((resolve) => (this.#wakeReader = resolve));
      }
    }
  }

  /** Adds a whole unit at once, for a caller that holds its rows in memory anyway. */
  add(batches: Unit): Unit {
    const unit = this.#newUnit('closed');
    for (const batch of batches) this.#append(unit, batch);
    return unit.batches;
  }

  /** The units that `take` would give now. */
  peek(): Unit[] {
    return this.#units.slice(0, this.#unitsThatFit()).map((unit) => unit.batches);
  }

  /** The next transaction, or `undefined` when there will be no more. */
  async take(): Promise<Group | undefined> {
    const first = await this.#waitForUnit();
    if (!first) return undefined;
    if (first.state !== 'continues') return { units: this.#remove(this.#unitsThatFit()) };
    return { units: this.#remove(1), rest: this.#restOfUnit() };
  }

  /** Whether `take` has something to give within this time. */
  async hasMoreWithin(ms: number): Promise<boolean> {
    let isLate = false;
    const giveUp = (): void => {
      isLate = true;
      this.#wakeWriter?.();
    };
    const timer = Number.isFinite(ms) ? setTimeout(giveUp, ms) : undefined;
    while (this.#state === 'open' && this.empty && !isLate) {
      await new Promise<void>((resolve) => (this.#wakeWriter = resolve));
    }
    clearTimeout(timer);
    return !this.empty;
  }

  /** No more will be pushed. What is queued can still be taken, except for an unfinished transaction. */
  end(): void {
    if (this.#state === 'open') this.#state = 'ended';
    if (this.#units.at(-1)?.state === 'continues') this.#units.pop();
    this.#wakeWriter?.();
  }

  /** Drops what is queued, and whatever is pushed later. */
  close(): void {
    this.#state = 'closed';
    this.#units.length = 0;
    this.#budget.users.delete(this);
    this.#wakeWriter?.();
    this.#wakeReader?.();
  }

  /** Adds as much of the batch as the last unit takes, and gives the rest. */
  #addSome(batch: Batch): Batch | undefined {
    const { batchSize } = this.#options;
    const last = this.#units.at(-1);
    const [change, another] = batch.changes;
    const isBound = batch.continues || this.#isInsideUnit;
    if (batchSize === undefined || isBound || batch.position || another) {
      const unit = last?.state === 'continues' ? last : this.#newUnit('closed');
      unit.state = batch.continues ? 'continues' : 'closed';
      this.#isInsideUnit = batch.continues ?? false;
      this.#append(unit, batch);
      return undefined;
    }
    const unit = last?.state === 'filling' ? last : this.#newUnit('filling');
    const room = batchSize - unit.rows;
    if (!change || !('rows' in change) || change.rows.length <= room) {
      this.#append(unit, batch);
      return undefined;
    }
    const { rows } = change;
    this.#append(unit, { ...batch, changes: [{ ...change, rows: rows.slice(0, room) }] });
    return { changes: [{ ...change, rows: rows.slice(room, rows.length) }] };
  }

  #newUnit(state: QueuedUnit['state']): QueuedUnit {
    const last = this.#units.at(-1);
    if (last) last.state = 'closed';
    const unit: QueuedUnit = { batches: [], rows: 0, bytes: 0, state };
    this.#units.push(unit);
    this.#budget.users.add(this);
    return unit;
  }

  #append(unit: QueuedUnit, batch: Batch): void {
    const rows = rowCount(batch);
    const bytes = bytesOf(batch) + (this.#options.onQueued?.(batch) ?? 0);
    unit.batches.push(batch);
    unit.rows += rows;
    unit.bytes += bytes;
    this.#rows += rows;
    this.#bytes += bytes;
    const isFilled = unit.rows === this.#options.batchSize || unit.bytes >= this.#budget.share * STRETCH;
    if (unit.state === 'filling' && isFilled) unit.state = 'closed';
    this.#wakeWriter?.();
  }

  /** Waits until the first unit can be written. */
  async #waitForUnit(): Promise<QueuedUnit | undefined> {
    let flushTimer: NodeJS.Timeout | undefined;
    while (this.#state === 'open' && !this.#isReady()) {
      const [first] = this.#units;
      if (first?.state === 'filling') {
        flushTimer ??= setTimeout(() => {
          first.state = 'closed';
          this.#wakeWriter?.();
        }, this.#options.flushMs);
      }
      await new Promise<void>((resolve) => (this.#wakeWriter = resolve));
    }
    clearTimeout(flushTimer);
    return this.#units[0];
  }

  async *#restOfUnit(): AsyncGenerator<readonly Batch[]> {
    for (let piece = await this.#waitForUnit(); piece; piece = await this.#waitForUnit()) {
      yield this.#remove(1).flat();
      if (piece.state === 'closed') return;
    }
    throw new RowlineError('transient', 'UNFINISHED_TRANSACTION', 'the read ended inside a transaction');
  }

  /** How many of the first units make one transaction. */
  #unitsThatFit(): number {
    const { batchSize: mostRows = GROUP_ROWS } = this.#options;
    let rows = 0;
    let bytes = 0;
    for (const [index, unit] of this.#units.entries()) {
      rows += unit.rows;
      const fits = unit.state === 'closed' && rows <= mostRows && bytes < this.#budget.share;
      if (index > 0 && !fits) return index;
      bytes += unit.bytes;
    }
    return this.#units.length;
  }

  #remove(count: number): Unit[] {
    const units = this.#units.splice(0, count);
    for (const { rows, bytes } of units) {
      this.#rows -= rows;
      this.#bytes -= bytes;
    }
    if (this.empty) this.#budget.users.delete(this);
    if (this.#wakeReader) setTimeout(this.#wakeReader, HEAD_START_MS);
    this.#wakeReader = undefined;
    return units.map((unit) => unit.batches);
  }

  #isOverLimit(): boolean {
    return this.#rows >= GROUP_ROWS || this.#bytes >= this.#budget.share;
  }

  /** A transaction that continues is held back while it fits in memory, where it can be tried again. */
  #isReady(): boolean {
    const state = this.#units[0]?.state;
    return state === 'closed' || (state === 'continues' && this.#isOverLimit());
  }

  #isFull(): boolean {
    return this.#state === 'open' && this.#isReady() && this.#isOverLimit();
  }
}

function bytesOf(batch: Batch): number {
  const { position, rejects = [] } = batch;
  // A position that remembers many rows can outweigh them.
  let bytes = BATCH_OVERHEAD_BYTES + (position ? (position.bytes ?? sizeOf(position.value as Value)) : 0);
  bytes += batch.merged?.bytes ?? 0;
  for (const { rows } of rowChanges(batch)) bytes += rows.bytes;
  for (const { record, error } of rejects) bytes += record.length + error.length;
  return bytes;
}
