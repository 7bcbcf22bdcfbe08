import { type Batch, type ReadRequest, RowlineError } from '@rowline/core';
import { displayName, type LogChunk, type LogEvent, type LogPlace, type LogStream } from '@rowline/sql';
import type { Router } from '../changes/router';
import type { SourceLog } from '../source-log';
import { stoppedBy } from '../tables/review';
import type { Progress } from './progress';
import { StepBuffer } from './step-buffer';
import type { TableWatch } from './table-watch';

/** While only other tables change, the checkpoint follows this often, so that the source can let its log go. */
const IDLE_MS = 2000;
/** With no change at all, it still moves this often, so that its time stays true. */
const HEARTBEAT_MS = 10_000;
/** The longest that committed changes wait for a fuller batch, while there is a backlog. */
const GATHER_MS = 1000;

export interface TailOptions {
  readonly source: SourceLog;
  readonly progress: Progress;
  readonly watch: TableWatch;
  readonly router: Router;
  readonly request: ReadRequest;
  /** The sink's transaction is open, and must stay so until the log has come this far. */
  readonly holdUntil: number | undefined;
  /** It ends once it has come this far. */
  readonly until: number;
}

/** Reads the log from the mark on, and cuts it into batches at the ends of transactions. */
export class Tail {
  readonly #options: TailOptions;
  readonly #buffer: StepBuffer;
  /** Whether the last batch that it gave `continues`. */
  #isOpen: boolean;
  #lastBatchAt = performance.now();

  constructor(options: TailOptions) {
    this.#options = options;
    this.#buffer = new StepBuffer(options.request, (place) => options.source.log.label(place));
    this.#isOpen = options.holdUntil !== undefined;
  }

  /** Ends with everything committed, and says whether that is because the tables have changed. */
  async *read(): AsyncGenerator<Batch, 'reached' | 'changed'> {
    const { source, progress, watch } = this.#options;
    const stream = await source.wait(source.log.stream(progress.mark.place as LogPlace, watch.tables));
    try {
      const outcome = yield* this.#follow(stream);
      if (this.#buffer.lastCommit) yield this.#batch();
      // What the sink has of a large transaction must be rolled back first.
      if (this.#isOpen)
        throw new RowlineError('transient', 'TABLE_CHANGING', 'a table of the source has changed');
      await progress.untilCommitted();
      return outcome;
    } finally {
      await stream.close();
    }
  }

  async *#follow(stream: LogStream): AsyncGenerator<Batch, 'reached' | 'changed'> {
    const { source, watch, request, until } = this.#options;
    const buffer = this.#buffer;
    let arriving: Promise<LogChunk> | undefined;
    for (;;) {
      arriving ??= source.wait(stream.next());
      const chunk = await this.#untilNews(arriving);
      if (chunk) {
        arriving = undefined;
        if (!(await this.#take(chunk))) return 'changed';
      }
      if (buffer.lastCommit && this.#offset >= until) return 'reached';
      if (this.#isDue()) yield this.#batch();
      if (buffer.isFull) yield this.#batch();
      const isBetween = !this.#isOpen && !buffer.isInsideTransaction;
      const isIdle = isBetween && !buffer.hasCommittedSteps && this.#offset >= watch.seenUntil;
      request.onStatus?.(isIdle ? 'caught-up' : 'reading');
      if (isBetween && watch.isDue && (await watch.hasChanged())) return 'changed';
    }
  }

  /** Gives nothing if the sink becomes free first, so that changes which wait for it go at once. */
  #untilNews(arriving: Promise<LogChunk>): Promise<LogChunk | undefined> {
    // Promise.race would keep every chunk in memory for as long as the sink is busy.
    return new Promise((resolve, reject) => {
      arriving.then(resolve, reject);
      this.#options.progress.onCommitted(() => resolve(undefined));
    });
  }

  /** The end of the last whole transaction that has been read. */
  get #offset(): number {
    return (this.#buffer.lastCommit?.place ?? (this.#options.progress.mark.place as LogPlace)).offset;
  }

  /** Gives false at an event that needs the tables looked at again. */
  async #take({ events, bytes }: LogChunk): Promise<boolean> {
    const { watch } = this.#options;
    for (const event of events) {
      if (event.op === 'define') {
        if (event.offset >= watch.seenUntil && (await watch.hasChanged())) return false;
      } else if (!this.#add(event)) return false;
    }
    this.#buffer.weigh(bytes);
    return true;
  }

  #add(event: LogEvent): boolean {
    const { router, watch } = this.#options;
    const buffer = this.#buffer;
    if (event.op === 'commit') buffer.commit(event);
    else if ('row' in event) {
      const step = router.stepOf(event, buffer.transaction);
      if (step?.op === 'misfit') return watch.reload(step.table, step.reason);
      if (step) buffer.add(step);
    } else {
      const { op, table, offset, reason = '' } = event;
      const destination = router.destinationOf(table, offset);
      if (destination && op === 'unreadable') throw stoppedBy(displayName(table), reason);
      if (destination && op === 'rewrite') return watch.reload(displayName(table), reason);
      if (destination) buffer.add({ op: 'truncate', destination, transaction: buffer.transaction });
    }
    return true;
  }

  /** Under load, changes gather while the sink commits the batch before, so that each commit takes more of them. */
  #isDue(): boolean {
    const { progress, watch } = this.#options;
    const buffer = this.#buffer;
    if (!buffer.lastCommit) return false;
    if (buffer.isFull || this.#isOpen) return true;
    if (!progress.isCommitted) return false;
    const waited = performance.now() - this.#lastBatchAt;
    if (buffer.hasCommittedSteps) return this.#offset >= watch.seenUntil || waited >= GATHER_MS;
    return waited >= (this.#offset > (progress.mark.place as LogPlace).offset ? IDLE_MS : HEARTBEAT_MS);
  }

  #batch(): Batch {
    const { progress, holdUntil = 0 } = this.#options;
    const commit = this.#buffer.lastCommit;
    const { changes, merged } = this.#buffer.take();
    this.#lastBatchAt = performance.now();
    if (commit) progress.moveTo(commit.place, commit.time);
    this.#isOpen = !commit || commit.place.offset < holdUntil;
    return this.#isOpen ? { changes, merged, continues: true } : { ...progress.batch(changes), merged };
  }
}
