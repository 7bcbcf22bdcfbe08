import { isRowlineError, RowlineError, type SourcePart } from '@rowline/core';
import { DEFAULT_BATCH_ROWS } from '@rowline/core/internal';
import type { Lane } from './lane';
import { travel } from './paths';
import { Patience } from './patience';
import type { BatchQueue } from './queue';
import { type Settings, scoped } from './settings';

/** Reads a part that has no positions once, for all its lanes. A lane that fails drops out alone. */
export class BatchRead {
  readonly #part: SourcePart;
  readonly #lanes: readonly Lane[];
  readonly #abandon = new AbortController();
  readonly #context;
  readonly #patience: Patience;
  readonly #repeatable: boolean;
  #furthestRow = -1;

  constructor(part: SourcePart, lanes: readonly Lane[], settings: Settings) {
    const { source } = (lanes[0] as Lane).flow.route;
    this.#part = part;
    this.#lanes = lanes;
    this.#repeatable = source.node.repeatable;
    this.#context = { log: scoped(settings.log, { source: source.id }), signal: this.#abandon.signal };
    this.#patience = new Patience({
      ...this.#context,
      settings,
      onChange: (retrying) => {
        for (const lane of lanes) lane.readerIs(retrying ? 'retrying' : 'reading');
      },
    });
  }

  /** Reading starts at once, and writing once `opened` resolves. Failures go to the lanes' flows. */
  async run(opened: Promise<void>): Promise<void> {
    const abandonIfUnwanted = (): void => {
      if (this.#lanes.every(({ signal }) => signal.aborted)) this.#abandon.abort();
    };
    for (const { signal } of this.#lanes) signal.addEventListener('abort', abandonIfUnwanted);
    abandonIfUnwanted();
    try {
      for (let cut = await this.#pass(opened); cut; cut = await this.#pass(opened)) await this.#recover(cut);
      for (const lane of this.#lanes) lane.readerIs('done');
    } catch (error) {
      for (const { flow } of this.#lanes) flow.fail(error);
    } finally {
      for (const { signal } of this.#lanes) signal.removeEventListener('abort', abandonIfUnwanted);
    }
  }

  /** Gives the error if the read was cut and might start again. */
  async #pass(opened: Promise<void>): Promise<RowlineError | undefined> {
    const queues = new Map(this.#lanes.map((lane) => [lane, lane.newQueue()]));
    const drains = [...queues].map(async ([lane, queue]) => {
      try {
        await opened;
        lane.signal.throwIfAborted();
        await lane.drain(queue);
      } catch (error) {
        lane.flow.fail(error);
      } finally {
        queue.close();
      }
    });
    try {
      await this.#read(queues);
      return undefined;
    } catch (error) {
      if (!this.#repeatable || !isRowlineError(error, 'transient')) throw error;
      for (const queue of queues.values()) queue.close();
      return error;
    } finally {
      // What came before bad input is still written.
      for (const queue of queues.values()) queue.end();
      await Promise.all(drains);
    }
  }

  async #read(queues: ReadonlyMap<Lane, BatchQueue>): Promise<void> {
    const context = this.#context;
    context.signal.throwIfAborted();
    const sizes = this.#lanes.map(({ flow }) => flow.route.sink.node.batchSize);
    const batchRows = sizes.every((size) => size !== undefined) ? Math.max(...sizes) : DEFAULT_BATCH_ROWS;
    let rows = 0;
    for await (const batch of this.#part.read(context, { batchRows })) {
      rows += batch.data.length;
      // A read that is always cut at the same place makes no progress, and must run out of time.
      if (rows > this.#furthestRow) this.#patience.progressed();
      this.#furthestRow = Math.max(this.#furthestRow, rows);
      const along = travel(batch, context);
      for (const [lane, queue] of queues) {
        lane.readerIs('reading');
        if (lane.signal.aborted) lane.flow.interrupt();
        else for (const path of lane.flow.route.paths) await queue.push(await along(path));
      }
      context.signal.throwIfAborted();
    }
  }

  async #recover(cut: RowlineError): Promise<void> {
    for (const lane of this.#lanes) {
      const { flow, counts } = lane;
      if (counts.read > 0 && flow.route.sink.node.onRepeat === 'duplicates' && !lane.signal.aborted) {
        const message = `the read was cut short after rows were committed, and reading again would repeat them: ${cut.message}`;
        const error = new RowlineError('fatal', 'READ_CUT', message, { cause: cut });
        for (const other of this.#lanes) other.flow.fail(error);
      }
      lane.startAgain();
    }
    await this.#patience.waitAfter(cut);
  }
}
