import { isRowlineError, messageOf, RowlineError } from '@rowline/core';

/** The changes since the checkpoint can no longer be read. */
export function logLost(cause: string): RowlineError {
  const remedy = `To copy every table again, which also removes deleted rows, run once with reload (--reload) set to "*"`;
  return new RowlineError('fatal', 'LOG_LOST', `${cause}. ${remedy}`);
}

export function unreadableLog(cause: string): RowlineError {
  return new RowlineError('fatal', 'LOG_UNREADABLE', `the source's log cannot be read: ${cause}`);
}

/** For whatever a decoder throws, such as a read past the end of a message. */
export function asUnreadable(error: unknown): RowlineError {
  return isRowlineError(error) && error.kind !== 'row' ? error : unreadableLog(messageOf(error));
}
