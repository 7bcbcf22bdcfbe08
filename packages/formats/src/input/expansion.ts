import { badInput } from './errors';

/** Any file may expand to this much, so that small files of repeated rows are never refused. */
export const FREE_EXPANSION_BYTES: number = 32 * 1024 * 1024;

/** Throws once compressed data has grown more than `maxExpansion` times. */
export function checkExpansion(packedBytes: number, unpackedBytes: number, maxExpansion: number): void {
  if (unpackedBytes <= FREE_EXPANSION_BYTES || unpackedBytes <= packedBytes * maxExpansion) return;
  const fault = `it expands to more than ${maxExpansion} times its size`;
  throw badInput(`${fault}; if you trust the file, raise maxExpansion`, 'maxExpansion');
}
