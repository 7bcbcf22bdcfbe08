import type {
  CheckpointChange,
  CheckpointKey,
  SinkSession,
  SinkTransaction,
  StateStore,
  StateWriter,
  StoredCheckpoint,
} from '@rowline/core';
import { transact } from '@rowline/core/internal';
import type { PageRef } from './pages';

/** The checkpoints of one route, a part each. */
export type RouteKey = Omit<CheckpointKey, 'part'>;

export interface CheckpointStore {
  /** For people. */
  placeOf(key: CheckpointKey): string;
  list(route: RouteKey): Promise<StoredCheckpoint[]>;
  /** Those of the pages that it has, as base64 and in any order. Absent if it cannot keep pages apart. */
  pages?(key: CheckpointKey, refs: readonly PageRef[]): Promise<string[]>;
  /** A transaction of the sink, in which checkpoints of this store can be saved. */
  begin(): Promise<CheckpointedTransaction>;
  delete(key: CheckpointKey): Promise<void>;
}

export interface CheckpointedTransaction {
  readonly transaction: SinkTransaction;
  /** Fails, now or at the transaction's next call, with an error of kind `conflict` if the checkpoint has moved. */
  save(checkpoint: CheckpointChange): Promise<void>;
}

export function tableStore(session: SinkSession, target: StateStore): CheckpointStore {
  const readSlots = target.checkpointPages?.bind(target);
  return {
    placeOf: () => 'rowline_checkpoints',
    list: async ({ job, source, sink }) =>
      (await target.checkpoints(job)).filter(({ key }) => key.source === source && key.sink === sink),
    pages:
      readSlots &&
      ((key, refs) =>
        readSlots(
          key,
          refs.map(([slot]) => slot),
        )),
    async begin() {
      const transaction = await session.begin();
      return {
        transaction,
        save: (checkpoint) => (transaction.state as StateWriter).saveCheckpoint(checkpoint),
      };
    },
    delete: (key) => target.deleteCheckpoint(key),
  };
}

/** Saves a checkpoint with no rows. */
export async function save(store: CheckpointStore, checkpoint: CheckpointChange): Promise<void> {
  const begun = await store.begin();
  await transact(begun.transaction, { units: [] }, { first: () => begun.save(checkpoint) });
}
