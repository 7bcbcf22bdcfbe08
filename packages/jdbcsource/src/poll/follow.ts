import type { Batch, NodeContext, ReadRequest } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import type { Database } from '@rowline/sql';
import { Poller, type PollerOptions } from './poller';

/** Polls one query until the read is stopped. It takes a connection from the pool for each poll. */
export async function* follow(
  database: Database,
  subject: Pick<PollerOptions, 'query' | 'settings' | 'share'>,
  context: NodeContext,
  request: ReadRequest,
): AsyncGenerator<Batch> {
  const poller = new Poller({ ...request, ...subject, log: context.log });
  const pool = database.pool(context, 'read');
  try {
    for (;;) {
      request.onStatus?.('reading');
      const { session, release } = await pool.acquire(context);
      try {
        yield* poller.poll(session);
      } catch (error) {
        await session.close();
        throw error;
      } finally {
        release();
      }
      request.onStatus?.('caught-up');
      if (request.once) return;
      await sleep(subject.settings.pollIntervalMs, context.signal);
    }
  } finally {
    await pool.leave();
  }
}
