import { type Column, isRowlineError, messageOf, quoted } from '@rowline/core';
import { badInput } from '../../input/errors';

/** Damage shows as any error at all from the decoder, and a bad value leaves its whole page in doubt. */
export function damaged(part: string): (error: unknown) => never {
  return (error) => {
    if (isRowlineError(error) && error.kind !== 'row') throw error;
    throw badInput(`${part} cannot be read: ${messageOf(error)}`);
  };
}

export function columnFrom({ name }: Column, row: number): string {
  return `the column ${quoted(name)} from row ${row + 1}`;
}
