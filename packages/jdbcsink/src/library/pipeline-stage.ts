import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type Applied,
  type Batch,
  insertBatch,
  type Logger,
  type RowChange,
  type RowSet,
  type Sink,
  toRecords,
} from '@rowline/core';
import { BatchQueue, commitAll, type Group, Replacement, refuseEmptied } from '@rowline/core/internal';
import type { SinkSettings } from '../settings';
import { DirectWriter } from './direct-writer';
import { type Outcome, reportRejects, type WriteCounts } from './outcome';
import { FLUSH_MS, type PipelineInput, readInput } from './pipeline-input';

/** How long the transaction in hand may take to end once the pipeline is aborted. */
const GRACE_MS = 1000;

/** One run of a sink as the last stage of a pipeline. It reads on while the write before is in progress. */
export class PipelineStage {
  readonly #sink: Sink;
  readonly #settings: SinkSettings;
  readonly #writer: DirectWriter;
  readonly #queue: BatchQueue;
  readonly #stopReading = new AbortController();
  readonly #dropConnection = new AbortController();
  readonly #total = { written: 0, rejected: 0, skipped: 0 };
  #grace: NodeJS.Timeout | undefined;

  constructor(sink: Sink, settings: SinkSettings, log: Logger) {
    this.#sink = sink;
    this.#settings = settings;
    this.#writer = new DirectWriter(sink, { log, signal: this.#dropConnection.signal }, settings.connection);
    this.#queue = new BatchQueue({
      batchSize: settings.batchSize,
      flushMs: FLUSH_MS,
      onQueued: (batch) => this.#writer.session?.prepare?.(batch),
    });
  }

  async run(input: PipelineInput, signal: AbortSignal | undefined): Promise<Required<WriteCounts>> {
    signal?.throwIfAborted();
    let failure: { readonly error: unknown } | undefined;
    const reading = this.#read(input)
      .catch((error: unknown) => {
        failure = { error };
      })
      .finally(() => this.#queue.end());
    // A pipeline also aborts when an earlier stage fails, and what came before that is still written.
    const onAbort = async (): Promise<void> => {
      await nextTurn();
      if (!failure || (failure.error as Error | undefined)?.name === 'AbortError') this.#stop(signal?.reason);
    };
    signal?.addEventListener('abort', onAbort);
    try {
      await commitAll(this.#queue, (group) => this.#commit(group), { isEndless: true });
      this.#stopReading.signal.throwIfAborted();
      await reading;
      if (failure) throw failure.error;
      return this.#total;
    } catch (error) {
      const { aborted, reason } = this.#stopReading.signal;
      const isCutShort = (error as { code?: string } | undefined)?.code === 'UNFINISHED_TRANSACTION';
      const cause = isCutShort ? ((aborted ? reason : failure?.error) ?? error) : error;
      this.#stop(cause);
      throw cause;
    } finally {
      signal?.removeEventListener('abort', onAbort);
      await this.#writer.close().finally(() => clearTimeout(this.#grace));
    }
  }

  #stop(reason: unknown): void {
    this.#stopReading.abort(reason);
    this.#queue.close();
    this.#grace ??= setTimeout(() => this.#dropConnection.abort(reason), GRACE_MS).unref();
  }

  async #read(input: PipelineInput): Promise<void> {
    const replacement = this.#sink.replacesRows ? new Replacement(this.#sink) : undefined;
    const push = (rows: RowSet): Promise<void> =>
      this.#queue.push(replacement?.next(insertBatch(rows)) ?? insertBatch(rows));
    await readInput(input, this.#stopReading.signal, push);
    if (replacement) await this.#queue.push(replacement.last());
  }

  async #commit(group: Group): Promise<void> {
    this.#stopReading.signal.throwIfAborted();
    const outcome: Outcome = { written: 0, skipped: 0, rejects: [] };
    const afterApply = (batches: readonly Batch[], applied: Applied): void => {
      addTo(outcome, batches, applied);
    };
    const last = async (): Promise<void> => {
      if (this.#sink.replacesRows) refuseEmptied({ ...outcome, rejected: outcome.rejects.length });
    };
    await this.#writer.commit(() => {
      Object.assign(outcome, { written: 0, skipped: 0, rejects: [] });
      return [group, { afterApply, last, onlyCount: !this.#sink.replacesRows }];
    }, !group.rest);
    this.#total.written += outcome.written;
    this.#total.skipped += outcome.skipped;
    this.#total.rejected += outcome.rejects.length;
    await reportRejects({ ...outcome, written: this.#total.written }, this.#settings);
  }
}

function addTo(outcome: Outcome, batches: readonly Batch[], { written, skipped, rejects }: Applied): void {
  outcome.written += written;
  outcome.skipped += skipped;
  for (const { batch, change, row, error, column, place } of rejects) {
    const { rows } = (batches[batch] as Batch).changes[change] as RowChange;
    outcome.rejects.push({ record: toRecords(rows.slice(row, row + 1))[0] as object, error, column, place });
  }
}
