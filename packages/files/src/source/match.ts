import { readdir } from 'node:fs';
import { resolve } from 'node:path';
import { type GlobOptions, glob } from 'tinyglobby';

type ReadDir = NonNullable<GlobOptions['fs']>['readdir'];

/** The files that match a pattern. A folder that cannot be read fails it, where tinyglobby would pass it over. */
export async function matchFiles(pattern: string, cwd: string): Promise<string[]> {
  let failure: Error | undefined;
  const watched = (
    path: string,
    options: object,
    done: (error: Error | null, entries: unknown) => void,
  ): void =>
    readdir(path, options, (error, entries) => {
      if (error && error.code !== 'ENOENT' && error.code !== 'ENOTDIR') failure ??= error;
      done(error, entries);
    });
  const fs = { readdir: watched as ReadDir };
  const found = await glob(pattern, { cwd, fs, absolute: true, expandDirectories: false });
  if (failure) throw failure;
  return found.map((path) => resolve(path));
}
