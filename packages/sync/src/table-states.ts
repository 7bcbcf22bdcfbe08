import { randomUUID } from 'node:crypto';
import {
  type CheckpointChange,
  isRowlineError,
  RowlineError,
  type SinkSession,
  type StoredCheckpoint,
} from '@rowline/core';
import { type Group, transact } from '@rowline/core/internal';
import { displayName, type Guard, type QualifiedName } from '@rowline/sql';
import type { ForeignKeyDesign } from '@rowline/sql/design';

/** A state holds SQL that a later run executes, so it stays out of the table that every job's role may write. */
export const STATE_TABLE = 'rowline_sync';
const JOB = 'rowline sync';
const VERSION = 1;
const NO_ROWS: Group = { units: [] };

/** What sync has done to one table of the target. It is a checkpoint, and so commits with the rows. */
export interface TableState {
  /** `claimed`: none of its rows are sync's yet. `built`: it also has its keys and indexes. */
  readonly stage: 'claimed' | 'loading' | 'loaded' | 'built';
  /** Where its rows come from. */
  readonly source: { readonly address: string; readonly lineage?: string; readonly table: string };
  /** Sync made the table, and so gives it the source's keys and indexes. */
  readonly isOwn: boolean;
  /** Tells the table from a later one of the same name, where the database can. */
  readonly tableId?: string;
  readonly setAside?: SetAside;
}

/** What was taken off the target for a load, and how to put it back. It is saved before anything is taken. */
interface SetAside {
  readonly guards: readonly Pick<Guard, 'kind' | 'name' | 'restore'>[];
  readonly foreignKeys: readonly ForeignKeyDesign[];
}

export type StateChange = readonly [table: QualifiedName, change: Partial<TableState>];

/** The states of a target's tables. Each save is a compare-and-set, so two runs cannot both load one table. */
export class TableStates {
  readonly #session: SinkSession;
  readonly #stored: Map<string, StoredCheckpoint>;

  private constructor(session: SinkSession, stored: Map<string, StoredCheckpoint>) {
    this.#session = session;
    this.#stored = stored;
  }

  static async read(session: SinkSession): Promise<TableStates> {
    return new TableStates(session, await readCheckpoints(session));
  }

  get(table: QualifiedName): TableState | undefined {
    const stored = this.#stored.get(displayName(table));
    if (!stored) return undefined;
    const { version, ...state } = JSON.parse(stored.state);
    if (version === VERSION) return state;
    const message = `a later release of Rowline has synced ${displayName(table)}; use that release`;
    throw new RowlineError('config', 'STATE_TOO_NEW', message);
  }

  /** Makes the table that holds them, if it is missing. */
  async prepare(): Promise<void> {
    await this.#session.state?.({ checkpoints: true, deadLetters: false, create: true });
  }

  /** Saves the changes in one transaction, together with the rows of `group` if there is one. */
  async save(changes: readonly StateChange[], group = NO_ROWS, session = this.#session): Promise<void> {
    const checkpoints = changes.map((change) => this.#checkpointFor(change));
    const [first] = checkpoints;
    if (!first) return;
    const transaction = await session.begin();
    try {
      await transact(transaction, group, {
        async first() {
          for (const checkpoint of checkpoints) await transaction.state?.saveCheckpoint(checkpoint);
        },
      });
    } catch (error) {
      if (isRowlineError(error, 'conflict')) throw rivalRun();
      if (!isRowlineError(error, 'unknown-outcome')) throw error;
      const now = (await readCheckpoints(session)).get(first.key.part);
      // If the COMMIT lands after all, the next try meets its revision and stops.
      if (now?.revision !== first.revision)
        throw new RowlineError('transient', error.code, 'a COMMIT was lost');
    }
    for (const checkpoint of checkpoints) this.#stored.set(checkpoint.key.part, checkpoint);
  }

  #checkpointFor([table, change]: StateChange): CheckpointChange {
    const part = displayName(table);
    return {
      key: { job: JOB, source: 'source', part, sink: 'sink' },
      revision: randomUUID(),
      replaces: this.#stored.get(part)?.revision,
      state: JSON.stringify({ version: VERSION, ...this.get(table), ...change }),
    };
  }
}

async function readCheckpoints(session: SinkSession): Promise<Map<string, StoredCheckpoint>> {
  const store = await session.state?.({ checkpoints: true, deadLetters: false, create: false });
  const checkpoints = (await store?.checkpoints(JOB)) ?? [];
  return new Map(checkpoints.map((checkpoint) => [checkpoint.key.part, checkpoint]));
}

function rivalRun(): RowlineError {
  return new RowlineError('conflict', 'CHECKPOINT_MOVED', 'another run of sync has taken the table over');
}
