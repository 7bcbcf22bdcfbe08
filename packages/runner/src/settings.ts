import { join, resolve } from 'node:path';
import {
  type Logger,
  type NodeContext,
  type PoolOptions,
  RowlineError,
  type Shard,
  type Sink,
  warningsOnly,
} from '@rowline/core';
import { DEFAULT_RETRY_LIMITS, type RetryOptions, RetryPolicy } from '@rowline/core/internal';
import type { JobObserver, JobOptions, Timing } from './api';

const DEFAULT_TIMING: Timing = {
  connectMs: DEFAULT_RETRY_LIMITS.connectMs,
  firstRetryMs: DEFAULT_RETRY_LIMITS.firstRetryMs,
  longestRetryMs: DEFAULT_RETRY_LIMITS.longestRetryMs,
  outageMs: 5 * 60_000,
  graceMs: 3000,
  standbyMs: 5000,
  flushMs: 500,
};

const DEFAULT_POOL: PoolOptions = { maxSize: 10, minIdle: 1 };

/** A job's options with their defaults filled in. */
export interface Settings {
  readonly jobId: string | undefined;
  readonly stateDir: string;
  /** `undefined` if each sink's dead letters go beside its position. */
  readonly deadLetterStore: 'table' | 'file' | undefined;
  readonly deadLetterFile: string;
  readonly shard: Shard | undefined;
  readonly once: boolean;
  readonly maxParallel: number;
  readonly maxRetries: number;
  readonly pool: PoolOptions;
  readonly timing: Timing;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly metrics: JobObserver | undefined;
}

export function settingsOf(options: JobOptions): Settings {
  const {
    jobId,
    shard,
    dlqConfig,
    metrics,
    pool,
    once = false,
    maxParallel = 4,
    log = warningsOnly,
  } = options;
  if (!Number.isInteger(maxParallel) || maxParallel < 1) {
    throw badOption('maxParallel', 'must be a whole number, 1 or more');
  }
  if (shard && !isShard(shard))
    throw badOption('shard', 'must be i/n in whole numbers, with i from 0 to n - 1');
  if (pool && !(Number.isInteger(pool.maxSize) && pool.maxSize >= 1)) {
    throw badOption('pool', 'must have a maxSize that is a whole number, 1 or more');
  }
  if (jobId === '') throw badOption('jobId', 'must not be empty');
  const stateDir = resolve(options.stateDir ?? '.rowline');
  return {
    jobId,
    stateDir,
    deadLetterStore: dlqConfig?.type,
    deadLetterFile: resolve(dlqConfig?.path ?? join(stateDir, 'dead-letters.jsonl')),
    shard,
    once,
    maxParallel,
    maxRetries: options.maxRetries ?? DEFAULT_RETRY_LIMITS.maxRetries,
    // A copy, since jobs that have the same object share their connections.
    pool: pool ?? { ...DEFAULT_POOL },
    timing: { ...DEFAULT_TIMING, ...options.timing },
    log,
    signal: options.signal ?? new AbortController().signal,
    metrics,
  };
}

export function jobName(settings: Settings, sink: Sink): string {
  return settings.jobId ?? sink.target;
}

export function contextOf({ log, pool }: Settings, scope: object, signal: AbortSignal): NodeContext {
  return { log: scoped(log, scope), signal, pool };
}

/** With `endless`, it outlives any outage once the server has answered. */
export function retryPolicy(
  { timing, maxRetries }: Settings,
  context: NodeContext,
  options: RetryOptions = {},
  endless = false,
): RetryPolicy {
  const outageMs = endless ? Number.POSITIVE_INFINITY : timing.outageMs;
  return new RetryPolicy(context, { ...timing, outageMs, maxRetries, ...options });
}

/** A logger that adds `scope` to every line. */
export function scoped(log: Logger, scope: object): Logger {
  const at = (level: keyof Logger) => (fields: object, message: string) =>
    log[level]({ ...scope, ...fields }, message);
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

function isShard({ index, count }: Shard): boolean {
  return Number.isInteger(index) && Number.isInteger(count) && index >= 0 && index < count;
}

function badOption(option: string, fault: string): RowlineError {
  return new RowlineError('config', 'BAD_OPTIONS', `${option} ${fault}`, { option });
}
