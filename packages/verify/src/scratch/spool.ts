import type { Extent, Scratch } from './scratch';

const PAGE_BYTES = 4 * 1024 * 1024;

export interface Identified {
  readonly id: string;
}

/** A list that may be larger than memory. */
export class Spool<Item extends Identified> {
  length = 0;
  readonly #scratch: Scratch;
  readonly #extents: Extent[] = [];

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  async add(items: readonly Item[]): Promise<void> {
    if (items.length === 0) return;
    this.length += items.length;
    this.#extents.push(...(await this.#scratch.put([items])));
  }

  /** The items in order, about `size` or a few megabytes at a time. Neighbours with one id stay together. */
  async *pages(size: number): AsyncGenerator<Item[], void> {
    let page: Item[] = [];
    let bytes = 0;
    for (const extent of this.#extents) {
      const items = await this.#scratch.get<Item[]>(extent);
      for (const item of items) {
        const isFull = page.length >= size || bytes >= PAGE_BYTES;
        if (isFull && item.id !== page.at(-1)?.id) {
          yield page;
          page = [];
          bytes = 0;
        }
        page.push(item);
        bytes += this.#scratch.bytesOf(extent) / items.length;
      }
    }
    if (page.length > 0) yield page;
  }
}
