import {
  isRowlineError,
  type Logger,
  type Sink,
  type SinkSession,
  type StateStore,
  type StoredCheckpoint,
} from '@rowline/core';
import type { Settings } from '../settings';
import { FolderStore } from './folder-store';
import { type CheckpointStore, type RouteKey, tableStore } from './store';

/** Where a route with positions keeps its state. */
export interface StateStorage {
  readonly store: CheckpointStore;
  readonly target: StateStore | undefined;
  readonly checkpointsInTable: boolean;
  readonly deadLettersInTable: boolean;
}

export interface FoundCheckpoint {
  readonly store: CheckpointStore;
  readonly checkpoint: StoredCheckpoint;
}

/** A route's checkpoints in the target and in the state folder, over all shards. It creates nothing. */
export async function findCheckpoints(
  session: SinkSession,
  key: RouteKey,
  settings: Settings,
): Promise<{ readonly target: StateStore | undefined; readonly found: FoundCheckpoint[] }> {
  const target = await session.state?.({ checkpoints: true, deadLetters: false, create: false });
  const folder = new FolderStore(settings.stateDir, session);
  const found: FoundCheckpoint[] = [];
  for (const store of target ? [tableStore(session, target), folder] : [folder]) {
    for (const checkpoint of await store.list(key)) found.push({ store, checkpoint });
  }
  return { target, found };
}

/** The target's tables if they can be had, or else the state folder if the sink can bear repeats. */
export async function openStateStorage(
  sink: Sink,
  session: SinkSession,
  settings: Settings,
  log: Logger,
): Promise<StateStorage> {
  const { deadLetterStore, stateDir } = settings;
  if (session.state) {
    const deadLetters = deadLetterStore !== 'file';
    try {
      const target = await session.state({ checkpoints: true, deadLetters, create: true });
      return {
        store: tableStore(session, target),
        target,
        checkpointsInTable: true,
        deadLettersInTable: deadLetters,
      };
    } catch (error) {
      const bearsRepeats = sink.atLeastOnce || sink.onRepeat !== 'duplicates';
      if (!bearsRepeats || !isRowlineError(error) || error.code !== 'NO_STATE_TABLES') throw error;
      log.warn(
        { stateDir },
        "Rowline's tables cannot be made in the target, so the checkpoint is local, and rows may be sent again after a crash",
      );
    }
  }
  const deadLetters = deadLetterStore === 'table';
  const target = await session.state?.({ checkpoints: false, deadLetters, create: deadLetters });
  const store = new FolderStore(stateDir, session);
  await store.probe();
  return {
    store,
    target,
    checkpointsInTable: false,
    deadLettersInTable: deadLetters && target !== undefined,
  };
}
