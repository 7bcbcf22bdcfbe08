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
import type { ChangeOrder } from './change-order';
import { DeleteMarker } from './delete-marker';

export interface ReplicaHost {
  readonly settings: { readonly deletedColumn?: string };
  readonly order: ChangeOrder;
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
  #hasChanges = false;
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
    const { order } = this.#host;
    if (!this.#firstSteps) order.beCareful();
    for (;;) {
      const firstSteps = this.#firstSteps;
      const given = batches.map((batch) => order.of(batch));
      try {
        return await this.#apply(given, options);
      } catch (error) {
        const isRefused = isRowlineError(error, 'row') && !wantsMore(error);
        if (!isRefused || !given.some(({ merged }) => merged)) throw error;
        order.tighten();
        if (!firstSteps) {
          throw new RowlineError(
            'transient',
            'BEGIN_AGAIN',
            `the changes must be written in order: ${error.message}`,
          );
        }
        await this.#inner.rollback();
        this.#inner = await this.#begin();
        for (const step of firstSteps) await step(this.#inner.state as StateWriter);
      }
    }
  }

  async commit(): Promise<void> {
    await this.#inner.commit();
    // A read that starts again begins with an empty transaction, ahead of the one that was refused.
    if (this.#hasChanges) this.#host.order.relax();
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
    this.#hasChanges ||= batches.some(({ changes }) => changes.length > 0);
    return applied;
  }

  #changeState(step: (state: StateWriter) => Promise<void>): Promise<void> {
    this.#firstSteps?.push(step);
    return step(this.#inner.state as StateWriter);
  }
}
