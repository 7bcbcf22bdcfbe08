import { randomInt } from 'node:crypto';
import type { Extent, Scratch } from './scratch';
import type { Identified } from './spool';

const COUNT_BITS = 9;
const FNV_PRIME = 0x0100_0193;
const GOLDEN_RATIO = 0x9e37_79b1;

/** Items set aside in groups by a hash of their ids, so that each group can be matched up in memory. */
export class Partitions<Item extends Identified> {
  readonly #scratch: Scratch;
  readonly #extents = new Map<number, Extent[]>();
  /** Each has its own hash, so that a group that is still too large can be split again. */
  readonly #seed = randomInt(2 ** 32);

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  async add(items: Iterable<Item>): Promise<void> {
    const groups = new Map<number, Item[]>();
    for (const item of items) append(groups, this.#groupOf(item.id), item);
    const extents = await this.#scratch.put([...groups.values()]);
    for (const [index, group] of [...groups.keys()].entries()) {
      append(this.#extents, group, extents[index] as Extent);
    }
  }

  /** Each group, as its items in the order in which they were added. */
  *groups(): Generator<AsyncIterable<Item[]>, void> {
    for (const extents of this.#extents.values()) yield this.#read(extents);
  }

  async *#read(extents: readonly Extent[]): AsyncGenerator<Item[], void> {
    for (const extent of extents) yield await this.#scratch.get<Item[]>(extent);
  }

  #groupOf(id: string): number {
    let hash = this.#seed;
    for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), FNV_PRIME);
    return Math.imul(hash ^ (hash >>> 15), GOLDEN_RATIO) >>> (32 - COUNT_BITS);
  }
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
