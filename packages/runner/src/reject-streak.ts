import { type Reject, RowlineError, type RowReject } from '@rowline/core';
import type { Group } from './queue';

const MOST_REJECTED_BATCHES = 10;
/** A trickle of broken lines comes as tiny batches, which say nothing about the input as a whole. */
const TELLING_REJECTS = 100;

/** The run of wholly rejected batches after this group. Throws once it is so long that the job is at fault. */
export function streakAfter(streak: number, group: Group, sinkRejects: readonly RowReject[]): number {
  const refused = group.batches.map(() => 0);
  for (const { batch } of sinkRejects) refused[batch] = (refused[batch] as number) + 1;
  let units = group.batches.map(({ data, rejects = [] }, index) => ({
    rows: data.length,
    refused: refused[index] as number,
    broken: rejects.length,
  }));
  if (group.atomic) {
    const sum = (field: 'rows' | 'broken'): number => units.reduce((total, unit) => total + unit[field], 0);
    units = [{ rows: sum('rows'), refused: sinkRejects.length, broken: sum('broken') }];
  }
  let length = streak;
  for (const { rows, refused, broken } of units) {
    if (refused < rows) length = 0;
    else if (rows > 0 || broken >= TELLING_REJECTS) length++;
    if (length < MOST_REJECTED_BATCHES) continue;
    const { place, error } = (sinkRejects.at(-1) ??
      group.batches.flatMap(({ rejects = [] }) => rejects).at(-1)) as Reject;
    const message = `every record of ${MOST_REJECTED_BATCHES} batches in a row was rejected, so the job itself must be at fault. The last was ${place ?? 'refused'}: ${error}`;
    throw new RowlineError('row', 'ALL_REJECTED', message);
  }
  return length;
}
