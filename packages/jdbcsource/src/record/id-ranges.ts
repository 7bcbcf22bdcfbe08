import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** Whole numbers as ascending ranges that do not touch: `[1, 3, 7, 7]` is 1, 2, 3 and 7. */
export type IdRanges = readonly number[];

/** Up to this size, the difference of any two ids is exact. */
export const LARGEST_ID: number = 2 ** 52;

/** A byte that says whether the rest is deflated, and the first id as a 64-bit float. */
const HEADER_BYTES = 9;
const DEFLATE_FROM_BYTES = 4096;
const LONGEST_VARINT = 8;

/** Takes ids in ascending order, with repeats. */
export function rangesOf(ids: readonly number[]): IdRanges {
  const ranges: number[] = [];
  for (const id of ids) addRange(ranges, id, id);
  return ranges;
}

export function union(first: IdRanges, second: IdRanges): IdRanges {
  const ranges: number[] = [];
  let left = 0;
  let right = 0;
  while (left < first.length || right < second.length) {
    if (
      right === second.length ||
      (left < first.length && (first[left] as number) < (second[right] as number))
    )
      addRange(ranges, first[left++] as number, first[left++] as number);
    else addRange(ranges, second[right++] as number, second[right++] as number);
  }
  return ranges;
}

function addRange(ranges: number[], low: number, high: number): void {
  const last = ranges.length - 1;
  if (last < 0 || low > (ranges[last] as number) + 1) ranges.push(low, high);
  else ranges[last] = Math.max(high, ranges[last] as number);
}

export function includes(ranges: IdRanges, id: number): boolean {
  let low = 0;
  let high = ranges.length / 2;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle * 2 + 1] as number) < id) low = middle + 1;
    else high = middle;
  }
  return low * 2 < ranges.length && (ranges[low * 2] as number) <= id;
}

/** After the header, each end of a range is its distance from the one before, as an unsigned LEB128 number. */
export function packRanges(ranges: IdRanges): Uint8Array {
  const steps = Buffer.allocUnsafe(ranges.length * LONGEST_VARINT);
  let length = 0;
  for (let index = 1; index < ranges.length; index++) {
    let step = (ranges[index] as number) - (ranges[index - 1] as number);
    for (; step >= 128; step = Math.floor(step / 128)) steps[length++] = (step % 128) + 128;
    steps[length++] = step;
  }
  const deflates = length >= DEFLATE_FROM_BYTES;
  const body = deflates ? deflateRawSync(steps.subarray(0, length), { level: 1 }) : steps.subarray(0, length);
  const page = Buffer.alloc(HEADER_BYTES + body.length);
  page[0] = Number(deflates);
  page.writeDoubleLE(ranges[0] ?? 0, 1);
  page.set(body, HEADER_BYTES);
  return page;
}

/** Such a page holds hundreds of ranges, however small it is. */
export function isDeflated(page: Uint8Array): boolean {
  return page[0] !== 0;
}

export function unpackRanges(page: Uint8Array): IdRanges {
  const body = page.subarray(HEADER_BYTES);
  if (body.length === 0) return [];
  const steps = isDeflated(page) ? inflateRawSync(body) : body;
  let id = new DataView(page.buffer, page.byteOffset).getFloat64(1, true);
  const ranges = [id];
  let weight = 1;
  for (let at = 0; at < steps.length; at++) {
    const byte = steps[at] as number;
    id += (byte & 127) * weight;
    weight = byte < 128 ? 1 : weight * 128;
    if (byte < 128) ranges.push(id);
  }
  return ranges;
}
