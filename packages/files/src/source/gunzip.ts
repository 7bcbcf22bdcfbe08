import { pipeline, type Readable } from 'node:stream';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { messageOf, RowlineError } from '@rowline/core';
import { checkExpansion, FREE_EXPANSION_BYTES, type RandomAccess } from '@rowline/formats';

const PIECE_BYTES = 256 * 1024;

/** The bytes of a gzip file. `packed` gives them as they are on disk. */
export async function* gunzipped(
  file: RandomAccess,
  packed: () => Readable,
  maxExpansion: number,
): AsyncGenerator<Buffer> {
  await checkHead(file, maxExpansion);
  const gunzip = createGunzip({ chunkSize: PIECE_BYTES });
  let unpackedBytes = 0;
  try {
    // An error of either stream destroys both, and so reaches the loop.
    for await (const piece of pipeline(packed(), gunzip, () => {})) {
      unpackedBytes += piece.length;
      checkExpansion(gunzip.bytesWritten, unpackedBytes, maxExpansion);
      yield piece;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new RowlineError('fatal', 'BAD_INPUT', `it is not whole gzip data: ${messageOf(error)}`);
  }
}

/** Refuses a file that expands too far from its very start, before millions of its rows are written. */
async function checkHead(file: RandomAccess, maxExpansion: number): Promise<void> {
  const head = await file.read(0, Math.floor(FREE_EXPANSION_BYTES / maxExpansion));
  try {
    gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: FREE_EXPANSION_BYTES });
  } catch (error) {
    // The read itself meets any other fault, in its place.
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    if (isTooLarge) checkExpansion(head.length, FREE_EXPANSION_BYTES + 1, maxExpansion);
  }
}
