import { isRowlineError, type ReadRequest, RowlineError, type Sink, type SourcePart } from '@rowline/core';
import { DEFAULT_BATCH_ROWS, sleep } from '@rowline/core/internal';
import type { Checkpointer } from './checkpoints/checkpointer';
import type { Lane } from './lane';
import { travel } from './paths';
import { Patience } from './patience';
import type { BatchQueue } from './queue';
import type { Settings } from './settings';

/** Follows one part of a streaming source for one lane, from that lane's own checkpoint. */
export class StreamRead {
  readonly #part: SourcePart;
  readonly #lane: Lane;
  readonly #settings: Settings;
  #connected = false;

  constructor(part: SourcePart, lane: Lane, settings: Settings) {
    this.#part = part;
    this.#lane = lane;
    this.#settings = settings;
  }

  /** Failures go to the lane's flow. */
  async run(opened: Promise<void>): Promise<void> {
    const lane = this.#lane;
    try {
      await opened;
      lane.signal.throwIfAborted();
      const checkpointer = lane.checkpointer as Checkpointer;
      while (!(await this.#lead(checkpointer))) await this.#standBy(checkpointer);
      lane.readerIs('done');
    } catch (error) {
      lane.flow.fail(error);
    }
  }

  /** `false` if another copy of the job moved the checkpoint. */
  async #lead(checkpointer: Checkpointer): Promise<boolean> {
    const queue = this.#lane.newQueue();
    const stop = new AbortController();
    // What came before a failure of the source is still written.
    const reading = this.#read(checkpointer, queue, stop).finally(() => queue.end());
    const settled = reading.catch(() => {});
    try {
      await this.#lane.drain(queue);
      await reading;
      return true;
    } catch (error) {
      if (isRowlineError(error, 'conflict')) return false;
      throw error;
    } finally {
      stop.abort();
      queue.close();
      await settled;
    }
  }

  async #read(checkpointer: Checkpointer, queue: BatchQueue, stop: AbortController): Promise<void> {
    const lane = this.#lane;
    const settings = this.#settings;
    const { once, timing } = settings;
    const { sink, paths } = lane.flow.route;
    const context = { log: lane.log, signal: AbortSignal.any([lane.signal, stop.signal]) };
    const patience = new Patience({
      ...context,
      settings,
      endless: lane.flow.endless,
      connected: this.#connected,
      onChange: (retrying) => lane.readerIs(retrying ? 'retrying' : 'reading'),
    });
    const progressed = (): void => {
      this.#connected = true;
      patience.progressed();
    };
    let blockedSince: number | undefined;
    const onStatus: ReadRequest['onStatus'] = (status) => {
      if (status !== 'reading') progressed();
      lane.readerIs(status);
      blockedSince = status === 'blocked' ? (blockedSince ?? Date.now()) : undefined;
      if (once && blockedSince !== undefined && Date.now() - blockedSince >= timing.blockedMs) {
        stop.abort(blockedTooLong(timing.blockedMs));
      }
    };
    const request = {
      batchRows: sink.node.batchSize ?? DEFAULT_BATCH_ROWS,
      once,
      repeats: repeatsFor(sink.node),
      onStatus,
    };
    // After a cut it goes on from the last batch queued: those before it will be written, or the lane ends.
    let { position } = checkpointer;
    lane.readerIs('reading');
    for (;;) {
      try {
        for await (const batch of this.#part.read(context, { ...request, position })) {
          progressed();
          await queue.push(await travel(batch, context)(paths[0] ?? []));
          position = batch.position ?? position;
          context.signal.throwIfAborted();
        }
        return;
      } catch (error) {
        context.signal.throwIfAborted();
        await patience.waitAfter(error);
      }
    }
  }

  async #standBy(checkpointer: Checkpointer): Promise<void> {
    const lane = this.#lane;
    lane.readerIs('standby');
    lane.log.warn({}, 'another copy of this job is writing, so this one waits as a standby');
    let seen: string | undefined;
    let stored = await checkpointer.storedRevision();
    do {
      seen = stored;
      await sleep(this.#settings.timing.standbyMs, lane.signal);
      stored = await checkpointer.storedRevision();
    } while (stored !== seen);
    await checkpointer.load();
    lane.flow.position = checkpointer.position?.label;
    lane.log.info(
      { position: lane.flow.position },
      'the checkpoint has stopped moving, so this copy resumes from it',
    );
  }
}

function repeatsFor({ onRepeat, atLeastOnce }: Sink): ReadRequest['repeats'] {
  if (onRepeat === 'updates') return 'wanted';
  return onRepeat === 'skips' || atLeastOnce ? 'tolerated' : 'never';
}

function blockedTooLong(ms: number): RowlineError {
  const message = `open transactions in the source have held the read back for ${Math.round(ms / 1000)} s. No row was skipped: run again once they have ended`;
  return new RowlineError('fatal', 'BLOCKED', message);
}
