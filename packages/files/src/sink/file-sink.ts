import { resolve } from 'node:path';
import { isRowlineError, type NodeDefinition, type Problem, type Sink } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { acceptedOperations, EncodingSession, loadFormat } from '@rowline/formats';
import { fileTypeOf } from '../file-type';
import { type FileSinkOptions, fileSinkOptions } from '../options';
import { checkReplaceable } from './draft';
import { FileDestination } from './file-destination';
import { PathTemplate } from './path-template';

/**
 * Writes rows to a CSV, JSON or Parquet file, which appears only once it is complete and on disk.
 *
 * @example
 * ```ts
 * import { fileSink } from '@rowline/files';
 *
 * const orders = fileSink({ path: 'orders.parquet', overwrite: true });
 * ```
 */
export function fileSink({ baseDir = process.cwd(), ...options }: FileSinkOptions): Sink {
  const settings = parseOptions('filesink', fileSinkOptions, options);
  const { overwrite, changeColumns } = settings;
  const { encodingType, isGzipped } = fileTypeOf(settings.path, settings.encodingType, 'the file');
  const path = resolve(baseDir, settings.path);
  const template = new PathTemplate(path);
  return {
    role: 'sink',
    target: settings.path,
    accepts: acceptedOperations(changeColumns),
    needsTableNames: template.hasTable,
    onRepeat: 'duplicates',
    atLeastOnce: true,
    singleSession: true,
    publishesAtEnd: !template.hasPart,
    async open() {
      const format = await loadFormat(encodingType);
      const newEncoder = () => format.encoder({ ...settings, encodingType });
      const destination = await FileDestination.open(template, newEncoder, { overwrite, isGzipped });
      return new EncodingSession(destination, changeColumns);
    },
    check: () => checkReplaceable(path, overwrite).then(() => [], asProblems),
  };
}

function asProblems(error: unknown): Problem[] {
  if (!isRowlineError(error)) throw error;
  return [{ severity: 'error', message: error.message, option: 'path' }];
}

export const fileSinkNode: NodeDefinition<typeof fileSinkOptions> = {
  command: 'filesink',
  role: 'sink',
  description: 'Writes rows to CSV, JSON or Parquet files, each of which appears whole or not at all.',
  options: fileSinkOptions,
  create: (options, { baseDir }) => fileSink({ ...options, baseDir }),
};
