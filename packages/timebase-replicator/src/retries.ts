import { isRowlineError, RowlineError } from '@rowline/core';
import type { RetryLimits } from '@rowline/core/internal';

const LONGEST_RETRY_MS = 30_000;
/** A stream may be being made again, and another read may not meet the same damage. */
const WORTH_RETRYING = ['UNKNOWN_STREAM', 'CORRUPT_REPLY'];

/** The replicator gives up after a number of retries, however long they take. */
export function retryLimits(maxRetries: number, firstRetryMs: number): RetryLimits {
  const noLimit = Number.POSITIVE_INFINITY;
  return {
    maxRetries,
    firstRetryMs,
    longestRetryMs: LONGEST_RETRY_MS,
    connectMs: noLimit,
    outageMs: noLimit,
  };
}

/** Throws the error, as a transient one if the replicator tries again where other readers would not. */
export function throwRetryable(error: unknown): never {
  if (!isRowlineError(error) || !WORTH_RETRYING.includes(error.code)) throw error;
  throw new RowlineError('transient', error.code, error.message);
}
