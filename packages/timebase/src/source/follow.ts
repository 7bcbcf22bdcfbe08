import type { NodeContext, Position, ReadRequest } from '@rowline/core';
import type { TimebaseClient, TimeRange } from '../client/client';
import type { Cursor } from '../client/cursor';
import { Layout, type Mapping } from '../rows/layout';
import { type BuiltRows, RowBuilder } from '../rows/row-builder';
import { type UnfoldedSchema, unfold } from '../rows/unfold';
import type { Schema } from '../schema/types';
import { type Change, describeChange } from './changes';
import { finite, Progress } from './progress';
import { confirmedRange } from './range';

/** TimeBase's own bookkeeping messages have this symbol. */
const SYSTEM_SYMBOL = '@SYSTEM';
/** How long a message waits for others to share its batch. */
const LINGER_MS = 50;
/** One look at the schema vouches for about this many bytes of messages. */
const ROUND_BYTES = 1024 * 1024;
/** A cursor that is behind the stream and sends nothing for this many rounds has stalled. */
const QUIET_ROUNDS = 3;
/** Writers that race each other make late messages all day, which must not flood the log. */
const LATE_REPORT_MS = 60_000;

export interface FollowOptions {
  readonly stream: string;
  /** Milliseconds since 1970, both inclusive. */
  readonly from?: number;
  readonly to?: number;
  readonly lookbackMs: number;
  readonly pollIntervalMs: number;
  /** Called for each version of the schema, before any of its messages is read. */
  readonly mapping?: (schema: UnfoldedSchema) => Promise<Mapping>;
}

export interface StreamBatch extends BuiltRows {
  readonly position: Position;
  /** What was noticed while its messages were read. */
  readonly changes: readonly Change[];
}

/** What a cursor sent between two looks at the stream. */
interface Round {
  readonly batches: StreamBatch[];
  readonly outcome: 'busy' | 'quiet' | 'ended' | 'failed';
  readonly error?: unknown;
}

/**
 * Reads a stream from a position, over as many cursors as that takes. The server announces no change to a
 * stream, so its schema and time range are fetched again before messages are handed on, and while none come.
 */
export class Follower {
  readonly #client: TimebaseClient;
  readonly #options: FollowOptions;
  readonly #context: NodeContext;
  readonly #request: ReadRequest;
  #position: Position | undefined;
  #patience = QUIET_ROUNDS;
  #lateReportedAt = Number.NEGATIVE_INFINITY;

  constructor(client: TimebaseClient, options: FollowOptions, context: NodeContext, request: ReadRequest) {
    this.#client = client;
    this.#options = options;
    this.#context = context;
    this.#request = request;
    this.#position = request.position;
  }

  async *batches(): AsyncGenerator<StreamBatch> {
    const { stream, mapping } = this.#options;
    let known: { schema: Schema; layout: Layout } | undefined;
    for (let ended = false; !ended; ) {
      const schema = await this.#client.schema(stream, this.#context.signal);
      if (schema !== known?.schema) {
        if (known) this.#context.log.info({ stream }, 'the schema of the stream changed');
        const unfolded = unfold(schema);
        known = { schema, layout: new Layout(unfolded, await mapping?.(unfolded)) };
      }
      ended = yield* this.#readCursor(schema, new RowBuilder(schema, known.layout));
    }
  }

  /** Gives `true` at the end of the read, and `false` if another cursor must take over. */
  async *#readCursor(schema: Schema, builder: RowBuilder): AsyncGenerator<StreamBatch, boolean> {
    const { stream, from, to, lookbackMs } = this.#options;
    const { signal } = this.#context;
    const { once, onStatus } = this.#request;
    const progress = new Progress(this.#position, from, lookbackMs);
    const rangeNow = (): Promise<TimeRange | undefined> =>
      confirmedRange(this.#client, stream, progress.knownEnd, signal);
    progress.compare(await rangeNow(), false);
    if (progress.hasChanges) yield this.#handOver(cut(builder, progress));
    const cursor = await this.#client.openCursor(stream, {
      from: finite(progress.from),
      to,
      live: !once,
      signal,
    });
    try {
      for (let quietRounds = 0; ; ) {
        const { batches, outcome, error } = await this.#gather(cursor, builder, progress);
        const [schemaNow, range] = await Promise.all([this.#client.schema(stream, signal), rangeNow()]).catch(
          (failure: unknown) => Promise.reject(error ?? failure),
        );
        // Bytes in a new layout can pass for the old one, so nothing read since the last look is kept.
        if (schemaNow !== schema) return false;
        const movedBack = progress.compare(range, true);
        if (progress.hasChanges || movedBack) batches.push(cut(builder, progress));
        if (batches.length > 0) onStatus?.('reading');
        for (const batch of batches) yield this.#handOver(batch);
        if (outcome === 'failed') throw error;
        if (movedBack) return false;
        if (outcome === 'ended' || !isBehind(progress, range)) onStatus?.('caught-up');
        if (outcome === 'ended') return true;
        // The cursor of a stream that was deleted and made again keeps pinging, but never delivers.
        quietRounds = outcome === 'quiet' && isBehind(progress, range) ? quietRounds + 1 : 0;
        if (!once && quietRounds >= this.#patience) {
          // A server may also be slow to find the first message, so each cursor is given longer.
          this.#patience *= 2;
          this.#context.log.warn(
            { stream },
            'the cursor stopped short of the end of the stream; reopening it',
          );
          return false;
        }
        if (batches.length > 0) this.#patience = QUIET_ROUNDS;
      }
    } finally {
      await cursor.close();
    }
  }

  async #gather(cursor: Cursor, builder: RowBuilder, progress: Progress): Promise<Round> {
    const batches: StreamBatch[] = [];
    const finish = (outcome: Round['outcome'], error?: unknown): Round => {
      if (builder.length > 0) batches.push(cut(builder, progress));
      return { batches, outcome, error };
    };
    let bytes = 0;
    let dueAt = builder.length > 0 ? performance.now() + LINGER_MS : undefined;
    try {
      for (;;) {
        const frames = await cursor.read(dueAt ? dueAt - performance.now() : this.#options.pollIntervalMs);
        if (!frames) return finish('ended');
        if (frames.length === 0) return finish(dueAt ? 'busy' : 'quiet');
        dueAt ??= performance.now() + LINGER_MS;
        for (const frame of frames) {
          if (progress.isRepeat(frame)) continue;
          if (frame.symbol !== SYSTEM_SYMBOL) builder.add(frame);
          progress.record(frame);
          if (builder.length < this.#request.batchRows && !builder.isLarge) continue;
          batches.push(cut(builder, progress));
          bytes += batches.at(-1)?.data.bytes ?? 0;
        }
        // With a backlog, the batch in hand stays open for the next round to fill.
        const isDue = bytes >= ROUND_BYTES || performance.now() >= dueAt;
        if (isDue && batches.length > 0) return { batches, outcome: 'busy' };
      }
    } catch (error) {
      this.#context.signal.throwIfAborted();
      return finish('failed', error);
    }
  }

  #handOver(batch: StreamBatch): StreamBatch {
    this.#position = batch.position;
    for (const change of batch.changes) {
      if (change.kind === 'late') {
        if (performance.now() < this.#lateReportedAt + LATE_REPORT_MS) continue;
        this.#lateReportedAt = performance.now();
      }
      this.#context.log.warn({ stream: this.#options.stream, change: change.kind }, describeChange(change));
    }
    return batch;
  }
}

function cut(builder: RowBuilder, progress: Progress): StreamBatch {
  return { ...builder.take(), position: progress.position(), changes: progress.takeChanges() };
}

function isBehind(progress: Progress, range: TimeRange | undefined): boolean {
  return range !== undefined && range.to > progress.newest && range.to >= progress.from;
}
