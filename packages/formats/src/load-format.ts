import type { Format } from './format';
import type { EncodingType } from './options';

/** Parquet's libraries are loaded only for a job that needs them. */
export async function loadFormat(encodingType: EncodingType): Promise<Format> {
  if (encodingType === 'PARQUET') return (await import('./parquet/format')).parquet;
  if (encodingType === 'CSV' || encodingType === 'TSV') return (await import('./csv/format')).csv;
  return (await import('./json/format')).json;
}
