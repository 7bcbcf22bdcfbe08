import { addAbortListener } from 'node:events';
import { raceAbort } from '../race-abort';
import { sleep } from '../sleep';
import type { Awaitable } from './connector';

/** How long a read that was stopped may take to clean up. One that ignores its signal is then left behind. */
const CLEAN_UP_MS = 1000;

/**
 * Iterates a connector's generator, and throws once the signal aborts, so that a read which returns on the signal
 * does not look complete, and one which ignores it does not hold the job up.
 */
export async function* untilAborted<Item>(
  signal: AbortSignal,
  connector: { call<Result>(task: () => Awaitable<Result>): Promise<Result> },
  start: (signal: AbortSignal) => AsyncIterable<Item> | Iterable<Item>,
): AsyncGenerator<Item, void> {
  signal.throwIfAborted();
  const ended = new AbortController();
  const listener = addAbortListener(signal, () => ended.abort(signal.reason));
  const items = (async function* () {
    yield* start(ended.signal);
  })();
  try {
    for (;;) {
      const next = await raceAbort(
        connector.call(() => items.next()),
        signal,
      ).finally(() => signal.throwIfAborted());
      if (next.done) return;
      yield next.value;
    }
  } finally {
    listener[Symbol.dispose]();
    ended.abort();
    const timer = new AbortController();
    // The read is over, and whatever ended it is the error to report.
    await Promise.race([items.return(), sleep(CLEAN_UP_MS, timer.signal)]).catch(() => {});
    timer.abort();
  }
}
