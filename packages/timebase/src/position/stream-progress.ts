import { type Position, quoted } from '@rowline/core';
import type { TimeRange } from '../client/client';
import type { Frame } from '../client/frames';
import { ChangeLog } from './changes';
import { positionOf, type SavedStream } from './format';
import { NEVER } from './marks';
import { SpaceProgress } from './space-progress';

/** The time ranges of a stream and of each of its spaces. An empty one has none. */
export interface Ranges {
  readonly stream: TimeRange | undefined;
  readonly spaces: ReadonlyMap<string, TimeRange | undefined>;
}

/** Knows which messages of a stream have been read, and notices what was removed from it. */
export class StreamProgress {
  readonly changes: ChangeLog = new ChangeLog();
  readonly spaces: Map<string, SpaceProgress> = new Map();
  readonly floor: number | undefined;
  readonly #lookbackMs: number;
  #first: number | undefined;

  constructor(saved: SavedStream, lookbackMs: number) {
    this.floor = saved.floor;
    this.#first = saved.first;
    this.#lookbackMs = lookbackMs;
    for (const space of saved.spaces) {
      this.spaces.set(space.name, new SpaceProgress(space, lookbackMs, this.changes));
    }
  }

  record(frame: Frame): void {
    (this.spaces.get(frame.space) as SpaceProgress).record(frame);
  }

  hasSpaces(names: readonly string[]): boolean {
    return names.length === this.spaces.size && names.every((name) => this.spaces.has(name));
  }

  /** Takes in ranges that were fetched after the last message was recorded. `true` calls for new cursors. */
  compare(ranges: Ranges, hasCursors: boolean): boolean {
    this.#compareStart(ranges.stream);
    this.matchSpaces(ranges);
    const movedBack = [...this.spaces.values()].map((space) => {
      const range = ranges.spaces.get(space.name);
      this.#notePurgedAlone(space, range, ranges.stream);
      return space.compare(range, hasCursors);
    });
    return movedBack.includes(true);
  }

  position(): Position {
    const spaces = [...this.spaces.values()].map((space) => space.save());
    return positionOf({ floor: this.floor, first: this.#first, spaces });
  }

  #compareStart(range: TimeRange | undefined): void {
    const first = this.#first;
    this.#first = range?.from;
    if (first === undefined) return;
    if (!range) this.changes.note({ kind: 'cleared' });
    else if (range.from > first) this.changes.note({ kind: 'purged', millis: range.from });
  }

  /** Takes in the spaces that were added, renamed and deleted. */
  matchSpaces(ranges: Ranges): void {
    const gone = new Set([...this.spaces.values()].filter(({ name }) => !ranges.spaces.has(name)));
    for (const { name } of gone) this.spaces.delete(name);
    for (const [name, range] of ranges.spaces) {
      if (this.spaces.has(name)) continue;
      const space =
        [...gone].find((candidate) => isRenamed(candidate, range)) ??
        new SpaceProgress({ name, marks: [] }, this.#lookbackMs, this.changes);
      gone.delete(space);
      space.name = name;
      this.spaces.set(name, space);
    }
    for (const space of gone) this.#notePurgedAlone(space, undefined, ranges.stream);
  }

  /** Notes the messages that a space has lost at its start, unless a purge of the whole stream explains them. */
  #notePurgedAlone(space: SpaceProgress, range: TimeRange | undefined, stream: TimeRange | undefined): void {
    const { first, newest, name } = space;
    if (first === undefined || !stream) return;
    const hasLost = range ? range.from > first && first >= stream.from : newest >= stream.from;
    if (!hasLost) return;
    const millis = Math.max(first, stream.from);
    this.changes.note({ kind: 'erased', millis, subject: `the space ${quoted(name)}` });
  }
}

/** The protocol does not report a rename, but the space keeps its messages. */
function isRenamed({ first, newest }: SpaceProgress, range: TimeRange | undefined): boolean {
  return range !== undefined && newest !== NEVER && range.from === first && range.to >= newest;
}
