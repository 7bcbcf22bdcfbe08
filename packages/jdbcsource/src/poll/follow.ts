import type { Batch, NodeContext, ReadRequest } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import type { Database, Pool } from '@rowline/sql';
import { Poller, type PollerOptions } from './poller';

/** One poll. A thorough one finds every late row at once, whatever that costs. */
type PollOnce = (isThorough: boolean) => AsyncIterable<Batch>;

/** Polls one query until the read is stopped. It takes a connection from the pool for each poll. */
export function follow(
  database: Database,
  subject: Pick<PollerOptions, 'query' | 'settings' | 'share'>,
  context: NodeContext,
  request: ReadRequest,
): AsyncGenerator<Batch> {
  return keepPolling(database, subject.settings, context, request, (pool) => {
    const poller = new Poller({ ...request, ...subject, log: context.log });
    return async function* (isThorough) {
      const { session, release } = await pool.acquire(context);
      try {
        yield* poller.poll(session, { isThorough });
      } catch (error) {
        await session.close();
        throw error;
      } finally {
        release();
      }
    };
  });
}

export async function* keepPolling(
  database: Database,
  { pollIntervalMs }: { readonly pollIntervalMs: number },
  context: NodeContext,
  request: ReadRequest,
  start: (pool: Pool) => PollOnce,
): AsyncGenerator<Batch> {
  const pool = database.pool(context, 'read');
  try {
    const poll = start(pool);
    for (;;) {
      request.onStatus?.('reading');
      yield* poll(request.pacer?.beginPoll() ?? false);
      request.onStatus?.('caught-up');
      if (request.once) return;
      await (request.pacer?.pause(pollIntervalMs) ?? sleep(pollIntervalMs, context.signal));
    }
  } finally {
    await pool.leave();
  }
}
