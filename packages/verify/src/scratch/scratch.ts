import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { messageOf, quoted, RowlineError } from '@rowline/core';

const MEMORY_BYTES = 4 * 1024 * 1024;

/** Where a stored value is: in memory, or at this place among those in the file. */
export type Extent = Buffer | number;

/** Stores copies of values: the first few megabytes in memory, and the rest in a temporary file. */
export class Scratch {
  #memoryBytes = 0;
  /** Where each value of the file starts, and then where the last one ends. */
  readonly #starts = [0];
  #file: Promise<FileHandle> | undefined;

  /** Gives one extent for each value. They go to the file in a single write. */
  async put(values: readonly unknown[]): Promise<Extent[]> {
    const buffers = values.map((value) => serialize(value));
    const bytes = buffers.reduce((total, { length }) => total + length, 0);
    if (this.#memoryBytes + bytes <= MEMORY_BYTES) {
      this.#memoryBytes += bytes;
      return buffers;
    }
    const starts = this.#starts;
    const start = starts.at(-1) as number;
    const extents = buffers.map(({ length }) => starts.push((starts.at(-1) as number) + length) - 2);
    await this.#use(async (file) => {
      const { bytesWritten } = await file.writev(buffers, start);
      if (bytesWritten < bytes) throw new Error('there is no space left');
    });
    return extents;
  }

  async get<Stored>(extent: Extent): Promise<Stored> {
    if (Buffer.isBuffer(extent)) return deserialize(extent);
    const buffer = Buffer.allocUnsafe(this.bytesOf(extent));
    await this.#use((file) => file.read(buffer, 0, buffer.length, this.#starts[extent]));
    return deserialize(buffer);
  }

  bytesOf(extent: Extent): number {
    if (Buffer.isBuffer(extent)) return extent.length;
    return (this.#starts[extent + 1] as number) - (this.#starts[extent] as number);
  }

  async close(): Promise<void> {
    const file = await this.#file?.catch(() => undefined);
    await file?.close();
  }

  async #use(task: (file: FileHandle) => Promise<unknown>): Promise<void> {
    try {
      this.#file ??= openNameless();
      await task(await this.#file);
    } catch (error) {
      const message = `cannot keep rows in a temporary file in ${quoted(tmpdir())}: ${messageOf(error)}`;
      throw new RowlineError('fatal', 'SCRATCH_FAILED', `${message}; TMPDIR names another folder`);
    }
  }
}

/** The file holds users' rows, so it loses its name at once and cannot outlive the process. */
async function openNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `rowline-verify-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}
