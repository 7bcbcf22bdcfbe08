import { type Position, quoted, RowlineError } from '@rowline/core';
import type { Frame } from '../client/frames';
import { positionOf, type SavedSpace, savedOf } from '../position/format';
import { Marks, markAfter, NEVER } from '../position/marks';
import { StreamProgress } from '../position/stream-progress';
import { Layout, type Mapping } from '../rows/layout';
import { type BuiltRows, RowBuilder, SYSTEM_SYMBOL } from '../rows/row-builder';
import { type UnfoldedSchema, unfold } from '../rows/unfold';
import { filledSpaces, marksOfOtherSymbols, spaceWith, symbolsBefore } from './history';
import { fetchRanges } from './range';
import { type StreamAccess, storedFrames } from './stream-access';
import { unreadTest } from './unread';

/** Milliseconds since 1970, both inclusive. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** What a table holds of a stream. */
interface TableContents {
  /** The last millisecond of each symbol. */
  readonly lastMillis: ReadonlyMap<string, number>;
  /** The caller will compare this stretch with the stream, so marks within it name single messages. */
  readonly compared: Stretch;
  /** The first millisecond of the table. */
  readonly first: number;
  /** Earlier rows may have expired, so earlier messages count as read. */
  readonly mayHaveExpired: boolean;
}

/** The position that has had what a table holds. */
export async function positionAfterRows(
  access: StreamAccess,
  { lastMillis, compared, first, mayHaveExpired }: TableContents,
): Promise<Position> {
  const { client, stream, signal } = access;
  const ranges = await fetchRanges(access, await client.listSpaces(stream, signal));
  const held = [...lastMillis].map(([symbol, last]) => markAfter(symbol, Math.min(last, compared.from - 1)));
  const expired = mayHaveExpired ? await marksOfOtherSymbols(access, held, first) : [];
  const spaces: SavedSpace[] = [];
  for (const [space, range] of filledSpaces(ranges)) {
    const backfilled = await symbolsBefore(access, space, range, mayHaveExpired ? NEVER : first);
    const marks = new Marks([...held, ...expired]);
    for await (const frames of storedFrames(access, { space, ...compared })) {
      for (const frame of frames) {
        if (frame.millis <= (lastMillis.get(frame.symbol) ?? NEVER)) marks.edit(frame.symbol).moveTo(frame);
      }
    }
    const read = marks.all().filter(([symbol]) => !backfilled.has(symbol));
    spaces.push(spaceWith(space, range, compared.from, read));
  }
  return positionOf({ first: ranges.stream?.from, spaces });
}

/** The stored messages of a stretch that a position has had, a space at a time. It leaves out system messages. */
export async function* framesReadBy(
  access: StreamAccess,
  position: Position,
  stretch: Stretch,
): AsyncGenerator<Frame[], void> {
  const { client, stream, signal } = access;
  const saved = savedOf(position);
  const progress = new StreamProgress(saved, 0);
  const names = await client.listSpaces(stream, signal);
  if (!progress.hasSpaces(names)) progress.matchSpaces(await fetchRanges(access, names));
  for (const { name, marks, newest } of progress.spaces.values()) {
    if (newest < stretch.from) continue;
    const isUnread = unreadTest(marks);
    const from = Math.max(saved.floor ?? NEVER, stretch.from);
    for await (const frames of storedFrames(access, { space: name, from, to: stretch.to })) {
      yield frames.filter((frame) => frame.symbol !== SYSTEM_SYMBOL && !isUnread(frame));
    }
  }
}

/** Turns messages into batches of rows. Throws `SCHEMA_CHANGED` in place of a batch that may be misread. */
export async function* rowsOf(
  { client, stream, signal }: StreamAccess,
  messages: AsyncIterable<Frame[]>,
  mapping: (schema: UnfoldedSchema) => Promise<Mapping>,
  batchRows: number,
): AsyncGenerator<BuiltRows, void> {
  const schema = await client.schema(stream, signal);
  const unfolded = unfold(schema);
  const builder = new RowBuilder(schema, new Layout(unfolded, await mapping(unfolded)));
  const take = async (): Promise<BuiltRows> => {
    if ((await client.schema(stream, signal)) === schema) return builder.take();
    throw new RowlineError('transient', 'SCHEMA_CHANGED', `the schema of ${quoted(stream)} changed`);
  };
  for await (const frames of messages) {
    for (const frame of frames) {
      builder.add(frame);
      if (builder.length >= batchRows || builder.isLarge) yield take();
    }
  }
  yield take();
}
