import type { Position } from '@rowline/core';
import type { Frame } from '../client/frames';
import type { Change } from '../position/changes';
import type { StreamProgress } from '../position/stream-progress';
import type { StreamReader } from '../read/stream-reader';
import type { BuiltRows, RowBuilder } from '../rows/row-builder';

/** How long a message waits for others to share its batch. */
const LINGER_MS = 50;
/** A round ends at about this many bytes of messages. */
const ROUND_BYTES = 1024 * 1024;

export interface StreamBatch extends BuiltRows {
  readonly position: Position;
  /** What was noticed while its messages were read. */
  readonly changes: readonly Change[];
}

/** What was read between two checks of the stream's schema. */
export interface Round {
  readonly batches: StreamBatch[];
  readonly outcome: 'busy' | 'quiet' | 'ended' | 'failed';
  readonly error?: unknown;
}

/** Turns messages into batches, each with the position after it, a round at a time. */
export class RoundReader {
  readonly reader: StreamReader;
  readonly progress: StreamProgress;
  readonly #builder: RowBuilder;
  readonly #batchRows: number;

  constructor(reader: StreamReader, builder: RowBuilder, progress: StreamProgress, batchRows: number) {
    this.reader = reader;
    this.progress = progress;
    this.#builder = builder;
    this.#batchRows = batchRows;
  }

  async next(waitMs: number): Promise<Round> {
    const batches: StreamBatch[] = [];
    const finish = (outcome: Round['outcome'], error?: unknown): Round => {
      if (this.#builder.length > 0) batches.push(this.cut());
      return { batches, outcome, error };
    };
    let dueAt = this.#builder.length > 0 ? performance.now() + LINGER_MS : undefined;
    try {
      for (;;) {
        const frames = await this.reader.read(dueAt ? dueAt - performance.now() : waitMs);
        if (!frames) return finish('ended');
        if (frames.length === 0) return finish(dueAt ? 'busy' : 'quiet');
        dueAt ??= performance.now() + LINGER_MS;
        this.#add(frames, batches);
        const bytes = batches.reduce((total, { data }) => total + data.bytes, 0);
        const isDue = bytes >= ROUND_BYTES || performance.now() >= dueAt;
        // With a backlog, the batch in hand stays open for the next round to fill.
        if (isDue && batches.length > 0) return { batches, outcome: 'busy' };
      }
    } catch (error) {
      return finish('failed', error);
    }
  }

  /** Ends the batch in hand, which may be empty. */
  cut(): StreamBatch {
    return {
      ...this.#builder.take(),
      position: this.progress.position(),
      changes: this.progress.changes.take(),
    };
  }

  #add(frames: readonly Frame[], batches: StreamBatch[]): void {
    const builder = this.#builder;
    for (const frame of frames) {
      builder.add(frame);
      this.progress.record(frame);
      if (builder.length >= this.#batchRows || builder.isLarge) batches.push(this.cut());
    }
  }
}
