import type { NodeContext, Sink, SinkSession } from '@rowline/core';
import { type Group, RetryPolicy, Semaphore, type TransactionSteps, transact } from '@rowline/core/internal';

/** A program that awaits a write would rather hear of a long outage than sit it out. */
const OUTAGE_MS = 30_000;

/** The sinks that share a connection of the caller's take turns on it. */
const turns = new WeakMap<object, Semaphore>();

type Attempt = () => readonly [Group, TransactionSteps];

/** Commits to a sink with retries, for a program that has no runner. It connects at its first commit. */
export class DirectWriter {
  readonly #sink: Sink;
  readonly #context: NodeContext;
  readonly #turns: Semaphore | undefined;
  #session: SinkSession | undefined;

  /** `connection` is the caller's own, if the sink writes on one. */
  constructor(sink: Sink, context: NodeContext, connection: object | undefined) {
    this.#sink = sink;
    this.#context = context;
    if (connection && !turns.has(connection)) turns.set(connection, new Semaphore(1));
    this.#turns = connection && turns.get(connection);
  }

  get session(): SinkSession | undefined {
    return this.#session;
  }

  /** `attempt` gives the group and the steps for one try. A group that is still being read cannot repeat. */
  async commit(attempt: Attempt, canRepeat = true): Promise<void> {
    if (!this.#turns) return this.#commit(attempt, canRepeat).finally(() => this.#session?.rest?.());
    // The caller may change the session or roll back a new table between writes, so nothing is kept.
    const endTurn = await this.#turns.acquire(this.#context.signal);
    try {
      await this.#commit(attempt, canRepeat);
    } finally {
      await this.close().finally(endTurn);
    }
  }

  /** Lets go of the connection. A later commit opens another. */
  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    try {
      if (!this.#context.signal.aborted) await session?.finish?.();
    } finally {
      await session?.close();
    }
  }

  async #commit(attempt: Attempt, canRepeat: boolean): Promise<void> {
    const retry = new RetryPolicy(this.#context, {
      connected: this.#session !== undefined,
      outageMs: OUTAGE_MS,
    });
    this.#session ??= await retry.run(() => this.#sink.open(this.#context));
    const session = this.#session;
    const once = async (): Promise<void> => transact(await session.begin(), ...attempt());
    await (canRepeat ? retry.run(once) : once());
  }
}
