import { createHash } from 'node:crypto';

/** Whole numbers below a limit, the same ones for the same seed. */
export function seeded(seed) {
  let draws = 0;
  return (limit) => createHash('sha256').update(`${seed}/${draws++}`).digest().readUInt32BE() % limit;
}
