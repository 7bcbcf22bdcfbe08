import { type HashPages, hashCount, joinPages } from './hash-pages';
import { packRanges, union, unpackRanges } from './id-ranges';

/**
 * What was delivered from one range of watermarks, which starts just above the slice before it. A slice with
 * `hashes` knows each of its rows, one with only `ids` knows each watermark, and any other knows just a count.
 */
export interface Slice {
  /** The highest watermark of the range, as canonical text. */
  readonly to: string;
  /** The rows that the range had when it was last read, and those delivered from it since. */
  readonly count: number;
  readonly hashes?: HashPages;
  /** The server's sum over the rows, from a moment when all that it had were in `hashes`. */
  readonly checksum?: string;
  /** The watermarks, where they are whole numbers, as packed ranges. */
  readonly ids?: Uint8Array;
  /** With `ids`, the sum of the watermarks of the `count` rows. */
  readonly idSum?: string;
  /** When it last gained a row, in milliseconds since 1970. */
  readonly changedAt: number;
  /** When this process last compared it with the source. It is not saved. */
  checkedAt?: number;
}

/** The most rows that a slice is merged up to. Slices grow with the record, so that they stay few. */
export interface SliceLimits {
  readonly hashed: number;
  readonly counted: number;
}

const TINY_ROWS = 64;

export function limitsOf(slices: readonly Slice[]): SliceLimits {
  let hashed = 0;
  let counted = 0;
  for (const slice of slices) {
    if (slice.hashes) hashed += slice.count;
    else counted += slice.count;
  }
  return { hashed: Math.max(2048, hashed / 128), counted: Math.max(16_384, counted / 128) };
}

/** Rows that have since moved on still take up their hashes. */
export function sizeOf({ count, hashes }: Slice): number {
  return hashes ? Math.max(count, hashCount(hashes)) : count;
}

/** One slice for the rows of both. It knows only what both know. */
export function join(lower: Slice, upper: Slice): Slice {
  const sum = (first?: string, second?: string): string | undefined =>
    first === undefined || second === undefined ? undefined : `${BigInt(first) + BigInt(second)}`;
  return {
    to: upper.to,
    count: lower.count + upper.count,
    hashes: lower.hashes && upper.hashes && joinPages(lower.hashes, upper.hashes),
    checksum: sum(lower.checksum, upper.checksum),
    ids: lower.ids && upper.ids && packRanges(union(unpackRanges(lower.ids), unpackRanges(upper.ids))),
    idSum: sum(lower.idSum, upper.idSum),
    changedAt: Math.max(lower.changedAt, upper.changedAt),
    checkedAt: Math.min(lower.checkedAt ?? 0, upper.checkedAt ?? 0),
  };
}

export function withoutHashes(slice: Slice): Slice {
  return { ...slice, hashes: undefined, checksum: undefined };
}

/** Merges neighbours of one form and about one size. The top slice stays apart, as it changes the most. */
export function compact(slices: readonly Slice[]): Slice[] {
  const limits = limitsOf(slices);
  const merged: Slice[] = [];
  for (let slice of slices.slice(0, -1)) {
    while (merged.length > 0 && isWorthMerging(merged.at(-1) as Slice, slice, limits))
      slice = join(merged.pop() as Slice, slice);
    merged.push(slice);
  }
  return merged.concat(slices.slice(-1));
}

function isWorthMerging(lower: Slice, upper: Slice, limits: SliceLimits): boolean {
  if (lower.count + upper.count > (lower.hashes ? limits.hashed : limits.counted)) return false;
  if (!lower.hashes !== !upper.hashes || !lower.ids !== !upper.ids) return false;
  if ((lower.checksum === undefined) !== (upper.checksum === undefined)) return false;
  const below = sizeOf(lower);
  const above = sizeOf(upper);
  const limit = lower.hashes ? 2 * limits.hashed : limits.counted;
  return below + above <= limit && below <= Math.max(2 * above, TINY_ROWS);
}
