import type { NodeContext, Sink, SinkSession } from '@rowline/core';
import { type Group, RetryPolicy, type TransactionSteps, transact } from '@rowline/core/internal';

/** A program that awaits a write would rather hear of a long outage than sit it out. */
const OUTAGE_MS = 30_000;

/** Commits to a sink with retries, for a program that has no runner. It connects at its first commit. */
export class DirectWriter {
  readonly #sink: Sink;
  readonly #context: NodeContext;
  #session: SinkSession | undefined;

  constructor(sink: Sink, context: NodeContext) {
    this.#sink = sink;
    this.#context = context;
  }

  get session(): SinkSession | undefined {
    return this.#session;
  }

  /** `attempt` gives the group and the steps for one try. */
  async commit(attempt: () => readonly [Group, TransactionSteps]): Promise<void> {
    const retry = new RetryPolicy(this.#context, {
      connected: this.#session !== undefined,
      outageMs: OUTAGE_MS,
    });
    this.#session ??= await retry.run(() => this.#sink.open(this.#context));
    const session = this.#session;
    await retry.run(async () => transact(await session.begin(), ...attempt()));
  }

  /** Lets go of the connection. A later commit opens another. */
  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    try {
      await session?.finish?.();
    } finally {
      await session?.close();
    }
  }
}
