import { type Row, sizeOf } from '@rowline/core';
import { Partitions } from '../scratch/partitions';
import { Scratch } from '../scratch/scratch';
import type { RowRule } from '../values/row-rule';
import type { Mismatch } from './mismatch';

/** At each depth. The first shares memory with the reads. Splitting yet again could not help rows of one id. */
const MOST_BYTES = [12 * 1024 * 1024, 24 * 1024 * 1024];
/** The objects around a row, and its id. */
const ENTRY_BYTES = 250;
const FOUND_AT_A_TIME = 1000;

/**
 * What it means when a side has an id twice. `never`: a unique key rules it out. `count`: each row needs one of
 * its own on the other side. `first` and `last`: only that row of the source is meant to be in the target.
 */
export type Repeats = 'never' | 'count' | 'first' | 'last';

/** A row that waits for its partner. `count` is positive for the source and negative for the target. */
interface Entry {
  readonly id: string;
  row: Row;
  count: number;
}

/**
 * Matches up the rows of two sides, in whatever order they come. Rows wait in memory for their partners. When too
 * many do, they are set aside in partitions, which are matched one by one at the end.
 */
export class Unmatched {
  readonly #rule: RowRule;
  readonly #repeats: Repeats;
  readonly #scratch = new Scratch();
  readonly #depth: number;
  readonly #waiting = new Map<string, Entry[]>();
  #found: Mismatch[] = [];
  #bytes = 0;
  #setAside: Partitions<Entry> | undefined;

  constructor(rule: RowRule, repeats: Repeats, depth = 0) {
    this.#rule = rule;
    this.#repeats = repeats;
    this.#depth = depth;
  }

  /** Whether a row from the other side waits for one with this id. */
  awaits(id: string, isSource: boolean): boolean {
    return this.#waiting.get(id)?.some(({ count }) => count > 0 !== isSource) ?? false;
  }

  add(id: string, row: Row, isSource: boolean): void {
    this.#add({ id, row, count: isSource ? 1 : -1 });
  }

  /** For a row that comes after the other side has ended, and so need not wait. */
  addLate(id: string, row: Row, isSource: boolean): void {
    if (this.#repeats !== 'never' || this.#setAside || this.#waiting.has(id)) this.add(id, row, isSource);
    else this.#found.push(isSource ? { id, source: row, count: 1 } : { id, target: row, count: 1 });
  }

  /** A cell may share the memory of its whole batch, so a row that waits can keep this much more alive. */
  pin(bytes: number): void {
    if (this.#waiting.size > 0) this.#bytes += bytes;
  }

  /** Gives the mismatches that are certain so far, and makes room if that is needed. */
  async flush(): Promise<Mismatch[]> {
    if (this.#waiting.size === 0) this.#bytes = 0;
    if (this.#bytes > (MOST_BYTES[this.#depth] ?? Number.POSITIVE_INFINITY)) await this.#spill();
    const found = this.#found;
    this.#found = [];
    return found;
  }

  /** Once both sides have ended, gives the rest. */
  async *drain(): AsyncGenerator<Mismatch[], void> {
    if (!this.#setAside) {
      for (const entries of this.#waiting.values()) {
        this.#resolve(entries);
        if (this.#found.length >= FOUND_AT_A_TIME) yield this.#found.splice(0);
      }
      yield this.#found.splice(0);
      return;
    }
    await this.#spill();
    for (const group of this.#setAside.groups()) {
      const part = new Unmatched(this.#rule, this.#repeats, this.#depth + 1);
      try {
        for await (const entries of group) {
          for (const entry of entries) part.#add(entry);
          const found = await part.flush();
          if (found.length > 0) yield found;
        }
        yield* part.drain();
      } finally {
        await part.close();
      }
    }
  }

  close(): Promise<void> {
    return this.#scratch.close();
  }

  async #spill(): Promise<void> {
    this.#setAside ??= new Partitions(this.#scratch);
    await this.#setAside.add([...this.#waiting.values()].flat());
    this.#waiting.clear();
    this.#bytes = 0;
  }

  #add(entry: Entry): void {
    const entries = this.#waiting.get(entry.id);
    if (!entries) this.#hold(entry, []);
    else if (this.#rule.key.length === 0) this.#addToBag(entry, entries);
    else if (this.#repeats === 'first' || this.#repeats === 'last') this.#addVersion(entry, entries);
    else this.#addKeyed(entry, entries);
  }

  /** Rows with one id are equal, so one entry stands for the surplus of either side. */
  #addToBag(entry: Entry, entries: Entry[]): void {
    const held = entries[0] as Entry;
    held.count += entry.count;
    if (held.count === 0) this.#release(held, entries);
    else if (held.count > 0 === entry.count > 0) held.row = entry.row;
  }

  #addVersion(entry: Entry, entries: Entry[]): void {
    const earlier = entry.count > 0 && entries.find(({ count }) => count > 0);
    if (!earlier) this.#hold(entry, entries);
    else if (this.#repeats === 'last') earlier.row = entry.row;
  }

  #addKeyed(entry: Entry, entries: Entry[]): void {
    for (const other of entries) {
      if (other.count === entry.count) continue;
      const [source, target] = entry.count > 0 ? [entry.row, other.row] : [other.row, entry.row];
      const isEqual = this.#rule.equal(source, target);
      // Where keys repeat, an equal row may still come.
      if (!isEqual && this.#repeats !== 'never') continue;
      if (!isEqual) this.#found.push({ id: entry.id, source, target, count: 1 });
      this.#release(other, entries);
      return;
    }
    this.#hold(entry, entries);
  }

  #hold(entry: Entry, entries: Entry[]): void {
    if (entries.length === 0) this.#waiting.set(entry.id, [entry]);
    else entries.push(entry);
    this.#bytes += ENTRY_BYTES + sizeOf(entry.row);
  }

  #release(entry: Entry, entries: Entry[]): void {
    if (entries.length === 1) this.#waiting.delete(entry.id);
    else entries.splice(entries.indexOf(entry), 1);
    this.#bytes -= ENTRY_BYTES + sizeOf(entry.row);
  }

  #resolve(entries: readonly Entry[]): void {
    const sources = entries.filter(({ count }) => count > 0);
    const targets = entries.filter(({ count }) => count < 0);
    for (let at = 0; at < Math.max(sources.length, targets.length); at++) {
      const { id, count } = (sources[at] ?? targets[at]) as Entry;
      const source = sources[at]?.row;
      const target = targets[at]?.row;
      if (source && target && this.#rule.equal(source, target)) continue;
      this.#found.push({ id, source, target, count: Math.abs(count) });
    }
  }
}
