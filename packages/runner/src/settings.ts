import { join, resolve } from 'node:path';
import { type Logger, RowlineError, type Shard, type Sink, warningsOnly } from '@rowline/core';
import { FIRST_CONNECT_DEADLINE_MS } from '@rowline/core/internal';
import type { JobObserver, JobOptions, Timing } from './api';

const DEFAULT_TIMING: Timing = {
  connectMs: FIRST_CONNECT_DEADLINE_MS,
  outageMs: 5 * 60_000,
  blockedMs: 10 * 60_000,
  graceMs: 3000,
  standbyMs: 5000,
  flushMs: 500,
};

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
  readonly timing: Timing;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly metrics: JobObserver | undefined;
}

export function settingsOf(options: JobOptions): Settings {
  const { jobId, shard, dlqConfig, metrics, once = false, maxParallel = 4, log = warningsOnly } = options;
  if (!Number.isInteger(maxParallel) || maxParallel < 1) {
    throw badOption('maxParallel', 'must be a whole number, 1 or more');
  }
  if (shard && !isShard(shard))
    throw badOption('shard', 'must be i/n in whole numbers, with i from 0 to n - 1');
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
    timing: { ...DEFAULT_TIMING, ...options.timing },
    log,
    signal: options.signal ?? new AbortController().signal,
    metrics,
  };
}

export function jobName(settings: Settings, sink: Sink): string {
  return settings.jobId ?? sink.target;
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
