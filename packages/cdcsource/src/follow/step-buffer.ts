import type { Batch, Change, ReadRequest } from '@rowline/core';
import type { CommitEvent, LogPlace } from '@rowline/sql';
import { inOrder } from '../changes/in-order';
import { merge, tableByTable } from '../changes/merge';
import type { Step, Transaction } from '../changes/step';

/** Enough for merging to pay. The bytes are those of the log, with what is made of them. */
const FULL_BYTES = 4 * 1024 * 1024;

/** Holds the steps that have been read, until they are worth a batch. */
export class StepBuffer {
  /** The transaction that the next step belongs to. */
  transaction: Transaction = { place: undefined };
  /** The last commit since the last batch. */
  lastCommit: CommitEvent | undefined;
  readonly #merging: NonNullable<ReadRequest['takes']>['merged'];
  readonly #label: (place: LogPlace) => string;
  #steps: Step[] = [];
  #committed = 0;
  #bytes = 0;

  constructor(request: ReadRequest, label: (place: LogPlace) => string) {
    this.#merging = request.takes?.merged;
    this.#label = label;
  }

  get isFull(): boolean {
    return this.#bytes >= FULL_BYTES;
  }

  get hasCommittedSteps(): boolean {
    return this.#committed > 0;
  }

  get isInsideTransaction(): boolean {
    return this.#steps.length > this.#committed;
  }

  add(step: Step): void {
    this.#steps.push(step);
  }

  /** Counts the memory of the events that the steps so far came with. */
  weigh(bytes: number): void {
    if (this.#steps.length > 0) this.#bytes += bytes;
  }

  commit(event: CommitEvent): void {
    this.lastCommit = event;
    this.#committed = this.#steps.length;
    // Merged changes have no position of their own.
    if (this.#merging) return;
    this.transaction.place = event.place;
    this.transaction = { place: undefined };
  }

  /** The steps up to the last commit or, if there has been none, the steps so far of a large transaction. */
  take(): Pick<Batch, 'changes' | 'merged'> {
    const all = this.#steps.length;
    const steps = this.#steps.splice(0, this.lastCommit ? this.#committed : all);
    const bytes = all > 0 ? Math.round((this.#bytes * steps.length) / all) : 0;
    this.#bytes -= bytes;
    this.#committed = 0;
    this.lastCommit = undefined;
    if (!this.#merging) return { changes: inOrder(steps, this.#label) };
    const keepsDeleted = this.#merging === 'keeping-deleted';
    const changes = merge(steps, keepsDeleted);
    if (steps.length === 0) return { changes };
    const isAsLogged = changes.length === 1 && steps.every(({ op }) => op === 'insert');
    return { changes, merged: isAsLogged ? asLogged(changes) : unmerged(steps, bytes, keepsDeleted) };
  }
}

// These are apart so that the first holds on to no steps.

function asLogged(changes: readonly Change[]): Batch['merged'] {
  return { bytes: 0, inOrder: () => changes };
}

function unmerged(steps: readonly Step[], bytes: number, keepsDeleted: boolean): Batch['merged'] {
  return { bytes, inOrder: (only) => (only ? tableByTable(steps, keepsDeleted, only) : inOrder(steps)) };
}
