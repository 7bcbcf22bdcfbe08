import { randomUUID } from 'node:crypto';
import {
  type CheckpointChange,
  type CheckpointKey,
  type Position,
  quoted,
  RowlineError,
  type StoredCheckpoint,
} from '@rowline/core';

const VERSION = 1;

/** What a checkpoint says. */
export interface CheckpointState {
  /** Absent while a shard has only claimed its part. */
  readonly position?: Position;
  readonly identity: Readonly<Record<string, string>>;
  readonly target: string;
  readonly database?: string;
  readonly generation?: string;
  /** The job has left rows in the target. */
  readonly hadRows: boolean;
}

/** What a checkpoint is a position in, and for. */
export type Subject = Pick<CheckpointState, 'identity' | 'target'>;

export interface SavedState extends CheckpointState {
  readonly savedAt: string;
}

export function checkpointChange(
  key: CheckpointKey,
  replaces: string | undefined,
  { position, identity, target, database, generation, hadRows }: CheckpointState,
): CheckpointChange {
  const savedAt = new Date().toISOString();
  const state = JSON.stringify({
    version: VERSION,
    position,
    identity,
    target,
    database,
    generation,
    hadRows,
    savedAt,
  });
  return { key, replaces, revision: randomUUID(), state };
}

export function checkpointMoved(): RowlineError {
  return new RowlineError('conflict', 'CHECKPOINT_MOVED', 'another copy of the job has moved the checkpoint');
}

export function stateOf({ key, state }: StoredCheckpoint): SavedState {
  const saved = parsedOrUndefined(state) as (SavedState & { readonly version?: number }) | undefined;
  if (saved?.version === VERSION && saved.identity && typeof saved.target === 'string') return saved;
  const fault =
    (saved?.version ?? 0) > VERSION
      ? 'was saved by a later release of Rowline. Upgrade, or'
      : 'is damaged. Restore it, or';
  const message = `the checkpoint of job ${quoted(key.job)} ${fault} start again with "rowline state reset"`;
  throw new RowlineError('config', 'BAD_CHECKPOINT', message);
}

export function parsedOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** The number of parts, over all shards, that a part's id belongs to. */
export function partCount(part: string): number {
  return Number(part.split('/')[1] ?? 1);
}
