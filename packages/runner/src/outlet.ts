import { setMaxListeners } from 'node:events';
import { type Logger, messageOf, type Sink, type SinkWriter } from '@rowline/core';
import type { Named } from './graph';
import { Patience } from './patience';
import { type Settings, scoped } from './settings';

/** The writers of one sink. The first starts to connect at once. */
export class Outlet {
  readonly #sink: Sink;
  readonly #settings: Settings;
  readonly #log: Logger;
  readonly #drop = new AbortController();
  readonly #first: Promise<SinkWriter>;
  readonly #opened: SinkWriter[] = [];
  #firstTaken = false;
  #grace: NodeJS.Timeout | undefined;

  constructor({ id, node }: Named<Sink>, settings: Settings) {
    this.#sink = node;
    this.#settings = settings;
    this.#log = scoped(settings.log, { sink: id });
    setMaxListeners(0, this.#drop.signal);
    this.#first = this.#open().then((writer) => (node.singleWriter ? takingTurns(writer) : writer));
    // A failure must not go unhandled while nobody has asked yet.
    void this.peek();
  }

  /** A writer for one caller alone, or one that callers take turns on if the sink has but one. */
  async writer(): Promise<SinkWriter> {
    const isFirst = !this.#firstTaken;
    this.#firstTaken = true;
    const first = await this.#first;
    return isFirst || this.#sink.singleWriter ? first : this.#open();
  }

  /** The first writer, only to be looked at. Whoever takes it gets the error if it did not open. */
  peek(): Promise<SinkWriter | undefined> {
    return this.#first.catch(() => undefined);
  }

  /** Gives the write in hand some time, then drops the connections. */
  hurry(): void {
    if (this.#opened.length === 0) this.#drop.abort();
    else if (!this.#drop.signal.aborted) {
      this.#grace ??= setTimeout(() => this.#drop.abort(), this.#settings.timing.graceMs);
    }
  }

  async finish(): Promise<void> {
    await this.#opened[0]?.finish?.();
  }

  async close(): Promise<void> {
    this.hurry();
    await this.peek();
    const complain = (error: unknown): void => this.#log.debug({}, `could not close: ${messageOf(error)}`);
    await Promise.all(this.#opened.map((writer) => writer.close().catch(complain)));
    clearTimeout(this.#grace);
    this.#drop.abort();
  }

  async #open(): Promise<SinkWriter> {
    const context = { log: this.#log, signal: this.#drop.signal };
    const patience = new Patience({ ...context, settings: this.#settings });
    const writer = await patience.run(() => this.#sink.open(context));
    this.#opened.push(writer);
    return writer;
  }
}

/** Runs a short task, outside any job, on a writer that is closed afterwards. */
export async function withWriter<Result>(
  sink: Named<Sink>,
  settings: Settings,
  task: (writer: SinkWriter, outlet: Outlet) => Promise<Result>,
): Promise<Result> {
  settings.signal.throwIfAborted();
  const outlet = new Outlet(sink, settings);
  const hurry = (): void => outlet.hurry();
  settings.signal.addEventListener('abort', hurry);
  try {
    return await task(await outlet.writer(), outlet);
  } finally {
    settings.signal.removeEventListener('abort', hurry);
    await outlet.close();
  }
}

function takingTurns(writer: SinkWriter): SinkWriter {
  let last: Promise<unknown> = Promise.resolve();
  const inTurn =
    <Args extends unknown[], Result>(call: (...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> => {
      const result = last.then(() => call(...args));
      last = result.catch(() => {});
      return result;
    };
  const { state } = writer;
  return {
    keyColumns: writer.keyColumns,
    prepare: writer.prepare?.bind(writer),
    write: inTurn(writer.write.bind(writer)),
    close: writer.close.bind(writer),
    state:
      state &&
      inTurn(async (request) => {
        const target = await state.call(writer, request);
        return {
          checkpoints: inTurn(target.checkpoints.bind(target)),
          deleteCheckpoint: inTurn(target.deleteCheckpoint.bind(target)),
          deadLetters: inTurn(target.deadLetters.bind(target)),
          inspectTarget: inTurn(target.inspectTarget.bind(target)),
        };
      }),
  };
}
