import {
  type Batch,
  isRowlineError,
  type NodeContext,
  type Pacer,
  type Position,
  type ReadRequest,
  RowlineError,
  type Sink,
  type Source,
  type SourcePart,
} from '@rowline/core';
import {
  type BatchQueue,
  DEFAULT_BATCH_ROWS,
  type MemoryBudget,
  Replacement,
  type RetryPolicy,
  readResuming,
  rowCount,
  sleep,
} from '@rowline/core/internal';
import type { FlowStatus } from '../api';
import type { Route } from '../graph/routes';
import { retryPolicy, type Settings, scoped } from '../settings';
import { applyTransforms } from '../transform/apply';
import type { PartitionWriter } from './partition-writer';

const COMMITTED_EVERY_MS = 10;

/**
 * Reads one part of a source for its writers: all the sinks of a source with no positions, or else one. A writer
 * that fails drops out alone.
 */
export class PartitionReader {
  readonly #source: Source;
  readonly #part: SourcePart;
  readonly #writers: readonly PartitionWriter[];
  readonly #first: PartitionWriter;
  readonly #settings: Settings;
  readonly #budget: MemoryBudget;
  readonly #unwanted = new AbortController();
  readonly #context: NodeContext;
  readonly #retry: RetryPolicy;
  /** Counts the passes that get nowhere, as `#retry` counts the tries within one. */
  readonly #restarts: RetryPolicy;
  #furthestRow = -1;
  #startedFrom: Position | undefined;

  constructor(
    part: SourcePart,
    writers: readonly PartitionWriter[],
    settings: Settings,
    budget: MemoryBudget,
  ) {
    this.#part = part;
    this.#writers = writers;
    this.#first = writers[0] as PartitionWriter;
    this.#settings = settings;
    this.#budget = budget;
    const { route, endless } = this.#first.run;
    this.#source = route.source.node;
    const log = this.#source.resumable ? this.#first.log : scoped(settings.log, { source: route.source.id });
    this.#context = { log, signal: this.#unwanted.signal, pool: settings.pool };
    const onChange = (retrying: boolean): void => this.#setStatus(retrying ? 'retrying' : 'reading');
    this.#retry = retryPolicy(settings, this.#context, { onChange }, endless);
    this.#restarts = retryPolicy(settings, this.#context, { onChange, connected: true }, endless);
  }

  /** Writing starts once `opened` resolves. Failures go to the writers' routes. */
  async run(opened: Promise<void>): Promise<void> {
    const abandonIfUnwanted = (): void => {
      if (this.#writers.every(({ signal }) => signal.aborted)) this.#unwanted.abort();
    };
    for (const { signal } of this.#writers) signal.addEventListener('abort', abandonIfUnwanted);
    abandonIfUnwanted();
    try {
      // A source with no positions need not wait for the checkpoint.
      if (this.#source.resumable) await opened;
      for (let cut = await this.#pass(opened); cut; cut = await this.#pass(opened)) await this.#recover(cut);
      this.#setStatus('done');
    } catch (error) {
      for (const { run } of this.#writers) run.fail(error);
    } finally {
      for (const { signal } of this.#writers) signal.removeEventListener('abort', abandonIfUnwanted);
    }
  }

  /** Reads from the checkpoint to the end. Gives the error if it was cut short, and might be made again. */
  async #pass(opened: Promise<void>): Promise<RowlineError | undefined> {
    const stop = new AbortController();
    const queues = new Map(this.#writers.map((writer) => [writer, writer.newQueue(this.#budget)]));
    let writeCut: RowlineError | undefined;
    const drains = [...queues].map(async ([writer, queue]) => {
      try {
        await opened;
        writer.signal.throwIfAborted();
        await writer.drain(queue);
      } catch (error) {
        // The read's own error is the one to report, and it follows.
        if (isRowlineError(error) && error.code === 'UNFINISHED_TRANSACTION') return;
        if (!this.#mightReadAgain(error, writer)) return writer.run.fail(error);
        writeCut = error;
        stop.abort();
      } finally {
        queue.close();
      }
    });

    const failure = await this.#read(queues, stop).then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    const readCut = failure && this.#isCut(failure.error) ? failure.error : undefined;
    for (const queue of queues.values()) {
      // What came before bad input is still written. So is all that a checkpoint will cover.
      if (readCut && !this.#source.resumable) queue.close();
      else queue.end();
    }
    await Promise.all(drains);
    if (failure && !readCut && !writeCut) throw failure.error;
    return writeCut ?? readCut;
  }

  /** Whether the read failed in a way that only another pass can mend. */
  #isCut(error: unknown): error is RowlineError {
    return this.#source.repeatable && isRowlineError(error, 'transient') && !this.#retry.retrying;
  }

  #mightReadAgain(error: unknown, writer: PartitionWriter): error is RowlineError {
    if (isRowlineError(error, 'conflict')) return writer.checkpointer !== undefined;
    const gaveUp = writer.signal.aborted || writer.status === 'retrying';
    return this.#source.repeatable && isRowlineError(error, 'transient') && !gaveUp;
  }

  async #read(queues: ReadonlyMap<PartitionWriter, BatchQueue>, stop: AbortController): Promise<void> {
    const context = { ...this.#context, signal: AbortSignal.any([this.#context.signal, stop.signal]) };
    context.signal.throwIfAborted();
    const request = { ...this.#request(), pacer: this.#pacer(queues, stop, context.signal) };
    const batches = this.#source.repeatable
      ? readResuming(this.#part, context, request, this.#retry)
      : this.#part.read(context, request);
    const replacements = new Map<PartitionWriter, Replacement>();
    for (const writer of this.#writers) {
      const sink = writer.run.route.sink.node;
      if (sink.replacesRows) replacements.set(writer, new Replacement(sink));
    }
    let position = request.position;
    let last: Batch | undefined;
    let rows = 0;
    if (!this.#source.bounded) this.#setStatus('reading');
    for await (const given of batches) {
      last = position ? boundToPosition(given, last) : given;
      position = last.position ?? position;
      rows += rowCount(last);
      this.#noteProgress(rows);
      const along = applyTransforms(last, context);
      for (const [writer, queue] of queues) {
        if (this.#source.bounded) writer.readerIs('reading');
        if (writer.signal.aborted) writer.run.interrupt();
        else {
          for (const path of writer.run.route.paths) {
            const batch = await along(path);
            await queue.push(replacements.get(writer)?.next(batch) ?? batch);
          }
        }
      }
      context.signal.throwIfAborted();
    }
    if (last?.continues) {
      const message = 'the source ended inside a transaction, or with rows that have no position';
      throw new RowlineError('fatal', 'UNFINISHED_READ', message);
    }
    for (const [writer, replacement] of replacements) {
      if (writer.signal.aborted) writer.run.interrupt();
      else await queues.get(writer)?.push(replacement.last());
    }
  }

  /** Lets the routes whose rows refer to this one's have a poll out of turn, and makes way for this one's parents. */
  #pacer(
    queues: ReadonlyMap<PartitionWriter, BatchQueue>,
    stop: AbortController,
    signal: AbortSignal,
  ): Pacer | undefined {
    if (!this.#source.polls) return undefined;
    const writer = this.#first;
    const queue = queues.get(writer) as BatchQueue;
    writer.missingParents.makeWay = () => {
      if (!queue.isHoldingReader) return;
      stop.abort(
        new RowlineError(
          'transient',
          'AWAITS_PARENTS',
          'the read has made way for the tables that its rows refer to',
        ),
      );
    };
    return writer.run.demand.pacer(this, signal, async () => {
      while (!queue.empty || writer.status !== 'caught-up') await sleep(COMMITTED_EVERY_MS, signal);
    });
  }

  /** A read that is always cut at the same place makes no progress, and must run out of time. */
  #noteProgress(rows: number): void {
    this.#retry.progressed();
    if (rows <= this.#furthestRow) return;
    this.#furthestRow = rows;
    this.#restarts.progressed();
  }

  #request(): ReadRequest {
    const { once } = this.#settings;
    const sizes = this.#writers.map(({ run }) => run.route.sink.node.batchSize);
    return {
      batchRows: sizes.every((size) => size !== undefined) ? Math.max(...sizes) : DEFAULT_BATCH_ROWS,
      position: this.#first.checkpointer?.position,
      positions: this.#first.positions,
      once,
      repeats: repeatsFor(this.#first.run.route.sink.node),
      takes: takesOf(this.#first.run.route),
      onStatus: (status) => this.#setStatus(status),
    };
  }

  /** Makes ready for another pass, or fails the routes that one would harm. */
  async #recover(cut: RowlineError): Promise<void> {
    if (cut.kind === 'conflict') return this.#first.standBy();
    for (const writer of this.#writers) {
      if (writer.checkpointer?.position) continue;
      const { run, counts, signal } = writer;
      if (counts.read > 0 && run.route.sink.node.onRepeat === 'duplicates' && !signal.aborted) {
        const message = `the read was cut short after rows were committed, and reading again would repeat them: ${cut.message}`;
        const error = new RowlineError('fatal', 'READ_CUT', message, { cause: cut });
        for (const other of this.#writers) other.run.fail(error);
      }
      writer.startAgain();
    }
    // Rows are counted from the checkpoint, so one that has moved makes the counts of earlier passes void.
    const position = this.#first.checkpointer?.position;
    if (position !== this.#startedFrom) this.#furthestRow = -1;
    this.#startedFrom = position;
    await this.#restarts.waitAfter(cut);
  }

  #setStatus(status: FlowStatus): void {
    for (const writer of this.#writers) writer.readerIs(status);
  }
}

/** Once a source has given a position, rows that are committed without one would be sent again after a crash. */
function boundToPosition(batch: Batch, before: Batch | undefined): Batch {
  const leavesRows = before?.continues || batch.changes.length > 0 || batch.rejects?.length;
  return !batch.position && leavesRows ? { ...batch, continues: true } : batch;
}

function takesOf({ sink, paths }: Route): ReadRequest['takes'] {
  const transforms = paths.flat();
  if (transforms.length === 0) return sink.node.takes;
  return transforms.every(({ node }) => node.takesMerged) ? { merged: sink.node.takes?.merged } : undefined;
}

function repeatsFor({ onRepeat, atLeastOnce }: Sink): ReadRequest['repeats'] {
  if (onRepeat === 'updates') return 'wanted';
  return onRepeat === 'skips' || atLeastOnce ? 'tolerated' : 'never';
}
