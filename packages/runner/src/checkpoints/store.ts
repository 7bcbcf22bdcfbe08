import {
  type Batch,
  type CheckpointChange,
  type CheckpointKey,
  isRowlineError,
  type Logger,
  type Sink,
  type SinkWriter,
  type StoredCheckpoint,
  type TargetState,
  type WriteOptions,
  type WriteResult,
} from '@rowline/core';
import type { Settings } from '../settings';
import { FolderStore } from './folder-store';

/** The checkpoints of one route, a part each. */
export type RouteKey = Omit<CheckpointKey, 'part'>;

export interface CheckpointStore {
  /** For people. */
  placeOf(key: CheckpointKey): string;
  list(route: RouteKey): Promise<StoredCheckpoint[]>;
  /** Writes the batches and saves the checkpoint, or fails with an error of kind `conflict`. */
  commit(batches: readonly Batch[], options: CheckpointedWrite): Promise<WriteResult>;
  delete(key: CheckpointKey): Promise<void>;
}

export type CheckpointedWrite = WriteOptions & { readonly checkpoint: CheckpointChange };

/** Where a streaming lane keeps its state. */
export interface StateHome {
  readonly store: CheckpointStore;
  readonly target: TargetState | undefined;
  readonly checkpointsInTable: boolean;
  readonly deadLettersInTable: boolean;
}

export function tableStore(writer: SinkWriter, target: TargetState): CheckpointStore {
  return {
    placeOf: () => 'rowline_checkpoints',
    list: async ({ job, source, sink }) =>
      (await target.checkpoints(job)).filter(({ key }) => key.source === source && key.sink === sink),
    commit: (batches, options) => writer.write(batches, options),
    delete: (key) => target.deleteCheckpoint(key),
  };
}

/** Saves a checkpoint with no rows. */
export async function save(store: CheckpointStore, checkpoint: CheckpointChange): Promise<void> {
  await store.commit([], { checkpoint, beforeCommit: async () => [] });
}

/** The target's tables if they can be had, or else the state folder if the sink can bear repeats. */
export async function openStateHome(
  sink: Sink,
  writer: SinkWriter,
  settings: Settings,
  log: Logger,
): Promise<StateHome> {
  const { deadLetterStore, stateDir } = settings;
  if (writer.state) {
    const deadLetters = deadLetterStore !== 'file';
    try {
      const target = await writer.state({ checkpoints: true, deadLetters, create: true });
      return {
        store: tableStore(writer, target),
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
  const target = await writer.state?.({ checkpoints: false, deadLetters, create: deadLetters });
  const store = new FolderStore(stateDir, writer);
  await store.probe();
  return {
    store,
    target,
    checkpointsInTable: false,
    deadLettersInTable: deadLetters && target !== undefined,
  };
}
