import { addAbortListener } from 'node:events';
import { sleep } from '../sleep';

/** How long a small page waits for others to share its batch. */
const LINGER_MS = 20;
/** How long a read that was stopped may take to clean up. One that ignores its signal is then left behind. */
const CLEAN_UP_MS = 1000;

/** Comes soon after any item, and says that nothing should be held back any longer. */
export const FLUSH: unique symbol = Symbol('flush');

/**
 * Iterates a connector's generator, with a `FLUSH` now and then, and one before it ends or throws. It throws once the
 * signal aborts, so that a read which returns on the signal does not look complete, and one which ignores it does not
 * hold the job up.
 */
export async function* pull<Item>(
  signal: AbortSignal,
  start: (signal: AbortSignal) => AsyncIterable<Item>,
): AsyncGenerator<Item | typeof FLUSH, void> {
  signal.throwIfAborted();
  const ended = new AbortController();
  const items = start(ended.signal)[Symbol.asyncIterator]();
  let pending: Promise<IteratorResult<Item>> | undefined;
  let linger: NodeJS.Timeout | undefined;
  let isDue = false;
  let wake = (): void => {};
  const listener = addAbortListener(signal, () => wake());
  const becomeDue = (): void => {
    isDue = true;
    wake();
  };
  try {
    for (;;) {
      signal.throwIfAborted();
      if (isDue) {
        isDue = false;
        linger = undefined;
        yield FLUSH;
        continue;
      }
      const next = await new Promise<IteratorResult<Item> | undefined>((resolve, reject) => {
        wake = () => resolve(undefined);
        pending ??= items.next();
        pending.then(resolve, reject);
      });
      if (!next) continue;
      pending = undefined;
      signal.throwIfAborted();
      if (next.done) break;
      linger ??= setTimeout(becomeDue, LINGER_MS);
      yield next.value;
    }
    yield FLUSH;
  } catch (error) {
    signal.throwIfAborted();
    yield FLUSH;
    throw error;
  } finally {
    listener[Symbol.dispose]();
    clearTimeout(linger);
    ended.abort(signal.reason);
    const timer = new AbortController();
    // The read is over, and whatever ended it is the error to report.
    await Promise.race([items.return?.(), sleep(CLEAN_UP_MS, timer.signal)]).catch(() => {});
    timer.abort();
  }
}
