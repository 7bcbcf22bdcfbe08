import type { TimeRange } from '../client/client';
import type { Frame } from '../client/frames';
import { fitsXml } from '../client/xml';
import { type History, type SavedSpace, type SavedStream, spaceUpTo } from '../position/format';
import { compareMarks, Marks, markAfter, markUpTo, NEVER, type SavedMark } from '../position/marks';
import type { Ranges } from '../position/stream-progress';
import { type StreamAccess, storedFrames } from './stream-access';

/** Turns a position of version 1, which knew no spaces, into marks for each space that the stream now has. */
export async function resolveHistory(
  access: StreamAccess,
  history: History,
  first: number | undefined,
  ranges: Ranges,
): Promise<SavedStream> {
  const { from, newest } = history;
  const marks = [...history.marks, ...(await marksOfOtherSymbols(access, history.marks, from))];
  const filled = filledSpaces(ranges);
  const names = filled.map(([name]) => name);
  const recent = filled.length > 1 ? await shareOut(access, history, names) : undefined;
  const earlier = marks.map((mark) => markUpTo(mark, from - 1));
  const spaces: SavedSpace[] = [];
  for (const [name, range] of filled) {
    const backfilled = await symbolsBefore(access, name, range, Math.min(first ?? NEVER, from));
    const all = recent ? [...earlier, ...(recent.get(name) ?? [])] : marks;
    const own = all.filter(([symbol]) => !backfilled.has(symbol));
    // With one space, the position is exact, and a truncation since then shows in the usual way.
    spaces.push(recent ? spaceWith(name, range, from, own) : { name, from, newest, first, marks: [own] });
  }
  return { first, spaces };
}

/** The symbols of a space that start before the stream used to. All their messages have been written since. */
export async function symbolsBefore(
  access: StreamAccess,
  space: string,
  range: TimeRange,
  first: number,
): Promise<Set<string>> {
  const symbols = new Set<string>();
  if (range.from >= first) return symbols;
  for await (const frames of storedFrames(access, { space, to: first - 1 })) {
    for (const { symbol } of frames) symbols.add(symbol);
  }
  return symbols;
}

export function filledSpaces({ spaces }: Ranges): [name: string, range: TimeRange][] {
  return [...spaces].filter((entry): entry is [string, TimeRange] => entry[1] !== undefined);
}

/** A space that has been read up to these marks, as far as it reaches. A symbol's last mark counts. */
export function spaceWith(
  name: string,
  range: TimeRange,
  from: number,
  marks: readonly SavedMark[],
): SavedSpace {
  const stored = marks.filter(([, millis]) => millis >= range.from);
  const newest = stored.reduce((most, [, millis]) => Math.max(most, millis), NEVER);
  return spaceUpTo({ name, from, newest, first: range.from, marks: new Marks(stored).pages() }, range.to);
}

/** Counts the symbols that have no mark as read, as far as they are now stored before `end`. */
export async function marksOfOtherSymbols(
  { client, stream, signal }: StreamAccess,
  known: readonly SavedMark[],
  end: number,
): Promise<SavedMark[]> {
  const marked = new Set(known.map(([symbol]) => symbol));
  const marks: SavedMark[] = [];
  for (const symbol of await client.listSymbols(stream, signal)) {
    if (marked.has(symbol)) continue;
    const range = fitsXml(symbol)
      ? await client.symbolTimeRange(stream, symbol, signal)
      : { from: NEVER, to: end };
    if (range && range.from < end) {
      marks.push(markAfter(symbol, Math.min(range.to, end - 1)));
    }
  }
  return marks;
}

/**
 * Finds what the marks of version 1 cover in each space, from `from` to `newest`. They counted over all spaces,
 * which a cursor merges in the order of their names.
 */
async function shareOut(
  access: StreamAccess,
  { from, newest, marks: saved }: History,
  names: readonly string[],
): Promise<Map<string, SavedMark[]>> {
  const marks = new Marks(saved);
  const ties = new Map<string, number>();
  const read = new Map<string, Marks>();
  const newestFrames: Frame[] = [];
  for (const space of names.toSorted()) {
    const own = new Marks();
    read.set(space, own);
    for await (const frames of storedFrames(access, { space, from, to: newest })) {
      for (const frame of frames) {
        if (frame.millis === newest) newestFrames.push(frame);
        if (isCovered(frame, marks, ties)) own.edit(frame.symbol).moveTo(frame);
      }
    }
  }
  // A symbol that stepped back into another space took its mark along, away from the newest message read.
  const [only, ...more] = newestFrames;
  if (only && more.length === 0) {
    const { space, symbol, millis, nanos } = only;
    Object.assign((read.get(space) as Marks).edit(symbol), { millis, nanos, count: 1 });
  }
  return new Map([...read].map(([space, own]) => [space, own.all()]));
}

/** `ties` counts, for each symbol, the messages so far that have the very time of its mark. */
function isCovered({ symbol, millis, nanos }: Frame, marks: Marks, ties: Map<string, number>): boolean {
  const mark = marks.get(symbol);
  if (!mark) return false;
  if (millis === mark.millis && nanos === mark.nanos) ties.set(symbol, (ties.get(symbol) ?? 0) + 1);
  return compareMarks({ millis, nanos, count: ties.get(symbol) ?? 0 }, mark) <= 0;
}
