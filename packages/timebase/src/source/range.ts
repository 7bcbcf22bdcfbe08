import { sleep } from '@rowline/core/internal';
import type { TimebaseClient, TimeRange } from '../client/client';

const SECOND_LOOK_MS = 100;

/**
 * A stream's time range, fetched twice if it stops short of `reached`. The server works it out from its first
 * and last files while writers add to them, and one false word of a truncation would repeat or delete rows.
 */
export async function confirmedRange(
  client: TimebaseClient,
  stream: string,
  reached: number | undefined,
  signal: AbortSignal,
): Promise<TimeRange | undefined> {
  const range = await client.timeRange(stream, signal);
  if (reached === undefined || (range && range.to >= reached)) return range;
  await sleep(SECOND_LOOK_MS, signal);
  return client.timeRange(stream, signal);
}
