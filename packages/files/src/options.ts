import { encodingTypeOption, readOptions, TEXT_ENCODING_TYPES, writeOptions } from '@rowline/formats';
import * as z from 'zod';

const encodingType = encodingTypeOption([...TEXT_ENCODING_TYPES, 'PARQUET'])
  .optional()
  .describe("The [format](../formats.md), in any letter case. Unless given, the file's name says.");

export const fileSourceOptions = z.strictObject({
  path: z
    .string()
    .min(1)
    .describe(
      'A file, a folder of files, or a pattern such as `in/**/*.csv.gz`. Files are read in the order of their names, and a name that ends in `.gz` is unpacked.',
    ),
  encodingType,
  onChangedFile: z
    .enum(['STOP', 'SKIP', 'RELOAD'])
    .default('STOP')
    .describe(
      'For a file that changed after the job loaded it, or part of it. `STOP` fails before any row is read, `SKIP` leaves the file out, and `RELOAD` reads all of it again.',
    ),
  maxExpansion: z
    .int()
    .min(1)
    .default(500)
    .describe('How many times its size a gzip or Parquet file may expand to, once that is over 32 MiB.'),
  ...readOptions,
});

export const fileSinkOptions = z.strictObject({
  path: z
    .string()
    .min(1)
    .describe(
      'The file, which is gzipped if its name ends in `.gz`. With `{table}` in it, each table gets a file. With `{part}`, each transaction does, which a streaming source needs.',
    ),
  encodingType,
  overwrite: z.boolean().default(false).describe('Replace a file that exists, once the new one is complete.'),
  compression: z
    .enum(['SNAPPY', 'GZIP', 'BROTLI', 'NONE'])
    .default('SNAPPY')
    .describe('Parquet: how its pages are compressed.'),
  inferTypes: z
    .boolean()
    .default(true)
    .describe(
      'Parquet: give columns of CSV and JSON the types that their first rows show. Otherwise they are text.',
    ),
  ...writeOptions,
});

interface Surroundings {
  /** Where a relative `path` starts. The working directory unless given. */
  readonly baseDir?: string;
}

export type FileSourceOptions = z.input<typeof fileSourceOptions> & Surroundings;
export type SourceSettings = z.output<typeof fileSourceOptions>;
export type FileSinkOptions = z.input<typeof fileSinkOptions> & Surroundings;
