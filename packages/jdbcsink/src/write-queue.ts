import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type Batch,
  isRowlineError,
  type NodeContext,
  RowlineError,
  type RowReject,
  type RowSet,
  type Sink,
  type SinkWriter,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, FIRST_CONNECT_DEADLINE_MS, retry } from '@rowline/core/internal';

const RETRY_DEADLINE_MS = 30_000;
const GROUP_ROWS = 20_000;
const GROUP_BYTES = 8 * 1024 * 1024;

export interface CallOutcome {
  written: number;
  skipped: number;
  /** `row` counts over all the rows of the call. */
  readonly rejects: Omit<RowReject, 'batch'>[];
}

interface Call {
  readonly outcome: CallOutcome;
  waiting: number;
  hasFailed: boolean;
  resolve(outcome: CallOutcome): void;
  reject(error: unknown): void;
}

interface Unit {
  readonly call: Call;
  readonly batch: Batch;
  readonly firstRow: number;
}

/** Lets concurrent calls share transactions, with each call ending as it would have alone. */
export class WriteQueue {
  readonly #sink: Sink;
  readonly #context: NodeContext;
  #units: Unit[] = [];
  #writer: SinkWriter | undefined;
  #draining: Promise<void> | undefined;

  constructor(sink: Sink, context: NodeContext) {
    this.#sink = sink;
    this.#context = context;
  }

  /** Each set is cut into batches. Resolves once all are committed. */
  submit(sets: readonly RowSet[]): Promise<CallOutcome> {
    const size = this.#sink.batchSize ?? DEFAULT_BATCH_ROWS;
    return new Promise((resolve, reject) => {
      const call: Call = {
        outcome: { written: 0, skipped: 0, rejects: [] },
        waiting: 0,
        hasFailed: false,
        resolve,
        reject,
      };
      let rows = 0;
      for (const set of sets) {
        for (let start = 0; start < set.length; start += size) {
          const part = set.length <= size ? set : set.slice(start, Math.min(start + size, set.length));
          this.#units.push({ call, batch: { data: numbered(part, rows) }, firstRow: rows });
          rows += part.length;
          call.waiting++;
        }
      }
      if (call.waiting === 0) resolve(call.outcome);
      else this.#draining ??= this.#drain();
    });
  }

  /** Waits for what was submitted, then lets go of the connection. A later call opens another. */
  async release(): Promise<void> {
    while (this.#draining) await this.#draining;
    const writer = this.#writer;
    this.#writer = undefined;
    try {
      await writer?.finish?.();
    } finally {
      await writer?.close();
    }
  }

  async #drain(): Promise<void> {
    // Lets the calls of the same tick join the first transaction.
    await undefined;
    for (let group = this.#nextGroup(); group.length > 0; group = this.#nextGroup()) {
      this.#units = this.#units.slice(group.length);
      await Promise.all([this.#write(group), this.#prepare(this.#nextGroup())]);
    }
    this.#draining = undefined;
  }

  #nextGroup(): Unit[] {
    const { batchSize = GROUP_ROWS, onRepeat } = this.#sink;
    let rows = 0;
    let bytes = 0;
    const end = this.#units.findIndex(({ call, batch }, index) => {
      rows += batch.data.length;
      bytes += batch.data.bytes;
      // The count of skipped rows is one number for a transaction, so it could not be shared out.
      const isApart = onRepeat === 'skips' && call !== this.#units[0]?.call;
      return index > 0 && (rows > batchSize || bytes > GROUP_BYTES || isApart);
    });
    return this.#units.slice(0, end < 0 ? undefined : end);
  }

  /** Encodes in the gaps of the write in progress. */
  async #prepare(units: readonly Unit[]): Promise<void> {
    for (const { batch } of units) {
      if (batch.data.length < 100) continue;
      await nextTurn();
      this.#writer?.prepare?.(batch);
    }
  }

  async #write(group: readonly Unit[]): Promise<void> {
    const units = group.filter(({ call }) => !call.hasFailed);
    if (units.length === 0) return;
    try {
      await this.#commit(units);
    } catch (error) {
      if (units.length > 1 && isRowlineError(error, 'row')) {
        await this.#write(units.slice(0, units.length >> 1));
        await this.#write(units.slice(units.length >> 1));
        return;
      }
      // Those still queued would each wait out the same outage again.
      const isOutage = isRowlineError(error, 'transient');
      for (const { call } of isOutage ? [...units, ...this.#units] : units) fail(call, error);
    }
  }

  async #commit(units: readonly Unit[]): Promise<void> {
    const { log, signal } = this.#context;
    const onRetry = (error: RowlineError): void => log.info({}, `trying again: ${error.message}`);
    this.#writer ??= await retry(() => this.#sink.open(this.#context), {
      signal,
      onRetry,
      deadlineMs: FIRST_CONNECT_DEADLINE_MS,
    });
    const writer = this.#writer;
    let rejects: readonly RowReject[] = [];
    const beforeCommit = async (refused: readonly RowReject[]): Promise<[]> => {
      rejects = refused;
      return [];
    };
    const batches = units.map((unit) => unit.batch);
    let { skipped } = await retry(() => writer.write(batches, { beforeCommit }), {
      signal,
      onRetry,
      deadlineMs: RETRY_DEADLINE_MS,
    });
    const good = units.map(({ batch }) => batch.data.length);
    for (const { batch, row, ...reject } of rejects) {
      const { call, firstRow } = units[batch] as Unit;
      call.outcome.rejects.push({ ...reject, row: firstRow + row });
      good[batch] = (good[batch] as number) - 1;
    }
    for (const [index, { call }] of units.entries()) {
      const share = Math.min(skipped, good[index] as number);
      skipped -= share;
      call.outcome.skipped += share;
      call.outcome.written += (good[index] as number) - share;
      if (--call.waiting === 0) call.resolve(call.outcome);
    }
  }
}

function numbered(data: RowSet, rowsBefore: number): RowSet {
  const { columns, length, bytes, wire } = data;
  return {
    columns,
    length,
    bytes,
    wire,
    rows: () => data.rows(),
    slice: (start, end) => data.slice(start, end),
    locate: (row) => `row ${rowsBefore + row + 1}`,
  };
}

function fail(call: Call, error: unknown): void {
  if (call.hasFailed) return;
  call.hasFailed = true;
  const { written, rejects } = call.outcome;
  const refused = rejects.length > 0 ? `, and ${rejects.length} refused` : '';
  const progress = `; before it, ${written} records of this call were committed${refused}`;
  const isPartway = isRowlineError(error) && written + rejects.length > 0;
  call.reject(
    isPartway ? new RowlineError(error.kind, error.code, error.message + progress, error.details) : error,
  );
}
