import { resolve } from 'node:path';
import {
  isRowlineError,
  type NodeContext,
  type NodeDefinition,
  rowChanges,
  type Source,
  type SourceCheck,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, parseOptions } from '@rowline/core/internal';
import { type FileSourceOptions, fileSourceOptions, type SourceSettings } from '../options';
import { type FoundFile, findFiles } from './find-files';
import { Load } from './load';
import { readFile } from './read-file';

/**
 * Reads CSV, JSON or Parquet files. Into a SQL table, a load that was cut short resumes exactly once.
 *
 * @example
 * ```ts
 * import { fileSource } from '@rowline/files';
 *
 * const exports = fileSource({ path: 'in/*.csv.gz' });
 * ```
 */
export function fileSource({ baseDir = process.cwd(), ...options }: FileSourceOptions): Source {
  const settings = parseOptions('filesource', fileSourceOptions, options);
  return {
    role: 'source',
    resumable: true,
    bounded: true,
    emits: ['insert'],
    repeatable: true,
    loadName: resolve(baseDir, settings.path),
    async plan() {
      const files = await findFiles(settings, baseDir);
      return {
        // A position names its files, so a job may be given another path each time.
        identity: {},
        parts: [{ id: '', read: (context, request) => new Load(settings, context, request).read(files) }],
      };
    },
    check: (context) => check(settings, baseDir, context),
  };
}

/** Finds the files, and reads the start of the first. */
async function check(settings: SourceSettings, baseDir: string, context: NodeContext): Promise<SourceCheck> {
  try {
    const [first] = await findFiles(settings, baseDir);
    const request = { ...context, batchRows: DEFAULT_BATCH_ROWS };
    for await (const { batch } of readFile(first as FoundFile, settings, request)) {
      return { problems: [], columns: rowChanges(batch)[0]?.rows.columns };
    }
    return { problems: [] };
  } catch (error) {
    if (!isRowlineError(error)) throw error;
    return {
      problems: [{ severity: 'error', message: error.message, option: error.details.option ?? 'path' }],
    };
  }
}

export const fileSourceNode: NodeDefinition<typeof fileSourceOptions> = {
  command: 'filesource',
  role: 'source',
  description: 'Reads CSV, JSON or Parquet files, plain or gzipped.',
  options: fileSourceOptions,
  create: (options, { baseDir }) => fileSource({ ...options, baseDir }),
};
