/** Row hashes as little-endian 64-bit floats, in pages that are never changed once made. */
export type HashPages = readonly Uint8Array[];

const HASH_BYTES = 8;
const PAGE_BYTES = 64 * 1024;

export function packHashes(hashes: ArrayLike<number>): HashPages {
  const pages: Uint8Array[] = [];
  for (let start = 0; start < hashes.length; start += PAGE_BYTES / HASH_BYTES) {
    const count = Math.min(hashes.length - start, PAGE_BYTES / HASH_BYTES);
    const view = new DataView(new ArrayBuffer(count * HASH_BYTES));
    for (let index = 0; index < count; index++)
      view.setFloat64(index * HASH_BYTES, hashes[start + index] as number, true);
    pages.push(new Uint8Array(view.buffer));
  }
  return pages;
}

export function unpackHashes(pages: HashPages): Float64Array {
  const hashes = new Float64Array(hashCount(pages));
  let index = 0;
  for (const page of pages) {
    const view = new DataView(page.buffer, page.byteOffset, page.length);
    for (let at = 0; at < page.length; at += HASH_BYTES) hashes[index++] = view.getFloat64(at, true);
  }
  return hashes;
}

export function hashCount(pages: HashPages): number {
  return pages.reduce((bytes, page) => bytes + page.length, 0) / HASH_BYTES;
}

/** Small pages are merged only with others of about their size, so that a hash is saved just a few times. */
export function joinPages(first: HashPages, second: HashPages): HashPages {
  const pages = [...first];
  for (let page of second) {
    for (let last = pages.at(-1); last && isWorthMerging(last, page); last = pages.at(-1)) {
      const merged = new Uint8Array(last.length + page.length);
      merged.set(last);
      merged.set(page, last.length);
      page = merged;
      pages.pop();
    }
    pages.push(page);
  }
  return pages;
}

function isWorthMerging(older: Uint8Array, newer: Uint8Array): boolean {
  return older.length <= 2 * newer.length && older.length + newer.length <= PAGE_BYTES;
}

/** Hashes of which each can be taken once, so that equal rows count separately. */
export class HashBag {
  readonly #sorted: Float64Array;
  /** At the first place of each value, how many of its copies have been taken. */
  readonly #taken: Uint32Array;
  #size: number;

  constructor(hashes: ArrayLike<number>) {
    this.#sorted = Float64Array.from(hashes).sort();
    this.#taken = new Uint32Array(hashes.length);
    this.#size = hashes.length;
  }

  /** How many have not been taken. */
  get size(): number {
    return this.#size;
  }

  /** How many times it was put in the bag. */
  copies(hash: number): number {
    return this.#firstPlace(hash + 1) - this.#firstPlace(hash);
  }

  take(hash: number): boolean {
    const first = this.#firstPlace(hash);
    const taken = this.#taken[first] ?? 0;
    if (this.#sorted[first + taken] !== hash) return false;
    this.#taken[first] = taken + 1;
    this.#size--;
    return true;
  }

  #firstPlace(hash: number): number {
    const sorted = this.#sorted;
    let low = 0;
    let high = sorted.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] as number) < hash) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/**
 * Takes out the rows that `isRemoved` picks, and gives their hashes. Each row has `width` of them. A page that
 * loses none stays the same page, and so need not be saved again.
 */
export function removeRows(
  pages: HashPages,
  width: number,
  isRemoved: (hashes: Float64Array, at: number) => boolean,
): { kept: HashPages; removed: number[] } {
  const removed: number[] = [];
  const kept = pages.flatMap((page) => {
    const hashes = unpackHashes([page]);
    const rest: number[] = [];
    for (let at = 0; at < hashes.length; at += width) {
      const list = isRemoved(hashes, at) ? removed : rest;
      for (let offset = 0; offset < width; offset++) list.push(hashes[at + offset] as number);
    }
    return rest.length === hashes.length ? [page] : packHashes(rest);
  });
  return { kept, removed };
}
