import {
  type Applied,
  type ApplyOptions,
  type Batch,
  isRowlineError,
  RowlineError,
  type SinkTransaction,
  type StateWriter,
} from '@rowline/core';
import { wantsMore } from '@rowline/core/internal';
import { DeleteMarker } from './delete-marker';

export interface ReplicaHost {
  readonly settings: { readonly deletedColumn?: string };
  /** A large transaction was refused in its merged form, and is being read again. */
  keepsOrder: boolean;
}

/**
 * Tries a log's changes in their merged form. If the target refuses that, as when two rows swap a unique value, it
 * begins again with the changes in the order of the log. Any other batch passes through as it is.
 */
export class ReplicaTransaction implements SinkTransaction {
  readonly #host: ReplicaHost;
  readonly #begin: () => Promise<SinkTransaction>;
  readonly #marker: DeleteMarker | undefined;
  #inner: SinkTransaction;
  #isLarge = false;
  /** What was done to the state before the first `apply`. `undefined` after it. */
  #firstSteps: ((state: StateWriter) => Promise<void>)[] | undefined = [];

  constructor(host: ReplicaHost, first: SinkTransaction, begin: () => Promise<SinkTransaction>) {
    const { deletedColumn } = host.settings;
    this.#host = host;
    this.#inner = first;
    this.#begin = begin;
    this.#marker = deletedColumn === undefined ? undefined : new DeleteMarker(deletedColumn);
  }

  readonly state: StateWriter = {
    saveCheckpoint: (checkpoint) => this.#changeState((state) => state.saveCheckpoint(checkpoint)),
    addDeadLetters: (letters) => this.#changeState((state) => state.addDeadLetters(letters)),
    deleteDeadLetters: (ids) => this.#changeState((state) => state.deleteDeadLetters(ids)),
    markDeadLetters: (ids, suffix) =>
      this.#changeState(async (state) => state.markDeadLetters?.(ids, suffix)),
  };

  async apply(batches: readonly Batch[], options?: ApplyOptions): Promise<Applied> {
    const firstSteps = this.#firstSteps;
    if (this.#host.keepsOrder) return this.#apply(batches.map(inOrder), options);
    try {
      return await this.#apply(batches, options);
    } catch (error) {
      const isRefused = isRowlineError(error, 'row') && !wantsMore(error);
      if (!isRefused || !batches.some(({ merged }) => merged)) throw error;
      if (!firstSteps) {
        this.#host.keepsOrder = true;
        throw new RowlineError(
          'transient',
          'BEGIN_AGAIN',
          `the changes must be written in order: ${error.message}`,
        );
      }
      await this.#inner.rollback();
      this.#inner = await this.#begin();
      for (const step of firstSteps) await step(this.#inner.state as StateWriter);
      return this.#apply(batches.map(inOrder), options);
    }
  }

  async commit(): Promise<void> {
    await this.#inner.commit();
    // Smaller transactions may come before the large one.
    if (this.#isLarge) this.#host.keepsOrder = false;
  }

  rollback(): Promise<void> {
    return this.#inner.rollback();
  }

  async #apply(batches: readonly Batch[], options: ApplyOptions | undefined): Promise<Applied> {
    const marker = this.#marker;
    const applied = await this.#inner.apply(
      marker ? batches.map((batch) => marker.rewrite(batch)) : batches,
      options,
    );
    this.#firstSteps = undefined;
    this.#isLarge ||= batches.some(({ continues }) => continues);
    return applied;
  }

  #changeState(step: (state: StateWriter) => Promise<void>): Promise<void> {
    this.#firstSteps?.push(step);
    return step(this.#inner.state as StateWriter);
  }
}

function inOrder(batch: Batch): Batch {
  return batch.merged ? { ...batch, changes: batch.merged.inOrder(), merged: undefined } : batch;
}
