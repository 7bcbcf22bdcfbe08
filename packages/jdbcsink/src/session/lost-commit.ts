import {
  type CheckpointChange,
  isRowlineError,
  type NodeContext,
  RowlineError,
  type WriteResult,
} from '@rowline/core';
import { Backoff } from '@rowline/core/internal';
import type { SinkSettings } from '../settings';
import type { TargetLink } from './link';

/** How long to keep asking, when no checkpoint will tell later. */
const DEADLINE_MS = 60_000;

type Verdict = WriteResult | 'rolled-back' | 'unknown';

export interface Recovery {
  connect(): Promise<TargetLink>;
  writeAgain(): Promise<WriteResult | LostCommit>;
}

/** A COMMIT was sent, and its reply never came. */
export class LostCommit {
  readonly #cause: unknown;
  readonly #transactionId: string | undefined;
  readonly #result: WriteResult;

  constructor(cause: unknown, transactionId: string | undefined, result: WriteResult) {
    this.#cause = cause;
    this.#transactionId = transactionId;
    this.#result = result;
  }

  /** Resolves if the rows are in. Throws the cause if it is safe to write them again. */
  async settle(
    { writeMode, delivery }: SinkSettings,
    { log, signal }: NodeContext,
    checkpoint: CheckpointChange | undefined,
    recovery: Recovery,
  ): Promise<WriteResult> {
    const backoff = new Backoff({
      signal,
      deadlineMs: checkpoint ? undefined : DEADLINE_MS,
      onRetry: (error) =>
        log.warn({}, `cannot tell yet what became of a COMMIT whose reply was lost: ${error.message}`),
    });
    let verdict: Verdict | undefined;
    while (!verdict) {
      try {
        verdict = checkpoint
          ? await this.#askCheckpoint(checkpoint, recovery)
          : await this.#askDatabase(recovery);
      } catch (error) {
        if (isRowlineError(error, 'conflict')) throw error;
        verdict = await backoff.waitAfter(error).then(
          () => undefined,
          () => 'unknown' as const,
        );
      }
    }
    if (typeof verdict === 'object') return verdict;
    if (verdict === 'rolled-back' || writeMode !== 'INSERT' || delivery === 'AT_LEAST_ONCE')
      throw this.#cause;
    const advice = checkpoint
      ? 'the next run carries on from the checkpoint either way'
      : 'look in the table before loading them again';
    const message = `the connection was lost during COMMIT, so the outcome is unknown for the last ${this.#result.written} rows`;
    throw new RowlineError('unknown-outcome', 'OUTCOME_UNKNOWN', `${message}; ${advice}`);
  }

  /** Writing again is safe: if the first try landed, the compare-and-set fails, and its revision is there. */
  async #askCheckpoint({ key, revision }: CheckpointChange, recovery: Recovery): Promise<Verdict> {
    try {
      const outcome = await recovery.writeAgain();
      if (outcome instanceof LostCommit) throw outcome.#cause;
      return outcome;
    } catch (error) {
      if (!isRowlineError(error, 'conflict')) throw error;
      const stored = await (await recovery.connect()).state.checkpoints(key.job);
      if (stored.some((checkpoint) => checkpoint.revision === revision)) return this.#result;
      throw error;
    }
  }

  async #askDatabase(recovery: Recovery): Promise<Verdict> {
    const id = this.#transactionId;
    if (id === undefined) return 'unknown';
    const { session } = await recovery.connect();
    const outcome = await session.run(async (connection) =>
      session.dialect.transactions.outcome?.(connection, id),
    );
    if (outcome === 'running')
      throw new RowlineError('transient', 'STILL_RUNNING', 'the transaction is still open');
    return outcome === 'committed' ? this.#result : (outcome ?? 'unknown');
  }
}
