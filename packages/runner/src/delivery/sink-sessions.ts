import { setMaxListeners } from 'node:events';
import { messageOf, type NodeContext, type Sink, type SinkSession } from '@rowline/core';
import { type RetryOptions, Semaphore } from '@rowline/core/internal';
import type { Named } from '../graph/routes';
import { contextOf, retryPolicy, type Settings } from '../settings';

/** The sessions of one sink. The first starts to connect at once. */
export class SinkSessions {
  readonly #sink: Sink;
  readonly #settings: Settings;
  readonly #context: NodeContext;
  readonly #onRetry: RetryOptions['onChange'];
  readonly #drop = new AbortController();
  readonly #first: Promise<SinkSession>;
  readonly #opened: SinkSession[] = [];
  #firstTaken = false;
  #grace: NodeJS.Timeout | undefined;

  constructor({ id, node }: Named<Sink>, settings: Settings, onRetry?: RetryOptions['onChange']) {
    this.#sink = node;
    this.#settings = settings;
    this.#context = contextOf(settings, { sink: id }, this.#drop.signal);
    this.#onRetry = onRetry;
    setMaxListeners(0, this.#drop.signal);
    this.#first = this.#open().then((session) => (node.singleSession ? takingTurns(session) : session));
    // A failure must not go unhandled while nobody has asked yet.
    void this.peek();
  }

  /** A session for one caller alone, or one that callers take turns on if the sink has but one. */
  async take(): Promise<SinkSession> {
    const isFirst = !this.#firstTaken;
    this.#firstTaken = true;
    const first = await this.#first;
    return isFirst || this.#sink.singleSession ? first : this.#open();
  }

  /** The first session, only to be looked at. Whoever takes it gets the error if it did not open. */
  peek(): Promise<SinkSession | undefined> {
    return this.#first.catch(() => undefined);
  }

  /** Gives the transaction in hand some time, then drops the connections. */
  hurry(): void {
    if (this.#opened.length === 0) this.#drop.abort();
    else if (!this.#drop.signal.aborted) {
      this.#grace ??= setTimeout(() => this.#drop.abort(), this.#settings.timing.graceMs);
    }
  }

  async finish(): Promise<void> {
    for (const session of this.#opened) await session.finish?.();
  }

  async close(): Promise<void> {
    this.hurry();
    await this.peek();
    const complain = (error: unknown): void =>
      this.#context.log.debug({}, `could not close: ${messageOf(error)}`);
    await Promise.all(this.#opened.map((session) => session.close().catch(complain)));
    clearTimeout(this.#grace);
    this.#drop.abort();
  }

  async #open(): Promise<SinkSession> {
    const retry = retryPolicy(this.#settings, this.#context, { onChange: this.#onRetry });
    const session = await retry.run(() => this.#sink.open(this.#context));
    this.#opened.push(session);
    return session;
  }
}

/** Runs a short task, outside any job, on a session that is closed afterwards. */
export async function withSession<Result>(
  sink: Named<Sink>,
  settings: Settings,
  task: (session: SinkSession) => Promise<Result>,
): Promise<Result> {
  settings.signal.throwIfAborted();
  const sessions = new SinkSessions(sink, settings);
  const hurry = (): void => sessions.hurry();
  settings.signal.addEventListener('abort', hurry);
  try {
    return await task(await sessions.take());
  } finally {
    settings.signal.removeEventListener('abort', hurry);
    await sessions.close();
  }
}

/** Makes `begin` wait until the transaction before has ended. */
function takingTurns(session: SinkSession): SinkSession {
  const turns = new Semaphore(1);
  return {
    keyColumns: session.keyColumns,
    prepare: session.prepare?.bind(session),
    rowKeys: session.rowKeys?.bind(session),
    state: session.state?.bind(session),
    finish: session.finish?.bind(session),
    close: () => session.close(),
    async begin(options) {
      const endTurn = await turns.acquire();
      const transaction = await session.begin(options).catch((error: unknown) => {
        endTurn();
        throw error;
      });
      return {
        state: transaction.state,
        apply: (batches, options) => transaction.apply(batches, options),
        commit: () => transaction.commit().then(endTurn),
        rollback: () => transaction.rollback().finally(endTurn),
      };
    },
  };
}
