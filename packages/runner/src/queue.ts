import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Batch } from '@rowline/core';

const GROUP_ROWS = 50_000;
const GROUP_BYTES = 8 * 1024 * 1024;
const JOB_BYTES = 16 * 1024 * 1024;
/** What a batch weighs apart from its rows, so that tiny ones cannot pile up. */
const BATCH_OVERHEAD_BYTES = 2048;
/** How far past its share a queue may grow to gather the `batchSize` that the user set. */
const STRETCH = 4;

/** A reader that is ahead stays still while a transaction opens, as it would delay each of those round trips. */
const HEAD_START_MS = 5;

/** The memory that all the queues of a job share. As much again is being written. */
export class Budget {
  queues = 0;

  get share(): number {
    return Math.min(GROUP_BYTES, JOB_BYTES / this.queues);
  }
}

/** The batches of one transaction. */
export interface Group {
  readonly batches: readonly Batch[];
  /** They make up one batch of the user's `batchSize`, and so stand or fall together. */
  readonly atomic: boolean;
}

interface OpenGroup extends Group {
  readonly batches: Batch[];
  rows: number;
  bytes: number;
}

export interface QueueOptions {
  readonly batchSize: number | undefined;
  readonly flushMs: number;
  readonly budget: Budget;
  /** Gives the memory that it has added to the batch's. */
  readonly onQueued: (batch: Batch) => number | undefined;
}

/** Gathers one reader's batches into transactions for one writer. Close it when done. */
export class BatchQueue {
  readonly #options: QueueOptions;
  readonly #groups: OpenGroup[] = [];
  #rows = 0;
  #bytes = 0;
  #ended = false;
  #closed = false;
  #isReaderWaiting = false;
  #wakeReader: (() => void) | undefined;
  #wakeWriter: (() => void) | undefined;

  constructor(options: QueueOptions) {
    this.#options = options;
    options.budget.queues++;
  }

  get empty(): boolean {
    return this.#groups.length === 0;
  }

  /** Resolves once there is room for more. */
  async push(batch: Batch): Promise<void> {
    const { batchSize } = this.#options;
    const { data } = batch;
    const atomic = batchSize !== undefined && !batch.position;
    let start = 0;
    do {
      if (this.#closed) return;
      const group = this.#groupFor(atomic ? Math.min(1, data.length) : data.length, atomic);
      const end = atomic ? Math.min(data.length, start + batchSize - group.rows) : data.length;
      const whole = end - start === data.length;
      this.#add(group, whole ? batch : { ...(start === 0 && batch), data: data.slice(start, end) });
      start = end;
      // A source with data at hand would otherwise keep the writer from hearing its server's replies.
      await nextTurn();
      while (this.#isFull()) {
        this.#isReaderWaiting = true;
        await new Promise<void>((resolve) => (this.#wakeReader = resolve));
        this.#isReaderWaiting = false;
      }
    } while (start < data.length);
  }

  /** The next transaction, or `undefined` when there will be no more. */
  async take(): Promise<Group | undefined> {
    let overdue = false;
    let timer: NodeJS.Timeout | undefined;
    for (;;) {
      const [group] = this.#groups;
      if (this.#ended || (group && (overdue || this.#isReady(group)))) break;
      if (group) {
        timer ??= setTimeout(() => {
          overdue = true;
          this.#wakeWriter?.();
        }, this.#options.flushMs);
      }
      await new Promise<void>((resolve) => (this.#wakeWriter = resolve));
    }
    clearTimeout(timer);
    const group = this.#groups.shift();
    this.#rows -= group?.rows ?? 0;
    this.#bytes -= group?.bytes ?? 0;
    if (this.#isReaderWaiting) setTimeout(() => this.#wakeReader?.(), HEAD_START_MS);
    return group;
  }

  /** No more will be pushed. What is queued can still be taken. */
  end(): void {
    this.#ended = true;
    this.#wakeWriter?.();
  }

  /** Drops what is queued, and whatever is pushed later. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#options.budget.queues--;
    this.#groups.length = 0;
    this.end();
    this.#wakeReader?.();
  }

  #groupFor(rows: number, atomic: boolean): OpenGroup {
    const last = this.#groups.at(-1);
    const mostRows = this.#options.batchSize ?? GROUP_ROWS;
    if (last?.atomic === atomic && last.rows + rows <= mostRows && !this.#isHeavy(last)) return last;
    const group = { batches: [], atomic, rows: 0, bytes: 0 };
    this.#groups.push(group);
    return group;
  }

  #add(group: OpenGroup, batch: Batch): void {
    const { data, position, rejects = [] } = batch;
    // A position that remembers a large tie can outweigh its rows.
    const positionBytes = position ? JSON.stringify(position).length : 0;
    const bytes = rejects.reduce(
      (total, { record, error }) => total + record.length + error.length,
      BATCH_OVERHEAD_BYTES + positionBytes + data.bytes + (this.#options.onQueued(batch) ?? 0),
    );
    group.batches.push(batch);
    group.rows += data.length;
    group.bytes += bytes;
    this.#rows += data.length;
    this.#bytes += bytes;
    this.#wakeWriter?.();
  }

  #isHeavy(group: OpenGroup): boolean {
    return group.bytes >= this.#options.budget.share * (group.atomic ? STRETCH : 1);
  }

  #isReady(group: OpenGroup): boolean {
    if (!group.atomic || this.#groups.length > 1) return true;
    return group.rows === this.#options.batchSize || this.#isHeavy(group);
  }

  #isFull(): boolean {
    const [group] = this.#groups;
    if (!group || !this.#isReady(group)) return false;
    return this.#rows >= GROUP_ROWS || this.#bytes >= this.#options.budget.share;
  }
}
