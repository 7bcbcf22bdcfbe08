import { readdir, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, resolve } from 'node:path';
import { messageOf, quoted, RowlineError } from '@rowline/core';
import { unlessMissing } from '@rowline/core/internal';
import { encodingTypeByName, type FileType, fileTypeOf } from '../file-type';
import type { SourceSettings } from '../options';

export interface FoundFile extends FileType {
  /** Absolute. */
  readonly path: string;
  /** For people: as short as the path that they typed. */
  readonly name: string;
}

/** What Spark, Hadoop and editors leave beside the data. */
const HIDDEN = /^[._]/;

/** The files that `path` names, in the order in which they are read. There is at least one. */
export async function findFiles(
  { path, encodingType }: SourceSettings,
  baseDir: string,
): Promise<FoundFile[]> {
  const paths = await pathsOf(path, baseDir, encodingType !== undefined).catch(
    (cause: NodeJS.ErrnoException) => {
      if (!cause.syscall) throw cause;
      throw new RowlineError(
        'fatal',
        'READ_FAILED',
        `cannot look for ${quoted(path, 200)}: ${messageOf(cause)}`,
        { cause },
      );
    },
  );
  if (paths.length === 0) {
    throw new RowlineError('fatal', 'FILE_NOT_FOUND', `no file matches ${quoted(path, 200)}`, {
      option: 'path',
    });
  }
  return inNaturalOrder(paths).map((found) => {
    const name = isAbsolute(path) ? found : relative(baseDir, found);
    return { path: found, name, ...fileTypeOf(found, encodingType, quoted(name, 200)) };
  });
}

async function pathsOf(path: string, baseDir: string, takesAnyName: boolean): Promise<string[]> {
  const whole = resolve(baseDir, path);
  // A name such as `report [final].csv` is taken as it stands before it is taken for a pattern.
  const stats = await unlessMissing(stat(whole));
  if (stats?.isFile()) return [whole];
  if (stats?.isDirectory()) {
    const entries = await readdir(whole, { withFileTypes: true });
    return entries
      .filter((entry) => !entry.isDirectory() && !HIDDEN.test(entry.name))
      .map(({ name }) => join(whole, name))
      .filter((file) => takesAnyName || encodingTypeByName(basename(file)));
  }
  if (stats) {
    const message = `${quoted(path, 200)} is a pipe or a device, which cannot be read twice; use standard input`;
    throw new RowlineError('config', 'NOT_A_FILE', message, { option: 'path' });
  }
  return (await import('./match')).matchFiles(path, baseDir);
}

/** `part-2` comes before `part-10`, so that of two versions of a row the later one wins. */
function inNaturalOrder(paths: readonly string[]): string[] {
  const keyed = paths.map((path) => ({
    path,
    key: `${path.replace(/\d+/g, (digits) => digits.padStart(30, '0'))}\0${path}`,
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ path }) => path);
}
