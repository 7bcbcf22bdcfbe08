import type { NodeContext } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import type { Barrier, Session } from '@rowline/sql';

const FIRST_REPORT_MS = 1000;
const REPORT_EVERY_MS = 30_000;
const LONGEST_PAUSE_MS = 500;
const MOST_NAMED = 5;

/** Returns once every writer behind the barrier has ended, or after `maxWaitMs`. */
export async function waitForWriters(
  session: Session,
  barrier: Barrier,
  { log, signal }: NodeContext,
  maxWaitMs: number | undefined,
  onBlocked: () => void,
): Promise<void> {
  const start = Date.now();
  let reportAt = FIRST_REPORT_MS;
  for (let pause = 5; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const blockers = await session.run(() => barrier.blockers());
    if (blockers.length === 0) return;
    const waitedMs = Date.now() - start;
    const who =
      blockers.slice(0, MOST_NAMED).join(', ') + (blockers.length > MOST_NAMED ? ' and others' : '');
    const seconds = Math.round(waitedMs / 100) / 10;
    if (maxWaitMs !== undefined && waitedMs >= maxWaitMs) {
      log.warn(
        { blockers, waitedMs },
        `gave up on ${who} after ${seconds} s, as maxWaitMs says; rows that it commits later may be skipped`,
      );
      return;
    }
    if (waitedMs >= reportAt) {
      log.warn(
        { blockers, waitedMs },
        `waiting ${seconds} s so far for ${who}, whose open transaction may still commit earlier rows`,
      );
      reportAt = Math.min(reportAt * 3, reportAt + REPORT_EVERY_MS);
    }
    onBlocked();
    await sleep(Math.min(pause, (maxWaitMs ?? Number.POSITIVE_INFINITY) - waitedMs), signal);
  }
}
