import { extname } from 'node:path';
import { RowlineError } from '@rowline/core';
import type { EncodingType } from '@rowline/formats';

const BY_EXTENSION: Readonly<Record<string, EncodingType>> = {
  '.csv': 'CSV',
  '.tsv': 'TSV',
  '.tab': 'TSV',
  '.json': 'JSON',
  '.jsonl': 'JSON_OBJECT_LINE',
  '.ndjson': 'JSON_OBJECT_LINE',
  '.parquet': 'PARQUET',
};
const GZIP = /\.gz$/i;

export interface FileType {
  readonly encodingType: EncodingType;
  readonly isGzipped: boolean;
}

export function encodingTypeByName(path: string): EncodingType | undefined {
  return BY_EXTENSION[extname(path.replace(GZIP, '')).toLowerCase()];
}

/** `subject` is how the error speaks of the file. */
export function fileTypeOf(path: string, given: EncodingType | undefined, subject: string): FileType {
  const refuse = (message: string): RowlineError =>
    new RowlineError('config', 'UNKNOWN_FORMAT', message, { option: 'encodingType' });
  const encodingType = given ?? encodingTypeByName(path);
  if (!encodingType) {
    const known = Object.keys(BY_EXTENSION).join(', ');
    throw refuse(`the name of ${subject} ends in none of ${known}; set encodingType to its format`);
  }
  const isGzipped = GZIP.test(path);
  if (isGzipped && encodingType === 'PARQUET') {
    throw refuse(`${subject} is Parquet, which compresses its own pages and cannot be gzipped`);
  }
  return { encodingType, isGzipped };
}
