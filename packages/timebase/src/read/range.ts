import { sleep } from '@rowline/core/internal';
import type { TimeRange } from '../client/client';
import { finite, NEVER } from '../position/marks';
import type { Ranges, StreamProgress } from '../position/stream-progress';
import type { StreamAccess } from './stream-access';

const SECOND_FETCH_MS = 100;

/**
 * A time range, fetched twice if it stops short of `reached`. The server works it out from its first and last
 * files while writers add to them, and a truncation that did not happen would repeat or delete rows.
 */
export async function confirmedRange(
  { client, stream, signal }: StreamAccess,
  reached: number | undefined,
  space?: string,
): Promise<TimeRange | undefined> {
  const fetchRange = (): Promise<TimeRange | undefined> =>
    space === undefined ? client.timeRange(stream, signal) : client.spaceTimeRange(stream, space, signal);
  const range = await fetchRange();
  if (reached === undefined || (range && range.to >= reached)) return range;
  await sleep(SECOND_FETCH_MS, signal);
  return fetchRange();
}

export async function fetchRanges(
  access: StreamAccess,
  names: readonly string[],
  progress?: StreamProgress,
): Promise<Ranges> {
  const spaces = new Map<string, TimeRange | undefined>();
  const knownEnd = (name: string): number | undefined => progress?.spaces.get(name)?.knownEnd;
  if (names.length === 1) {
    const name = names[0] as string;
    const stream = await confirmedRange(access, knownEnd(name));
    return { stream, spaces: spaces.set(name, stream) };
  }
  for (const name of names) spaces.set(name, await confirmedRange(access, knownEnd(name), name));
  const end = [...spaces.values()].reduce((most, range) => Math.max(most, range?.to ?? NEVER), NEVER);
  return { stream: await confirmedRange(access, finite(end)), spaces };
}
