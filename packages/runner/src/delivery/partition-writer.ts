import {
  type Applied,
  type Batch,
  isRowlineError,
  type Logger,
  messageOf,
  type Position,
  type ReadRequest,
  type SinkSession,
  type SourcePart,
  type SourcePlan,
  type StateWriter,
} from '@rowline/core';
import {
  BatchQueue,
  commitAll,
  type Group,
  type MemoryBudget,
  type RetryPolicy,
  refuseEmptied,
  sleep,
  transact,
} from '@rowline/core/internal';
import type { Counts, FlowStatus } from '../api';
import { Checkpointer } from '../checkpoints/checkpointer';
import { checkpointMoved } from '../checkpoints/format';
import { checkpointKey, forgetIfEmptied, isUnnamedLoad, keepsPositions } from '../checkpoints/loads';
import { refuseRenamed } from '../checkpoints/renamed';
import { findCheckpoints, openStateStorage } from '../checkpoints/storage';
import { changesRows } from '../dead-letters/versions';
import { DeadLetterWriter } from '../dead-letters/writer';
import { NO_COUNTS, type PartProgress, type RouteRun, totalOf } from '../job/route-run';
import { retryPolicy, type Settings, scoped } from '../settings';
import { MissingParents } from './missing-parents';
import { streakAfter } from './reject-streak';
import { RowCounter } from './row-counter';

/** What one try at a transaction has done so far. */
interface Attempt {
  counts: Counts;
  rejectStreak: number;
}

/** Writes one part of a source to one sink, a transaction at a time. */
export class PartitionWriter implements PartProgress {
  readonly run: RouteRun;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly missingParents: MissingParents;
  readonly #plan: SourcePlan;
  readonly #part: SourcePart;
  readonly #settings: Settings;
  readonly #retry: RetryPolicy;
  readonly #counter = new RowCounter();
  readonly #deadLetters: DeadLetterWriter;
  #session: SinkSession | undefined;
  #checkpointer: Checkpointer | undefined;
  #readStatus: FlowStatus = 'connecting';
  #writing = false;
  #rejectStreak = 0;

  constructor(run: RouteRun, plan: SourcePlan, part: SourcePart, settings: Settings) {
    this.run = run;
    this.log = part.id === '' ? run.log : scoped(run.log, { part: part.id });
    this.signal = AbortSignal.any([run.signal]);
    this.missingParents = new MissingParents(run);
    this.#plan = plan;
    this.#part = part;
    this.#settings = settings;
    this.#deadLetters = new DeadLetterWriter(run, settings);
    const onChange = (retrying: boolean): void => {
      if (retrying) run.retries++;
      run.refresh();
    };
    const context = { log: this.log, signal: this.signal };
    this.#retry = retryPolicy(settings, context, { connected: true, onChange }, run.endless);
    run.parts.push(this);
  }

  get counts(): Counts {
    return this.#counter.counts;
  }

  get status(): FlowStatus {
    if (this.#retry.retrying) return 'retrying';
    if (this.missingParents.isWaiting) return 'blocked';
    return this.#writing && this.#readStatus === 'caught-up' ? 'reading' : this.#readStatus;
  }

  /** A stream has one once it is open, and a bounded source once it has had a position. */
  get checkpointer(): Checkpointer | undefined {
    return this.#checkpointer;
  }

  /** Which of the source's positions it saves, once it is open. */
  get positions(): NonNullable<ReadRequest['positions']> {
    const { route, allRoutes } = this.run;
    if (!this.#session || !keepsPositions(route, this.#session, this.#settings)) return 'none';
    return isUnnamedLoad(route, this.#settings) && allRoutes.length === 1 ? 'inner' : 'all';
  }

  readerIs(status: FlowStatus): void {
    if (status === 'retrying') this.run.retries++;
    if (status === this.#readStatus) return;
    this.#readStatus = status;
    this.run.refresh();
  }

  async open(session: SinkSession): Promise<void> {
    this.#session = session;
    const { route } = this.run;
    const key = checkpointKey(route, this.#settings);
    const isKept = this.positions !== 'none';
    if (isKept && isUnnamedLoad(route, this.#settings)) {
      await this.#retry.run(() => forgetIfEmptied(session, key, this.#settings));
    }
    // A bounded source may never give a position, so it gets Rowline's tables only once it does.
    const find = () => findCheckpoints(session, key, this.#settings);
    if (isKept && (!route.source.node.bounded || (await this.#retry.run(find)).found.length > 0)) {
      await this.#openCheckpoint(session);
    } else {
      const request = { checkpoints: false, deadLetters: true, create: true };
      const inTable = this.#settings.deadLetterStore === 'table';
      await this.#retry.run(async () =>
        this.#deadLetters.open(session, inTable ? await session.state?.(request) : undefined),
      );
    }
  }

  newQueue(budget: MemoryBudget): BatchQueue {
    return new BatchQueue({
      batchSize: this.run.route.sink.node.batchSize,
      flushMs: this.#settings.timing.flushMs,
      budget,
      onQueued: (batch) => this.#session?.prepare?.(batch),
    });
  }

  /**
   * Writes until the queue ends. Once stopped, it finishes the transaction in hand, and throws if more was to
   * come. A transient error means that a transaction too large to keep must be read again.
   */
  async drain(queue: BatchQueue): Promise<void> {
    const commit = async (group: Group): Promise<void> => {
      this.#setWriting(true);
      await this.#commit(group);
      this.#setWriting(!queue.empty);
    };
    await commitAll(queue, commit, { isEndless: this.run.endless }).catch((error: unknown) => {
      throw this.missingParents.afterRefusal(error);
    });
  }

  /** Another copy of the job has moved the checkpoint. Waits until it lies still, and takes it up. */
  async standBy(): Promise<void> {
    const checkpointer = this.#checkpointer as Checkpointer;
    this.readerIs('standby');
    this.log.warn({}, 'another copy of this job is writing, so this one waits as a standby');
    let seen: string | undefined;
    let stored = await checkpointer.storedRevision();
    do {
      seen = stored;
      await sleep(this.#settings.timing.standbyMs, this.signal);
      stored = await checkpointer.storedRevision();
    } while (stored !== seen);
    await checkpointer.load();
    // The other copy may have stored letters meanwhile.
    await this.#retry.run(() => this.#deadLetters.open(this.#session as SinkSession));
    const position = checkpointer.position?.label;
    this.run.position = checkpointer.position;
    this.log.info({ position }, 'the checkpoint has stopped moving, so this copy resumes from it');
  }

  /** The source is about to send its rows from the first one again. */
  startAgain(): void {
    this.#counter.startAgain(this.run.route.sink.node.onRepeat === 'skips');
    this.#deadLetters.startAgain();
    this.#rejectStreak = 0;
  }

  async #openCheckpoint(session: SinkSession): Promise<void> {
    const { run } = this;
    const { jobId, shard } = this.#settings;
    const { identity, refillsTarget } = this.#plan;
    const sink = run.route.sink.node;
    const storage = await this.#retry.run(() => openStateStorage(sink, session, this.#settings, this.log));
    const key = { ...checkpointKey(run.route, this.#settings), part: this.#part.id };
    const subject = { identity, target: sink.target };
    const checkpointer = new Checkpointer(key, subject, storage, this.#retry, refillsTarget);
    await checkpointer.load();
    const position = checkpointer.position?.label;
    if (position === undefined && jobId !== undefined && storage.checkpointsInTable) {
      const stored = await this.#retry.run(async () => storage.target?.checkpoints(jobId));
      refuseRenamed(stored ?? [], subject, run.allRoutes);
    }
    if (shard) await checkpointer.claim();
    run.position ??= checkpointer.position;
    this.log.info(
      { job: run.job, checkpoint: storage.store.placeOf(key), position },
      position === undefined
        ? 'no checkpoint yet, so reading from the start'
        : 'resuming from the checkpoint',
    );
    const letterTable = storage.deadLettersInTable ? storage.target : undefined;
    await this.#retry.run(() => this.#deadLetters.open(session, letterTable));
    this.#checkpointer = checkpointer;
  }

  #setWriting(writing: boolean): void {
    this.#writing = writing;
    this.run.refresh();
  }

  async #commit(group: Group): Promise<void> {
    this.signal.throwIfAborted();
    const { run } = this;
    const startedAt = performance.now();
    const mayHavePosition = group.rest || group.units.some((unit) => unit.at(-1)?.position);
    if (!this.#checkpointer && this.positions !== 'none' && mayHavePosition) await this.#startCheckpoint();
    const { counts, rejectStreak } = await (group.rest
      ? this.#try(group)
      : this.missingParents.commit((check) => this.#retry.run(() => this.#try(group, check))));

    this.#rejectStreak = rejectStreak;
    this.#counter.add(counts);
    if (counts.rejected > 0 && run.deadLetters === undefined) {
      this.log.warn({ rejected: counts.rejected }, 'records were rejected, and are kept as dead letters');
    }
    this.#deadLetters.committed(counts.rejected);
    const position = this.#checkpointer?.position;
    run.position = position;
    this.#settings.metrics?.committed(run.key, (performance.now() - startedAt) / 1000);
    if (position) await this.#acknowledge(position);
  }

  async #startCheckpoint(): Promise<void> {
    await this.#openCheckpoint(this.#session as SinkSession);
    // This read began at the start, so a position that is there now is that of another copy of the job.
    if (this.#checkpointer?.position) throw checkpointMoved();
  }

  async #try(group: Group, check?: (applied: Applied) => void): Promise<Attempt> {
    const { source, sink } = this.run.route;
    const attempt: Attempt = { counts: NO_COUNTS, rejectStreak: this.#rejectStreak };
    const rules = { asOne: sink.node.batchSize !== undefined, isStream: !source.node.bounded };
    const afterApply = async (
      batches: readonly Batch[],
      applied: Applied,
      state: StateWriter | undefined,
    ) => {
      check?.(applied);
      attempt.rejectStreak = streakAfter(attempt.rejectStreak, batches, applied.rejects, rules);
      attempt.counts = totalOf([attempt.counts, countsOf(batches, applied)]);
      await this.#deadLetters.write(batches, applied.rejects, state);
      if (sink.node.replacesRows && !batches.at(-1)?.continues) refuseEmptied(attempt.counts);
    };
    this.#deadLetters.begin();
    if (this.#checkpointer) await this.#checkpointer.commit(group, afterApply);
    else
      await transact(await (this.#session as SinkSession).begin(), group, {
        afterApply,
        onlyCount: !changesRows(this.run.route),
      });
    return attempt;
  }

  async #acknowledge(position: Position): Promise<void> {
    await this.#part.acknowledge?.(position).catch((error: unknown) => {
      // The next acknowledgement covers this one.
      const level = isRowlineError(error, 'transient') ? 'debug' : 'warn';
      this.log[level]({}, `could not tell the source what was committed: ${messageOf(error)}`);
    });
  }
}

function countsOf(batches: readonly Batch[], { written, skipped, rejects }: Applied): Counts {
  const rejected = batches.reduce((total, batch) => total + (batch.rejects?.length ?? 0), rejects.length);
  return { read: written + skipped + rejected, written, skipped, rejected };
}
