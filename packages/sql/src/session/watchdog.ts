import type { Logger } from '@rowline/core';
import type { Connection } from '../dialect';
import { isNetworkError } from '../driver';
import type { DatabaseInfo } from './database-info';

/** One verdict could catch the server between two packets. */
const VERDICTS_NEEDED = 2;

/**
 * Watches a call for a peer that has died without closing the socket. A timeout would also end slow
 * queries, so it asks the server on a second connection whether it is still at work. Gives the way to stop.
 */
export function watchForSilence(
  database: DatabaseInfo,
  connection: Connection,
  log: Logger,
  onDead: () => void,
): () => void {
  let traffic = connection.traffic?.();
  let verdicts = 0;
  let stopped = false;
  const openProbe = (): Promise<Connection> => connection.openSibling?.() ?? database.endpoint.connect(log);
  const check = async (): Promise<void> => {
    const isQuiet = (): boolean => !stopped && connection.traffic?.() === traffic;
    const ask = async (probe: Connection): Promise<boolean> => {
      // Behind a balancer the probe may reach another server, which knows nothing of the call.
      if (probe.serverId !== connection.serverId) return true;
      if ((await probe.isServing?.(connection)) ?? true) return true;
      if (verdicts + 1 >= VERDICTS_NEEDED && isQuiet()) await probe.evict?.(connection);
      return false;
    };
    const dead = isQuiet() && !(await isServed(database, openProbe, ask)) && isQuiet();
    if (stopped) return;
    traffic = connection.traffic?.();
    verdicts = dead ? verdicts + 1 : 0;
    if (verdicts >= VERDICTS_NEEDED) onDead();
    else timer.refresh();
  };
  const timer = setTimeout(check, database.silenceMs).unref();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

async function isServed(
  database: DatabaseInfo,
  openProbe: () => Promise<Connection>,
  ask: (probe: Connection) => Promise<boolean>,
): Promise<boolean> {
  let probe: Connection | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    probe = await openProbe();
    timer = setTimeout(() => probe?.destroy(), database.silenceMs);
    return await ask(probe);
  } catch (error) {
    // A server that answers with an error of its own, such as too many connections, is alive.
    const { kind, details } = database.explain(error, '');
    return !isNetworkError(error) && (kind !== 'transient' || details.databaseCode !== undefined);
  } finally {
    clearTimeout(timer);
    probe?.destroy();
  }
}
