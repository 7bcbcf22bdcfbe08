import type { Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { isRowlineError, type Logger, messageOf, RowlineError } from '@rowline/core';
import { type Chunk, type FormatRequest, loadFormat, type Origin } from '@rowline/formats';
import type { SourceSettings } from '../options';
import type { FoundFile } from './find-files';
import { gunzipped } from './gunzip';

const PIECE_BYTES = 256 * 1024;

/** What shows, without reading a file, that it is as it was. */
export interface Stamp {
  readonly size: number;
  readonly modified: number;
}

export interface FileChunk extends Chunk {
  /** Only the last chunk of a file has it. */
  readonly finished?: Stamp;
}

export function stampOf({ size, mtimeMs }: Stats): Stamp {
  return { size, modified: mtimeMs };
}

export function isSameStamp(first: Stamp, second: Stamp): boolean {
  return first.size === second.size && first.modified === second.modified;
}

/** The chunks of one file, of which there is at least one. Errors and warnings name the file. */
export async function* readFile(
  file: FoundFile,
  settings: SourceSettings,
  request: FormatRequest,
): AsyncGenerator<FileChunk> {
  let handle: FileHandle | undefined;
  // Each chunk waits for the next, so that half a record at the end of a growing file is never given.
  let held: Chunk | undefined;
  try {
    handle = await open(file.path);
    const stamp = stampOf(await handle.stat());
    const { encodingType } = file;
    const format = await loadFormat(encodingType);
    const origin = originOf(file, handle, stamp, settings.maxExpansion);
    const log = aboutFile(request.log, file.name);
    try {
      for await (const chunk of format.read(origin, { ...settings, encodingType }, { ...request, log })) {
        if (held) yield held;
        held = chunk;
      }
    } catch (error) {
      if (held) yield held;
      throw error;
    }
    await checkUnchanged(handle, stamp);
    const nothing = { batch: { changes: [] }, progress: request.after ?? { records: 0, digest: '' } };
    yield { ...(held ?? nothing), finished: stamp };
  } catch (error) {
    request.signal.throwIfAborted();
    throw inFile(error, file.name);
  } finally {
    await handle?.close();
  }
}

function originOf(file: FoundFile, handle: FileHandle, stamp: Stamp, maxExpansion: number): Origin {
  const { name, isGzipped } = file;
  const { size } = stamp;
  const read = async (start: number, wanted: number): Promise<Buffer> => {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(wanted, size - start)));
    for (let done = 0; done < bytes.length; ) {
      const { bytesRead } = await handle.read(bytes, done, bytes.length - done, start + done);
      if (bytesRead === 0) throw changedMeanwhile();
      done += bytesRead;
    }
    return bytes;
  };
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let at = 0; at < size; at += PIECE_BYTES) yield await read(at, PIECE_BYTES);
  }
  const stream = (): Readable => Readable.from(pieces(), { highWaterMark: 2 });
  if (!isGzipped) return { name, stream, file: { size, read } };
  return {
    name,
    stream: () => Readable.from(gunzipped({ size, read }, stream, maxExpansion), { highWaterMark: 4 }),
  };
}

async function checkUnchanged(handle: FileHandle, stamp: Stamp): Promise<void> {
  if (!isSameStamp(stamp, stampOf(await handle.stat()))) throw changedMeanwhile();
}

function changedMeanwhile(): RowlineError {
  const message = 'it changed while it was being read; run the job again once the file is complete';
  return new RowlineError('fatal', 'FILE_CHANGED', message);
}

function inFile(error: unknown, name: string): RowlineError {
  if (isRowlineError(error))
    return new RowlineError(error.kind, error.code, `${name}: ${error.message}`, error.details);
  return new RowlineError('fatal', 'READ_FAILED', `cannot read ${name}: ${messageOf(error)}`, {
    cause: error,
  });
}

function aboutFile(log: Logger, file: string): Logger {
  const at = (level: keyof Logger) => (fields: object, message: string) =>
    log[level]({ file, ...fields }, message);
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
