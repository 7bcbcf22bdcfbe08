import { setTimeout as delay } from 'node:timers/promises';

/** Node's timers overflow beyond this. */
export const LONGEST_WAIT_MS: number = 2 ** 31 - 1;

/** Throws the signal's own reason if it aborts first. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
