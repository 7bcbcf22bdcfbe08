import type { Format } from '../format';
import { readParquet } from './read/read';
import { ParquetEncoder } from './write/encoder';

export const parquet: Format = {
  read: readParquet,
  encoder: (settings) => new ParquetEncoder(settings),
};
