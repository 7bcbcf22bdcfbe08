import { setMaxListeners } from 'node:events';
import { type Logger, messageOf, quoted, RowlineError, warningsOnly } from '@rowline/core';
import { RetryPolicy, sleep } from '@rowline/core/internal';
import { serveMetrics } from '@rowline/runner';
import { openDatabase } from '@rowline/sql';
import { DEFAULT_POLL_INTERVAL_MS, type StreamInfo, TimebaseClient } from '@rowline/timebase';
import type { Config } from './config';
import { retryLimits, throwRetryable } from './retries';
import { selectedKeys, selects } from './selectors';
import { type Pace, replicateStream, type Shared, type StreamReport } from './stream/run';
import { Admin } from './table/admin';

const FIRST_RETRY_MS = 1000;

export interface ReplicateOptions extends Partial<Pace> {
  readonly signal?: AbortSignal;
  /** Catch up and end. */
  readonly once?: boolean;
  /** `app` takes what concerns streams and tables; `root` what the runner and the sink say. */
  readonly logs?: { readonly app: Logger; readonly root: Logger };
}

/**
 * Replicates the selected streams side by side, until the signal aborts or none is left. A stream's failure
 * is in its report; it rejects only if it cannot start.
 *
 * @example
 * ```ts
 * import { configFrom, replicate } from '@rowline/timebase-replicator';
 *
 * const reports = await replicate(configFrom(process.env), { signal: AbortSignal.timeout(60_000) });
 * ```
 */
export async function replicate(config: Config, options: ReplicateOptions = {}): Promise<StreamReport[]> {
  const database = await openDatabase(config.postgres);
  // The sinks join the same pool, since each job is given the same options.
  const pool = database.pool(config, 'write');
  const admin = new Admin(database, pool);
  const client = new TimebaseClient(config.timebase);
  const metrics = config.metrics && (await serveMetrics(config.metrics));
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  const shared: Shared = {
    pollIntervalMs: DEFAULT_POLL_INTERVAL_MS,
    retryDelayMs: FIRST_RETRY_MS,
    logs: { app: warningsOnly, root: warningsOnly },
    ...options,
    config,
    client,
    admin,
    metrics,
    signal,
  };
  try {
    return await replicateAll(shared, await firstListing(shared));
  } catch (error) {
    if (signal.aborted) return [];
    throw error;
  } finally {
    await Promise.all([client.close(), pool.leave(), metrics?.close()]);
  }
}

function firstListing({ config, client, signal, logs, retryDelayMs }: Shared): Promise<StreamInfo[]> {
  const retry = new RetryPolicy({ log: logs.app, signal }, retryLimits(config.retries, retryDelayMs));
  return retry.run(() => client.describeStreams(signal).catch(throwRetryable));
}

async function replicateAll(shared: Shared, listing: readonly StreamInfo[]): Promise<StreamReport[]> {
  const { config, logs } = shared;
  const runs = new Map<string, Promise<StreamReport>>();
  const allEnded = new AbortController();
  let running = 0;
  const startNew = (streams: readonly StreamInfo[]): void => {
    for (const key of selectedKeys(config.streams, streams)) {
      if (runs.has(key)) continue;
      running++;
      const run = replicateStream(
        shared,
        key,
        streams.find((stream) => stream.key === key),
      );
      runs.set(
        key,
        run.finally(() => --running === 0 && allEnded.abort()),
      );
    }
  };

  const unmatched = config.streams.filter(
    (entry) => entry.pattern && !listing.some((it) => selects(entry, it)),
  );
  const noMatch = `no stream matches ${unmatched.map(({ text }) => quoted(text)).join(' or ')}`;
  const discoveryMs = shared.once ? undefined : config.discoveryMs;
  if (unmatched.length === config.streams.length && discoveryMs === undefined) {
    throw new RowlineError('config', 'NO_STREAMS', `TIMEBASE_STREAMS_FOR_REPLICATION: ${noMatch}`);
  }
  if (unmatched.length > 0) logs.app.warn({}, noMatch);
  startNew(listing);
  if (discoveryMs !== undefined) {
    const signal = AbortSignal.any([shared.signal, allEnded.signal]);
    for await (const streams of newListings({ ...shared, signal }, listing, discoveryMs)) startNew(streams);
  }
  return Promise.all(runs.values());
}

/** The streams of the server, each time that it has a new one. */
async function* newListings(
  { client, signal, logs }: Shared,
  first: readonly StreamInfo[],
  intervalMs: number,
): AsyncGenerator<readonly StreamInfo[]> {
  for (let known = first; !signal.aborted; ) {
    try {
      await sleep(intervalMs, signal);
      // Describing streams sends every schema, while their keys alone cost next to nothing.
      const keys = new Set(known.map(({ key }) => key));
      if ((await client.listStreams(signal)).every((key) => keys.has(key))) continue;
      known = await client.describeStreams(signal);
      yield known;
    } catch (error) {
      if (!signal.aborted) logs.app.warn({}, `could not look for new streams: ${messageOf(error)}`);
    }
  }
}
