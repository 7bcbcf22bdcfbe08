import { setTimeout as delay } from 'node:timers/promises';
import { STREAM } from './market';
import type { MarketServer } from './server';

const POLL_MS = 2;
const PATIENCE_MS = 60_000;
/** Shares no factor with the replicator's timers, so that messages meet them at every phase. */
const PAUSE_MS = 137;

/**
 * Publishes messages one at a time to a running replicator, and gives the milliseconds until another session
 * saw each, in rising order. `query` gives the rows of a statement on that session.
 */
export async function measureLatency(
  server: MarketServer,
  query: (sql: string) => Promise<readonly unknown[]>,
  samples: number,
): Promise<number[]> {
  const timeOne = async (): Promise<number> => {
    const start = performance.now();
    const sequence = server.publish();
    const newest = `SELECT sequence FROM ${STREAM} ORDER BY eventtime DESC LIMIT 1`;
    const arrived = `SELECT 1 FROM (${newest}) AS newest WHERE sequence = ${sequence}`;
    // The replicator may not have made the table yet.
    while ((await query(arrived).catch(() => [])).length === 0) {
      if (performance.now() - start > PATIENCE_MS) throw new Error(`message ${sequence} never arrived`);
      await delay(POLL_MS);
    }
    return performance.now() - start;
  };
  // The first one waits for the replicator to start and catch up.
  await timeOne();
  const times: number[] = [];
  while (times.length < samples) {
    await delay(PAUSE_MS);
    times.push(await timeOne());
  }
  return times.sort((left, right) => left - right);
}
