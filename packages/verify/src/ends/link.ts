import type { NodeContext } from '@rowline/core';
import type { Session } from '@rowline/sql';
import type { End } from './end';

/** Above this, a server sends rows faster than it could hash them. */
const SLOW_BYTES_PER_MS = 25_000;
const PROBE_BYTES = 512 * 1024;
/** The first try opens TCP's window, and any try may meet a busy moment. */
const TRIES = 3;
/** No busy moment explains a try that is this much slower than the limit, after the first. */
const CLEARLY_SLOWER = 3;

const measured = new WeakMap<End, Promise<boolean>>();

/** Whether rows from this end would be held up by the network. It is measured once. */
export function isLinkSlow(end: End, context: NodeContext): Promise<boolean> {
  const result = measured.get(end) ?? end.use(context, (session) => measure(end, session));
  measured.set(end, result);
  result.catch(() => measured.delete(end));
  return result;
}

async function measure({ comparison }: End, session: Session): Promise<boolean> {
  const syntax = comparison?.checksums;
  if (!syntax) return false;
  const time = async (bytes: number): Promise<number> => {
    const start = performance.now();
    await session.query(syntax.filler(bytes));
    return performance.now() - start;
  };
  const limitMs = PROBE_BYTES / SLOW_BYTES_PER_MS;
  const roundTripMs = Math.min(await time(1), await time(1));
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const ms = (await time(PROBE_BYTES)) - roundTripMs;
    if (ms < limitMs) return false;
    if (attempt > 0 && ms > limitMs * CLEARLY_SLOWER) break;
  }
  return true;
}
