import type { ParsedTime } from '@rowline/core/internal';

/** Whole milliseconds, rounded down. A time with no offset is in UTC. */
export function millisOf({ seconds, nanos, offset = 0 }: ParsedTime & { readonly offset?: number }): number {
  return (seconds - offset) * 1000 + Math.floor(nanos / 1e6);
}
