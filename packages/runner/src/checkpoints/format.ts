import { randomUUID } from 'node:crypto';
import {
  type CheckpointChange,
  type CheckpointKey,
  quoted,
  RowlineError,
  type StoredCheckpoint,
} from '@rowline/core';
import { fingerprint } from '@rowline/core/internal';
import type { StoredPosition } from './pages';

const VERSION = 2;

/** What a checkpoint says. */
export interface CheckpointState<Place = StoredPosition> {
  /** Absent while a shard has only claimed its part. */
  readonly position?: Place;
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
  if ((saved?.version ?? 0) > VERSION)
    throw badCheckpoint(key, 'was saved by a later release of Rowline. Upgrade, or');
  if (!saved?.version || !saved.identity || typeof saved.target !== 'string') throw damaged(key);
  return saved.version === 1 ? { ...saved, identity: withQueryHidden(saved.identity) } : saved;
}

/** A query may hold a secret, so only its digest is stored or shown. Version 1 held its text. */
export function withQueryHidden(identity: Subject['identity']): Subject['identity'] {
  return identity.query === undefined ? identity : { ...identity, query: fingerprint(identity.query) };
}

export function damaged(key: CheckpointKey): RowlineError {
  return badCheckpoint(key, 'is damaged. Restore it, or');
}

function badCheckpoint({ job }: CheckpointKey, fault: string): RowlineError {
  const message = `the checkpoint of job ${quoted(job)} ${fault} start again with "rowline state reset"`;
  return new RowlineError('config', 'BAD_CHECKPOINT', message);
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
