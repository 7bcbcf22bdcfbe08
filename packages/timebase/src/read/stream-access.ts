import type { TimebaseClient } from '../client/client';
import type { CursorOptions } from '../client/cursor';
import type { Frame } from '../client/frames';

/** One stream of one server, for as long as the signal lets it be read. */
export interface StreamAccess {
  readonly client: TimebaseClient;
  readonly stream: string;
  readonly signal: AbortSignal;
}

/** The stored messages that a cursor selects, in time order. */
export async function* storedFrames(
  { client, stream, signal }: StreamAccess,
  options: Omit<CursorOptions, 'live' | 'signal'>,
): AsyncGenerator<Frame[], void> {
  const cursor = await client.openCursor(stream, { ...options, signal });
  try {
    for (let frames = await cursor.read(); frames; frames = await cursor.read()) yield frames;
  } finally {
    await cursor.close();
  }
}
