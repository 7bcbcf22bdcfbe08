import { RowlineError } from '@rowline/core';

/** Bytes or XML that no healthy server sends. */
export function corrupt(reason: string): RowlineError {
  return new RowlineError('fatal', 'CORRUPT_REPLY', `TimeBase sent a reply that cannot be read: ${reason}`);
}

export function unsupportedSchema(reason: string): RowlineError {
  return new RowlineError('fatal', 'UNSUPPORTED_SCHEMA', `the stream's schema cannot be read: ${reason}`);
}

export function connectionLost(address: string, reason: string): RowlineError {
  return new RowlineError('transient', 'CONNECTION_LOST', `TimeBase at ${address}: ${reason}`);
}
