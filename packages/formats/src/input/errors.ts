import { RowlineError } from '@rowline/core';

/** Input that cannot be read any further. */
export function badInput(message: string, option?: string): RowlineError {
  return new RowlineError('fatal', 'BAD_INPUT', message, { option });
}

export function inputChanged(): RowlineError {
  return new RowlineError('fatal', 'INPUT_CHANGED', 'the records that were read before have changed');
}

export function undecodable(what: string, encoding: string): RowlineError {
  const fix = 'set encoding to the one that it was saved in, such as windows-1252 or utf-16le';
  return badInput(`${what} is not valid ${encoding} text; ${fix}`, 'encoding');
}
