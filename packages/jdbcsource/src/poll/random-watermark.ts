import { quoted } from '@rowline/core';
import type { Session } from '@rowline/sql';
import { badOption } from '../query/result-columns';
import type { PollShape } from './poll-shape';
import { cellFromText } from './scale';

/** A UUID of version 4, or of versions 3 and 5, which are hashes. */
const RANDOM_UUID = /^[\da-f]{8}-[\da-f]{4}-[345][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i;
/** Version 1, as MySQL's UUID() gives it. Its text starts again from zero every seven minutes. */
const TIME_LOW_UUID = /^[\da-f]{8}-[\da-f]{4}-1[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i;
const UUID_BYTES = 16;
/** The bits of another 16-byte id look like those of a random UUID one time in twenty. */
const BINARY_SAMPLES = 8;

function refusal({ watermark }: PollShape): Error {
  const message = `watermarkColumn ${quoted(watermark.name)} holds random values, which do not rise, so new rows could not be found by it. Follow a timestamp, a generated number or an id that sorts by time`;
  return badOption('watermarkColumn', 'BAD_WATERMARK', message);
}

export async function refuseRandomDefault(session: Session, shape: PollShape): Promise<void> {
  const { table, watermark, isCounter } = shape;
  const column = watermark.origin?.column;
  if (!table || column === undefined || isCounter || /date|time/.test(watermark.type.kind)) return;
  const isRandom = await session.run(async (connection) =>
    session.dialect.polling?.isRandom?.(connection, table, column),
  );
  if (isRandom) throw refusal(shape);
}

/** For ids that the application makes. `ranked` gives the highest watermark, the second highest, and so on. */
export async function refuseRandomValues(
  shape: PollShape,
  highest: string,
  ranked: (rank: number) => Promise<string | undefined>,
): Promise<void> {
  const { type } = shape.watermark;
  if (type.kind !== 'binary') {
    if (RANDOM_UUID.test(highest) || (type.kind === 'text' && TIME_LOW_UUID.test(highest)))
      throw refusal(shape);
    return;
  }
  for (let rank = 1; rank <= BINARY_SAMPLES; rank++) {
    const text = rank === 1 ? highest : await ranked(rank);
    const bytes = Buffer.from(text === undefined ? [] : (cellFromText(text, type) as Uint8Array));
    const spelled = bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    if (bytes.length !== UUID_BYTES || !RANDOM_UUID.test(spelled)) return;
  }
  throw refusal(shape);
}
