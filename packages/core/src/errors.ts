/**
 * What the caller should do about an error.
 * - `config`: the options are wrong, and nothing was written.
 * - `transient`: try again.
 * - `row`: one row is at fault.
 * - `conflict`: another copy of the job saved the checkpoint first.
 * - `unknown-outcome`: the reply to a COMMIT was lost, and the database could not say what became of it.
 * - `fatal`: stop.
 */
export type ErrorKind = 'config' | 'transient' | 'row' | 'conflict' | 'unknown-outcome' | 'fatal';

export interface ErrorDetails {
  /** The option at fault. */
  readonly option?: string;
  readonly column?: string;
  /** For a `row` error, the index of the row within the call that failed. */
  readonly row?: number;
  /** The database's own code for it. */
  readonly databaseCode?: string;
  readonly cause?: unknown;
}

const ROWLINE_ERROR: unique symbol = Symbol.for('rowline.RowlineError');

/**
 * An expected failure. Its message stands alone for a user, and holds no password.
 *
 * @example
 * ```ts
 * import { RowlineError } from '@rowline/core';
 *
 * throw new RowlineError('transient', 'RATE_LIMITED', 'the API asks for a pause');
 * ```
 */
export class RowlineError extends Error {
  override readonly name: string = 'RowlineError';
  readonly kind: ErrorKind;
  /** Stable, for programs: `TABLE_NOT_FOUND`, say. */
  readonly code: string;
  readonly details: ErrorDetails;

  constructor(kind: ErrorKind, code: string, message: string, details: ErrorDetails = {}) {
    const { cause, ...rest } = details;
    super(message, cause === undefined ? undefined : { cause });
    this.kind = kind;
    this.code = code;
    this.details = rest;
  }

  get [ROWLINE_ERROR](): true {
    return true;
  }
}

/**
 * Unlike `instanceof`, holds across the ESM and CommonJS builds.
 *
 * @example
 * ```ts
 * import { isRowlineError } from '@rowline/core';
 *
 * const isWorthRetrying = (error: unknown) => isRowlineError(error, 'transient');
 * ```
 */
export function isRowlineError(error: unknown, kind?: ErrorKind): error is RowlineError {
  if (typeof error !== 'object' || error === null || !(ROWLINE_ERROR in error)) return false;
  return kind === undefined || (error as RowlineError).kind === kind;
}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a host with two addresses as an AggregateError with no message.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** Users' text for a message: in quotes, on one line, and short. */
export function quoted(text: string, limit = 80): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit)}…` : text);
}

/**
 * A value that its column cannot hold.
 *
 * @example
 * ```ts
 * import { badValue } from '@rowline/core';
 *
 * throw badValue('it is longer than 40 characters');
 * ```
 */
export function badValue(message: string): RowlineError {
  return new RowlineError('row', 'BAD_VALUE', message);
}
