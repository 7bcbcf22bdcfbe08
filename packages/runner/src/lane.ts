import {
  isRowlineError,
  type Logger,
  type SinkWriter,
  type SourcePlan,
  type WriteOptions,
} from '@rowline/core';
import type { Counts, FlowStatus } from './api';
import { Checkpointer } from './checkpoints/checkpointer';
import { refuseRenamed } from './checkpoints/renamed';
import { openStateHome } from './checkpoints/store';
import { Postbox } from './dead-letters/postbox';
import type { Flow, PartProgress } from './flow';
import type { Outlet } from './outlet';
import { Patience } from './patience';
import { BatchQueue, type Budget, type Group } from './queue';
import { streakAfter } from './reject-streak';
import { type Settings, scoped } from './settings';
import { Tally } from './tally';

interface Opened {
  readonly writer: SinkWriter;
  readonly postbox: Postbox;
  readonly checkpointer?: Checkpointer;
}

/** Writes one part of a source to one sink, a transaction at a time. */
export class Lane implements PartProgress {
  readonly flow: Flow;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly #part: string;
  readonly #settings: Settings;
  readonly #budget: Budget;
  readonly #patience: Patience;
  readonly #tally = new Tally();
  #opened: Opened | undefined;
  #readStatus: FlowStatus = 'connecting';
  #writing = false;
  #rejectStreak = 0;

  constructor(flow: Flow, part: string, settings: Settings, budget: Budget) {
    this.flow = flow;
    this.log = part === '' ? flow.log : scoped(flow.log, { part });
    this.signal = AbortSignal.any([flow.signal]);
    this.#part = part;
    this.#settings = settings;
    this.#budget = budget;
    this.#patience = new Patience({
      settings,
      log: this.log,
      signal: this.signal,
      endless: flow.endless,
      connected: true,
      onChange: (retrying) => {
        if (retrying) flow.retries++;
        flow.refresh();
      },
    });
    flow.parts.push(this);
  }

  get counts(): Counts {
    return this.#tally.counts;
  }

  get status(): FlowStatus {
    if (this.#patience.retrying) return 'retrying';
    return this.#writing && this.#readStatus === 'caught-up' ? 'reading' : this.#readStatus;
  }

  /** Only a streaming lane has one, once it is open. */
  get checkpointer(): Checkpointer | undefined {
    return this.#opened?.checkpointer;
  }

  readerIs(status: FlowStatus): void {
    if (status === 'retrying') this.flow.retries++;
    if (status === this.#readStatus) return;
    this.#readStatus = status;
    this.flow.refresh();
  }

  async open(outlet: Outlet, plan: SourcePlan): Promise<void> {
    const writer = await outlet.writer();
    const { streaming } = this.flow.route.source.node;
    this.#opened = await (streaming ? this.#openForStream(writer, plan) : this.#openForBatch(writer));
  }

  newQueue(): BatchQueue {
    return new BatchQueue({
      batchSize: this.flow.route.sink.node.batchSize,
      flushMs: this.#settings.timing.flushMs,
      budget: this.#budget,
      onQueued: (batch) => this.#opened?.writer.prepare?.(batch),
    });
  }

  /** Writes until the queue ends. Once stopped, it finishes the write in hand, and throws if more was to come. */
  async drain(queue: BatchQueue): Promise<void> {
    for (let group = await queue.take(); group; group = await queue.take()) {
      this.signal.throwIfAborted();
      this.#setWriting(true);
      await this.#write(group);
      this.#setWriting(!queue.empty);
    }
  }

  /** The source is about to send its rows from the first one again. */
  startAgain(): void {
    this.#tally.startAgain(this.flow.route.sink.node.onRepeat === 'skips');
    this.#opened?.postbox.startAgain();
    this.#rejectStreak = 0;
  }

  async #openForBatch(writer: SinkWriter): Promise<Opened> {
    const { source, sink } = this.flow.route;
    const { deadLetterStore, deadLetterFile } = this.#settings;
    const request = { checkpoints: false, deadLetters: true, create: true };
    const table =
      deadLetterStore === 'table' && (await this.#patience.run(async () => writer.state?.(request)));
    const rereads = source.node.repeatable && sink.node.onRepeat !== 'duplicates';
    return { writer, postbox: new Postbox(this.flow, table ? undefined : deadLetterFile, rereads) };
  }

  async #openForStream(writer: SinkWriter, { identity }: SourcePlan): Promise<Opened> {
    const { flow } = this;
    const { source, sink } = flow.route;
    const { jobId, deadLetterFile, shard } = this.#settings;
    const home = await this.#patience.run(() => openStateHome(sink.node, writer, this.#settings, this.log));
    const key = { job: flow.job, source: source.id, part: this.#part, sink: sink.id };
    const subject = { identity, target: sink.node.target };
    const checkpointer = new Checkpointer(key, subject, home, this.#patience);
    await checkpointer.load();
    const position = checkpointer.position?.label;
    if (position === undefined && jobId !== undefined && home.checkpointsInTable) {
      const stored = await this.#patience.run(async () => home.target?.checkpoints(jobId));
      refuseRenamed(stored ?? [], subject, flow.allRoutes);
    }
    if (shard) await checkpointer.claim();
    flow.position ??= position;
    this.log.info(
      { job: flow.job, checkpoint: home.store.placeOf(key), position },
      position === undefined
        ? 'no checkpoint yet, so reading from the start'
        : 'resuming from the checkpoint',
    );
    const postbox = new Postbox(flow, home.deadLettersInTable ? undefined : deadLetterFile, false);
    return { writer, postbox, checkpointer };
  }

  #setWriting(writing: boolean): void {
    this.#writing = writing;
    this.flow.refresh();
  }

  async #write(group: Group): Promise<void> {
    try {
      await this.#commit(group);
    } catch (error) {
      if (!isRowlineError(error, 'row') || group.atomic || group.batches.length === 1) throw error;
      for (const batch of group.batches) {
        this.signal.throwIfAborted();
        await this.#write({ batches: [batch], atomic: false });
      }
    }
  }

  async #commit(group: Group): Promise<void> {
    const { writer, postbox, checkpointer } = this.#opened as Opened;
    const { batches } = group;
    const { flow } = this;
    let streak = this.#rejectStreak;
    const options: WriteOptions = {
      beforeCommit: async (rejects) => {
        streak = streakAfter(this.#rejectStreak, group, rejects);
        return postbox.post(batches, rejects);
      },
    };
    const startedAt = performance.now();
    const result = await (checkpointer?.write(batches, options) ??
      this.#patience.run(() => writer.write(batches, options)));
    const rejected = batches.reduce((total, { rejects = [] }) => total + rejects.length, result.rejected);
    this.#rejectStreak = streak;
    this.#tally.add({ ...result, rejected });
    if (rejected > 0 && flow.deadLetters === undefined) {
      this.log.warn({ rejected }, 'records were rejected, and are kept as dead letters');
    }
    postbox.committed(rejected);
    flow.position = checkpointer?.position?.label;
    const names = { job: flow.job, source: flow.route.source.id, sink: flow.route.sink.id };
    this.#settings.metrics?.committed(names, (performance.now() - startedAt) / 1000);
  }
}
