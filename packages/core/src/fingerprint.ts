import { createHash } from 'node:crypto';

/** Stands for content that is too large, or too secret, to keep. Checkpoints hold these, so it must never change. */
export function fingerprint(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 20);
}
