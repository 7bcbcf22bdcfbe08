import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type Applied,
  type Batch,
  fromRecords,
  insertBatch,
  isRowlineError,
  RowlineError,
} from '@rowline/core';
import {
  BatchQueue,
  commitBisecting,
  DEFAULT_BATCH_ROWS,
  refuseEmptied,
  rowCount,
  type Unit,
} from '@rowline/core/internal';
import type { SinkSettings } from '../settings';
import type { DirectWriter } from './direct-writer';
import type { Outcome } from './outcome';

/** Fewer rows than this are not worth a turn of the event loop to encode ahead. */
const FEWEST_PREPARED_ROWS = 100;

interface Call {
  readonly records: readonly object[];
  readonly outcome: Outcome;
  /** The units of the call that are not committed yet. */
  readonly pending: Set<Unit>;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/** Where a batch came from. */
interface Origin {
  readonly call: Call;
  readonly firstRecord: number;
}

/** Thrown to roll back a transaction whose skipped rows cannot be shared out among its calls. */
const UNCLEAR_SKIPS = Symbol('unclear skips');

/** Lets concurrent calls of `write` share transactions, with each call ending as it would have alone. */
export class WriteCalls {
  readonly #writer: DirectWriter;
  readonly #settings: SinkSettings;
  readonly #queue: BatchQueue;
  readonly #origins = new WeakMap<Batch, Origin>();
  readonly #calls = new Set<Call>();
  #draining: Promise<void> | undefined;

  constructor(writer: DirectWriter, settings: SinkSettings) {
    this.#writer = writer;
    this.#settings = settings;
    // A size of 0 gives each replacement a transaction of its own.
    this.#queue = new BatchQueue({ batchSize: this.#replaces ? 0 : settings.batchSize, flushMs: 0 });
  }

  /** Resolves once all the records are committed. */
  write(records: readonly object[]): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const outcome = { written: 0, skipped: 0, rejects: [] };
      const call: Call = { records, outcome, pending: new Set(), resolve, reject };
      const batches = this.#batchesOf(call);
      if (batches.length === 0) return resolve(outcome);
      const { batchSize, onRowError } = this.#settings;
      const isAllOrNothing = this.#replaces || (batchSize === undefined && onRowError === 'STOP');
      for (const unit of isAllOrNothing ? [batches] : batches.map((batch) => [batch])) {
        call.pending.add(this.#queue.add(unit));
      }
      this.#calls.add(call);
      this.#draining ??= this.#drain();
    });
  }

  /** Waits for the calls in progress. */
  async idle(): Promise<void> {
    while (this.#draining) await this.#draining;
  }

  get #replaces(): boolean {
    return this.#settings.writeMode === 'OVERWRITE';
  }

  #batchesOf(call: Call): Batch[] {
    const size = this.#settings.batchSize ?? DEFAULT_BATCH_ROWS;
    const batches: Batch[] = [];
    if (this.#replaces) {
      batches.push({ changes: [{ op: 'deleteWhere', where: [] }] });
      this.#origins.set(batches[0] as Batch, { call, firstRecord: 0 });
    }
    for (let firstRecord = 0; firstRecord < call.records.length; firstRecord += size) {
      const rows = fromRecords(call.records.slice(firstRecord, firstRecord + size));
      const batch = insertBatch({ ...rows, locate: (row) => `row ${firstRecord + row + 1}` });
      this.#origins.set(batch, { call, firstRecord });
      batches.push(batch);
    }
    return batches;
  }

  async #drain(): Promise<void> {
    // Lets the calls of the same tick join the first transaction.
    await undefined;
    while (!this.#queue.empty) {
      const units = (await this.#queue.take())?.units ?? [];
      await Promise.all([this.#write(units), this.#prepare(this.#queue.peek())]);
    }
    this.#draining = undefined;
  }

  /** Encodes in the gaps of the write in progress. */
  async #prepare(units: readonly Unit[]): Promise<void> {
    for (const batch of units.flat()) {
      if (rowCount(batch) < FEWEST_PREPARED_ROWS) continue;
      await nextTurn();
      this.#writer.session?.prepare?.(batch);
    }
  }

  async #write(units: readonly Unit[]): Promise<void> {
    const fail = (unit: Unit, error: unknown): void => this.#fail(this.#callOf(unit), error);
    try {
      await commitBisecting({ units }, (group) => this.#commit(group.units), fail);
    } catch (error) {
      // The calls still queued would each wait out the same outage again.
      if (isRowlineError(error, 'transient')) for (const call of this.#calls) this.#fail(call, error);
      else for (const unit of units) if (this.#callOf(unit).pending.has(unit)) fail(unit, error);
    }
  }

  async #commit(given: readonly Unit[]): Promise<void> {
    const units = given.filter((unit) => this.#calls.has(this.#callOf(unit)));
    if (units.length === 0) return;
    const results = await this.#transact([units.flat()]).catch((error: unknown) => {
      if (error !== UNCLEAR_SKIPS) throw error;
      return this.#transact(units);
    });
    for (const [batches, applied] of results) this.#count(batches, applied);
    for (const unit of units) {
      const call = this.#callOf(unit);
      call.pending.delete(unit);
      if (call.pending.size === 0 && this.#calls.delete(call)) call.resolve(call.outcome);
    }
  }

  /** One transaction, with an `apply` for each piece. */
  async #transact([first = [], ...others]: readonly Unit[]): Promise<Map<Unit, Applied>> {
    const results = new Map<Unit, Applied>();
    const afterApply = (batches: Unit, applied: Applied): void => {
      const isShared = this.#callOf(batches) !== this.#callOf(batches.slice(-1));
      if (isShared && applied.skipped > 0 && applied.written > 0) throw UNCLEAR_SKIPS;
      if (this.#replaces) refuseEmptied({ written: applied.written, rejected: applied.rejects.length });
      results.set(batches, applied);
    };
    await this.#writer.commit(() => {
      results.clear();
      return [
        { units: [first], rest: others.length > 0 ? others : undefined },
        { afterApply, onlyCount: !this.#replaces },
      ];
    });
    return results;
  }

  #count(batches: Unit, { skipped, rejects }: Applied): void {
    const good = batches.map(rowCount);
    for (const { batch, row, error, column, place } of rejects) {
      const { call, firstRecord } = this.#originOf(batches[batch]);
      call.outcome.rejects.push({ record: call.records[firstRecord + row] as object, error, column, place });
      good[batch] = (good[batch] as number) - 1;
    }
    let skipsLeft = skipped;
    for (const [index, rows] of good.entries()) {
      const { outcome } = this.#originOf(batches[index]).call;
      const share = Math.min(skipsLeft, rows);
      skipsLeft -= share;
      outcome.skipped += share;
      outcome.written += rows - share;
    }
  }

  #fail(call: Call, error: unknown): void {
    if (!this.#calls.delete(call)) return;
    const { written, rejects } = call.outcome;
    const refused = rejects.length > 0 ? `, and ${rejects.length} refused` : '';
    const progress = `; before it, ${written} records of this call were committed${refused}`;
    const isPartway = isRowlineError(error) && written + rejects.length > 0;
    call.reject(
      isPartway ? new RowlineError(error.kind, error.code, error.message + progress, error.details) : error,
    );
  }

  #callOf(unit: Unit): Call {
    return this.#originOf(unit[0]).call;
  }

  #originOf(batch: Batch | undefined): Origin {
    return this.#origins.get(batch as Batch) as Origin;
  }
}
