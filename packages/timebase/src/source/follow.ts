import type { NodeContext, Position, ReadRequest } from '@rowline/core';
import type { TimebaseClient } from '../client/client';
import { type Change, describeChange } from '../position/changes';
import { isExact, savedOf } from '../position/format';
import { NEVER } from '../position/marks';
import { StreamProgress } from '../position/stream-progress';
import { resolveHistory } from '../read/history';
import { fetchRanges } from '../read/range';
import type { StreamAccess } from '../read/stream-access';
import { OPEN_SPACES, StreamReader } from '../read/stream-reader';
import { Layout, type Mapping } from '../rows/layout';
import { RowBuilder } from '../rows/row-builder';
import { type UnfoldedSchema, unfold } from '../rows/unfold';
import type { Schema } from '../schema/types';
import { RoundReader, type StreamBatch } from './rounds';
import { StallDetector } from './stall-detector';

/** Writers that race each other make late messages all day, which must not flood the log. */
const LATE_REPORT_MS = 60_000;

export interface FollowOptions {
  readonly stream: string;
  /** Milliseconds since 1970, both inclusive. */
  readonly from?: number;
  readonly to?: number;
  readonly lookbackMs: number;
  readonly pollIntervalMs: number;
  /** Read what is stored through one cursor for all spaces. Its positions suit only another such read. */
  readonly snapshot?: boolean;
  /** Called for each version of the schema, before any of its messages is read. */
  readonly mapping?: (schema: UnfoldedSchema) => Promise<Mapping>;
}

/**
 * Reads a stream from a position, over as many cursors as that takes. The server announces no change to a
 * stream, so its schema, spaces and time ranges are fetched again before messages are handed on, and while none come.
 */
export class Follower {
  readonly #access: StreamAccess;
  readonly #options: FollowOptions;
  readonly #context: NodeContext;
  readonly #request: ReadRequest;
  readonly #stalls = new StallDetector();
  #position: Position | undefined;
  #known: { readonly schema: Schema; readonly layout: Layout } | undefined;
  #rangesDueAt = NEVER;
  #lateReportedAt = NEVER;

  constructor(client: TimebaseClient, options: FollowOptions, context: NodeContext, request: ReadRequest) {
    this.#access = { client, stream: options.stream, signal: context.signal };
    this.#options = options;
    this.#context = context;
    this.#request = request;
    this.#position = request.position;
  }

  async *batches(): AsyncGenerator<StreamBatch> {
    for (;;) {
      const outcome = yield* this.#readWithNewCursors();
      if (outcome === 'ended') return;
    }
  }

  async *#readWithNewCursors(): AsyncGenerator<StreamBatch, 'ended' | 'reopen'> {
    const { from = NEVER, to, pollIntervalMs, snapshot } = this.#options;
    const { once, batchRows } = this.#request;
    const { schema, layout } = await this.#currentLayout();
    const progress = await this.#currentProgress();
    const floor = Math.max(from, progress.floor ?? NEVER);
    const options = { floor, to, live: !once, pollIntervalMs, snapshot };
    const reader = new StreamReader(this.#access, progress.spaces.values(), options);
    const rounds = new RoundReader(reader, new RowBuilder(schema, layout), progress, batchRows);
    try {
      // A position of version 1 tells less the more is written, so its successor is saved at once.
      const isUpgraded = this.#position !== undefined && !isExact(this.#position);
      if (isUpgraded || !progress.changes.isEmpty) yield this.#handOver(rounds.cut());
      return yield* this.#readRounds(rounds, schema);
    } finally {
      await reader.close();
    }
  }

  async *#readRounds(rounds: RoundReader, schema: Schema): AsyncGenerator<StreamBatch, 'ended' | 'reopen'> {
    const { client, stream, signal } = this.#access;
    const { reader, progress } = rounds;
    const { onStatus } = this.#request;
    for (;;) {
      const { batches, outcome, error } = await rounds.next(this.#options.pollIntervalMs);
      signal.throwIfAborted();
      const [schemaNow, mustReopen] = await Promise.all([
        client.schema(stream, signal),
        this.#compareSpaces(progress, outcome !== 'busy'),
      ]).catch((failure: unknown) => Promise.reject(error ?? failure));
      // Bytes in a new layout can pass for the old one, so nothing of this round is kept.
      if (schemaNow !== schema) return 'reopen';
      if (mustReopen || !progress.changes.isEmpty) batches.push(rounds.cut());
      if (batches.length > 0) onStatus?.('reading');
      for (const batch of batches) yield this.#handOver(batch);
      if (outcome === 'failed') throw error;
      if (mustReopen) return 'reopen';
      if (outcome === 'ended' || !reader.isBehind) onStatus?.('caught-up');
      if (outcome === 'ended') return 'ended';
      if (this.#stalls.hasStalled(reader.silentSpaces(), this.#options.pollIntervalMs)) {
        this.#context.log.warn({ stream }, 'the cursor stopped short of the end of the stream; reopening it');
        return 'reopen';
      }
    }
  }

  async #currentLayout(): Promise<{ schema: Schema; layout: Layout }> {
    const { client, stream, signal } = this.#access;
    const schema = await client.schema(stream, signal);
    if (schema === this.#known?.schema) return this.#known;
    if (this.#known) this.#context.log.info({ stream }, 'the schema of the stream changed');
    const unfolded = unfold(schema);
    this.#known = { schema, layout: new Layout(unfolded, await this.#options.mapping?.(unfolded)) };
    return this.#known;
  }

  async #currentProgress(): Promise<StreamProgress> {
    const { lookbackMs } = this.#options;
    const saved = savedOf(this.#position);
    const { history } = saved;
    const known = new StreamProgress(saved, lookbackMs);
    const ranges = await fetchRanges(this.#access, await this.#listSpaces(), known);
    const resolved = history && (await resolveHistory(this.#access, history, saved.first, ranges));
    const progress = resolved ? new StreamProgress(resolved, lookbackMs) : known;
    progress.compare(ranges, false);
    return progress;
  }

  /** Gives whether the open cursors no longer suit the stream. */
  async #compareSpaces(progress: StreamProgress, isIdle: boolean): Promise<boolean> {
    const names = [...progress.spaces.keys()];
    // Each space costs a request, so the ranges of several are not fetched for every round.
    const isDue =
      names.length === 1 || (isIdle && names.length <= OPEN_SPACES) || performance.now() >= this.#rangesDueAt;
    if (!progress.hasSpaces(await this.#listSpaces())) return true;
    if (!isDue) return false;
    const ranges = await fetchRanges(this.#access, names, progress);
    this.#rangesDueAt =
      performance.now() + this.#options.pollIntervalMs * Math.ceil(names.length / OPEN_SPACES);
    return progress.compare(ranges, true);
  }

  async #listSpaces(): Promise<string[]> {
    const { client, stream, signal } = this.#access;
    return this.#options.snapshot ? [''] : client.listSpaces(stream, signal);
  }

  #handOver(batch: StreamBatch): StreamBatch {
    this.#position = batch.position;
    for (const change of batch.changes) this.#report(change);
    return batch;
  }

  #report(change: Change): void {
    const fields = { stream: this.#options.stream, change: change.kind };
    if (change.kind !== 'late') this.#context.log.warn(fields, describeChange(change));
    else if (performance.now() >= this.#lateReportedAt + LATE_REPORT_MS) {
      this.#lateReportedAt = performance.now();
      this.#context.log.info(fields, describeChange(change));
    }
  }
}
