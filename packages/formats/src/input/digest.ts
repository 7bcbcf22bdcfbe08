import type { Hash } from 'node:crypto';

/** 96 bits, since a job may remember one for each of many thousands of files. */
export function shortDigest(hash: Hash): string {
  return hash.digest().toString('base64url', 0, 12);
}
