import { quoted } from '@rowline/core';
import type { TimeRange } from '../client/client';
import type { Frame } from '../client/frames';
import type { ChangeLog } from './changes';
import { type SavedSpace, spaceUpTo } from './format';
import { compareInstants, finite, Marks, NEVER } from './marks';

/** Knows which messages of one space have been read. Times are milliseconds since 1970. */
export class SpaceProgress {
  name: string;
  marks: Marks = new Marks();
  /** The time of the newest message read. */
  newest: number = NEVER;
  /** Where the space began when it was last seen. */
  first: number | undefined;
  /** Where it ended then. */
  last: number | undefined;
  #from = NEVER;
  readonly #lookbackMs: number;
  readonly #changes: ChangeLog;

  constructor(saved: SavedSpace, lookbackMs: number, changes: ChangeLog) {
    this.name = saved.name;
    this.first = saved.first;
    this.#lookbackMs = lookbackMs;
    this.#changes = changes;
    this.#load(saved);
  }

  /** Where a new cursor starts. Any time would be correct, and this one leaves little to other cursors. */
  get from(): number {
    return Math.max(this.#from, this.newest - this.#lookbackMs);
  }

  /** How far the time range of the space is known to reach, if it has one. */
  get knownEnd(): number | undefined {
    return this.first === undefined ? undefined : (finite(this.newest) ?? this.first);
  }

  record(frame: Frame): void {
    const { symbol, millis } = frame;
    const mark = this.marks.edit(symbol);
    // The server appends an older message of a symbol only by dropping that symbol's later ones.
    if (compareInstants(frame, mark) < 0) this.noteErased(symbol, millis);
    else if (millis < this.newest) this.#changes.note({ kind: 'late', millis });
    mark.moveTo(frame);
    if (millis > this.newest) this.newest = millis;
  }

  noteErased(symbol: string, millis: number): void {
    this.#changes.note({ kind: 'erased', millis, subject: quoted(symbol) });
  }

  /**
   * Takes in a time range that was fetched after the last message was recorded. `true` means that marks have
   * moved back, so an open cursor must be replaced.
   */
  compare(range: TimeRange | undefined, hasCursor: boolean): boolean {
    const { first } = this;
    this.first = range?.from;
    this.last = range?.to;
    if (!range) {
      // A space that never had a range may be transient, and its open cursor is all that there is.
      if (first === undefined && hasCursor) return false;
      this.#startOver();
      return true;
    }
    if (range.to >= this.newest) return false;
    this.#changes.note({ kind: 'truncated', millis: range.to });
    // If it ends before it used to begin, all that it holds is new.
    if (range.to < (first ?? NEVER)) this.#startOver();
    else this.#load(spaceUpTo(this.save(), range.to));
    return true;
  }

  save(): SavedSpace {
    const { name, first } = this;
    return { name, from: finite(this.from), newest: finite(this.newest), first, marks: this.marks.pages() };
  }

  #startOver(): void {
    this.#load({ name: this.name, marks: [] });
  }

  #load({ from = NEVER, newest = NEVER, marks }: SavedSpace): void {
    this.#from = from;
    this.newest = newest;
    this.marks = new Marks(marks.flat());
  }
}
