import type { SpaceProgress } from '../position/space-progress';

const FIRST_LIMIT_INTERVALS = 3;

/** Notices a cursor that keeps pinging but never delivers, as that of a stream that was deleted and made again. */
export class StallDetector {
  #silent = new Map<SpaceProgress, { readonly newest: number; readonly since: number }>();
  #limitIntervals = FIRST_LIMIT_INTERVALS;

  /** Takes the spaces whose cursors are silent now, although they have messages to send. */
  hasStalled(spaces: readonly SpaceProgress[], pollIntervalMs: number): boolean {
    const now = performance.now();
    const entries = spaces.map((space) => {
      const known = this.#silent.get(space);
      return [space, known?.newest === space.newest ? known : { newest: space.newest, since: now }] as const;
    });
    this.#silent = new Map(entries);
    if (entries.length === 0) this.#limitIntervals = FIRST_LIMIT_INTERVALS;
    if (entries.every(([, { since }]) => now - since < this.#limitIntervals * pollIntervalMs)) return false;
    // A server may also be slow to find the first message, so the next cursor is given longer.
    this.#limitIntervals *= 2;
    return true;
  }
}
