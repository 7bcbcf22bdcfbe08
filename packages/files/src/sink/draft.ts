import { randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, link, open, readdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { isRowlineError, messageOf, quoted, RowlineError } from '@rowline/core';
import { isRunning, makeFolder, syncFolder, unlessMissing } from '@rowline/core/internal';

/** Hidden, so that no pattern takes it for data. It names its process, so that a later one can clear it away. */
const DRAFT_NAME = /^\.rowline-(\d+)-[\da-f]{12}\.partial$/;

export interface DraftOptions {
  readonly overwrite: boolean;
  readonly isGzipped: boolean;
}

/** A file that is written under another name, and takes its own only once it is complete and on disk. */
export class Draft {
  readonly #path: string;
  readonly #draftPath: string;
  readonly #handle: FileHandle;
  readonly #overwrite: boolean;
  readonly #gzip: { readonly input: Writable; readonly done: Promise<void> } | undefined;

  private constructor(path: string, draftPath: string, handle: FileHandle, options: DraftOptions) {
    this.#path = path;
    this.#draftPath = draftPath;
    this.#handle = handle;
    this.#overwrite = options.overwrite;
    if (!options.isGzipped) return;
    const input = createGzip({ chunkSize: 64 * 1024 });
    const done = pipeline(input, async (pieces: AsyncIterable<Buffer>) => {
      for await (const piece of pieces) await handle.writeFile(piece);
    });
    // Its error is reported by the next write, or by `complete`.
    done.catch(() => {});
    this.#gzip = { input, done };
  }

  static open(path: string, options: DraftOptions): Promise<Draft> {
    return writing(path, async () => {
      const existing = await checkReplaceable(path, options.overwrite);
      // A link stays a link, to the new file.
      const target = existing ? await realpath(path) : path;
      const folder = dirname(target);
      await makeFolder(folder, 0o777);
      const draftPath = join(folder, `.rowline-${process.pid}-${randomBytes(6).toString('hex')}.partial`);
      // Rows that only the owner could read must not become readable by all.
      const handle = await open(draftPath, 'wx', existing ? existing.mode & 0o777 : 0o666);
      return new Draft(target, draftPath, handle, options);
    });
  }

  write(bytes: Buffer): Promise<void> {
    return writing(this.#path, async () => {
      const gzip = this.#gzip;
      // Unlike `write`, `writeFile` goes on after a short write, and so meets the error of a full disk.
      if (!gzip) return this.#handle.writeFile(bytes);
      await new Promise<void>((resolve, reject) => {
        const onClose = (): void => void gzip.done.then(resolve, reject);
        gzip.input.once('close', onClose).write(bytes, (error) => {
          gzip.input.off('close', onClose);
          if (error) onClose();
          else resolve();
        });
      });
    });
  }

  /** Puts it all on disk, still under the draft's name. */
  complete(): Promise<void> {
    return writing(this.#path, async () => {
      this.#gzip?.input.end();
      await this.#gzip?.done;
      await this.#handle.sync();
      await this.#handle.close();
    });
  }

  publish(): Promise<void> {
    return writing(this.#path, async () => {
      // Unlike a rename, a link never replaces a file that another program has made meanwhile.
      const isLinked =
        !this.#overwrite &&
        (await link(this.#draftPath, this.#path).then(
          () => true,
          () => false,
        ));
      if (isLinked) await rm(this.#draftPath);
      else {
        await checkReplaceable(this.#path, this.#overwrite, 'fatal');
        await rename(this.#draftPath, this.#path);
      }
      await syncFolder(dirname(this.#path));
    });
  }

  /** Does nothing once it is published. */
  async discard(): Promise<void> {
    this.#gzip?.input.destroy();
    await this.#handle.close().catch(() => {});
    await rm(this.#draftPath, { force: true });
  }
}

/** Gives the file that is there, or throws if it may not be replaced. */
export async function checkReplaceable(
  path: string,
  overwrite: boolean,
  kind: 'config' | 'fatal' = 'config',
): Promise<Stats | undefined> {
  const stats = await writing(path, () => unlessMissing(stat(path)));
  if (stats && !stats.isFile()) {
    throw new RowlineError(kind, 'NOT_A_FILE', `${quoted(path, 200)} is a folder, a pipe or a device`, {
      option: 'path',
    });
  }
  if (stats && !overwrite) {
    const message = `${quoted(path, 200)} exists; set overwrite to replace it`;
    throw new RowlineError(kind, 'FILE_EXISTS', message, { option: 'overwrite' });
  }
  return stats;
}

/** Removes the drafts of processes that were killed. One that cannot be removed does no harm. */
export async function clearAbandonedDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = DRAFT_NAME.exec(name)?.[1];
    if (pid !== undefined && !isRunning(Number(pid))) await rm(join(folder, name)).catch(() => {});
  }
}

async function writing<Result>(path: string, task: () => Promise<Result>): Promise<Result> {
  try {
    return await task();
  } catch (cause) {
    if (isRowlineError(cause)) throw cause;
    throw new RowlineError(
      'fatal',
      'WRITE_FAILED',
      `cannot write ${quoted(path, 200)}: ${messageOf(cause)}`,
      { cause },
    );
  }
}
