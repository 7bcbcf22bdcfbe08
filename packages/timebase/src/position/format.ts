import { type Position, RowlineError } from '@rowline/core';
import { instantText } from './changes';
import { finite, markUpTo, NEVER, type SavedMark } from './marks';

const VERSION = 2;

/** What a position holds. Times are milliseconds since 1970. */
export interface SavedStream {
  /** No earlier message is ever read. */
  readonly floor?: number;
  /** Where the stream began when it was last seen. */
  readonly first?: number;
  readonly spaces: readonly SavedSpace[];
  /** Stands in for `spaces` in a position of version 1, until its first read. */
  readonly history?: History;
}

export interface SavedSpace {
  readonly name: string;
  /** Where its next cursor starts. */
  readonly from?: number;
  /** The time of the newest message read. */
  readonly newest?: number;
  /** Where it began when it was last seen. */
  readonly first?: number;
  readonly marks: readonly (readonly SavedMark[])[];
}

/** What a position of version 1 had read. It knew no spaces. */
export interface History {
  /** Where cursors start. A symbol with no mark was read as far as it is stored before this time. */
  readonly from: number;
  readonly newest: number;
  readonly marks: readonly SavedMark[];
}

/** The marks are in the position's pages, each a JSON array, and a space says how many of these are its own. */
interface Version2 extends Pick<SavedStream, 'floor' | 'first'> {
  readonly spaces: readonly (Omit<SavedSpace, 'marks'> & { readonly pages: number })[];
}

interface Version1 {
  readonly from?: number;
  readonly newest?: number;
  readonly first?: number;
  /** The symbols whose marks are at or after `from`. */
  readonly symbols?: readonly string[];
  /** For each of them in turn: its milliseconds past `from`, its nanoseconds and its count. */
  readonly marks?: readonly number[];
}

const encodedPages = new WeakMap<readonly SavedMark[], Uint8Array>();

export function positionOf({ floor, first, spaces }: SavedStream): Position {
  const newest = spaces.reduce((most, space) => Math.max(most, space.newest ?? NEVER), NEVER);
  const millis = finite(newest) ?? floor;
  const value: Version2 = {
    floor,
    first,
    spaces: spaces.map(({ marks, ...space }) => ({ ...space, pages: marks.length })),
  };
  return {
    version: VERSION,
    value,
    pages: spaces.flatMap(({ marks }) => marks.map(encodedPage)),
    label: millis === undefined ? 'start' : instantText(millis),
  };
}

function encodedPage(marks: readonly SavedMark[]): Uint8Array {
  const page = encodedPages.get(marks) ?? Buffer.from(JSON.stringify(marks));
  encodedPages.set(marks, page);
  return page;
}

export function savedOf(position: Position | undefined): SavedStream {
  if (!position) return { spaces: [] };
  if (position.version === VERSION) return fromVersion2(position.value as Version2, position.pages);
  if (position.version === 1) return fromVersion1(position.value as Version1);
  throw new RowlineError('fatal', 'NEWER_POSITION', 'the checkpoint was saved by a newer timebasesource');
}

function fromVersion2({ spaces, ...stream }: Version2, encoded: readonly Uint8Array[] = []): SavedStream {
  if (encoded.length !== spaces.reduce((sum, { pages }) => sum + pages, 0)) {
    throw new RowlineError('fatal', 'BAD_POSITION', 'the position was stored without its pages');
  }
  const marks = encoded.map((page): SavedMark[] => JSON.parse(new TextDecoder().decode(page)));
  return {
    ...stream,
    spaces: spaces.map(({ pages, ...space }) => ({ ...space, marks: marks.splice(0, pages) })),
  };
}

function fromVersion1({ from, newest, first, symbols = [], marks: numbers = [] }: Version1): SavedStream {
  if (from === undefined || newest === undefined) return { floor: from, first, spaces: [] };
  const marks = symbols.map((symbol, index): SavedMark => {
    const [offset = 0, nanos = 0, count = 0] = numbers.slice(index * 3, index * 3 + 3);
    return [symbol, from + offset, nanos, count];
  });
  return { first, spaces: [], history: { from, newest, marks } };
}

/** The position of a read that starts at a millisecond, or else at the start of the stream. */
export function positionAt(millis: number | undefined): Position {
  return positionOf({ floor: millis, spaces: [] });
}

/**
 * The position that has had none of the messages from a millisecond on. It forgets where the stream and its
 * spaces began, so what they have lost until now is not reported again.
 */
export function rewound(position: Position, millis: number): Position {
  const { floor, spaces } = savedOf(position);
  return positionOf({
    floor,
    spaces: spaces.map((space) => ({ ...spaceUpTo(space, millis - 1), first: undefined })),
  });
}

export function spaceUpTo(space: SavedSpace, millis: number): SavedSpace {
  return {
    ...space,
    from: finite(Math.min(space.from ?? NEVER, millis + 1)),
    newest: finite(Math.min(space.newest ?? NEVER, millis)),
    marks: space.marks.map((page) => page.map((mark) => markUpTo(mark, millis))),
  };
}

/** Whether a position tells exactly which messages of each space were read. */
export function isExact(position: Position): boolean {
  return position.version === VERSION;
}

/** Where the stream began when a position of version 1 was saved, and the first millisecond not yet reached. */
export function extentOf(position: Position): { readonly first?: number; readonly end: number } {
  const { first, floor, history } = savedOf(position);
  return { first, end: history ? history.newest + 1 : (floor ?? NEVER) };
}
