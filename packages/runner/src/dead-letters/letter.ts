import { randomBytes } from 'node:crypto';
import { type DeadLetter, parseJson, type Reject, type Value } from '@rowline/core';
import { stringifyJson } from '@rowline/core/internal';

const VERSION = 1;

/** A reject, with the node that made it if that was not the source. */
export interface Refusal extends Reject {
  readonly node?: string;
}

/**
 * What a later change to its row has made of a letter. `superseded`: nothing of it is left to write.
 * `overtaken`: some of its fields may be. In the table, the mark ends the letter's id. In the file, it is a line.
 */
export type Mark = 'superseded' | 'overtaken';

let processTag: string | undefined;
let lettersMade = 0;

/** Ids sort by time, so letters are replayed in the order in which they were made. */
export function newLetter(
  reject: Reject,
  address: Pick<DeadLetter, 'job' | 'node' | 'sink' | 'key'>,
): DeadLetter {
  const { record, spelled, table, op, error, column, place } = reject;
  const now = new Date();
  processTag ??= randomBytes(6).toString('hex');
  const hex = (number: number, digits: number): string => number.toString(16).padStart(digits, '0');
  const id = `${hex(now.getTime(), 12)}-${hex(lettersMade++, 10)}-${processTag}`;
  return { id, time: now.toISOString(), ...address, error, column, place, spelled, table, op, record };
}

export function lineOf(letter: DeadLetter): string {
  const { record, ...fields } = letter;
  const head = JSON.stringify({ version: VERSION, ...fields });
  // In JSON text a line break can only be white space.
  return `${head.slice(0, -1)},"record":${record.replace(/[\n\r]/g, ' ')}}`;
}

/** `undefined` for a line that is damaged, or of a later version. */
export function letterIn(line: string): DeadLetter | undefined {
  try {
    const { version, record, ...rest } = parseJson(line) as Record<string, Value>;
    if (version !== VERSION || record === undefined) return undefined;
    return { ...(rest as unknown as DeadLetter), record: stringifyJson(record) };
  } catch {
    return undefined;
  }
}

export function suffixOf(mark: Mark): string {
  return `-${mark}`;
}

export function markOf({ id }: DeadLetter): Mark | undefined {
  return (['superseded', 'overtaken'] as const).find((mark) => id.endsWith(suffixOf(mark)));
}

export function markLine(id: string, mark: Mark): string {
  return JSON.stringify({ mark, id, version: VERSION });
}

/** The letter's id and its mark, if that is what the line holds. */
export function markIn(line: string): readonly [id: string, mark: Mark] | undefined {
  const [, mark, id] = /^\{"mark":"(superseded|overtaken)","id":"([^"]+)"/.exec(line) ?? [];
  return id === undefined ? undefined : [id, mark as Mark];
}
