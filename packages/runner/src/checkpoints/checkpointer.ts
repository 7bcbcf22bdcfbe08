import {
  type Batch,
  type CheckpointKey,
  isRowlineError,
  type Position,
  quoted,
  RowlineError,
  type StoredCheckpoint,
  type TargetFacts,
  type WriteOptions,
  type WriteResult,
} from '@rowline/core';
import type { Patience } from '../patience';
import { type CheckpointState, checkpointChange, partCount, type Subject, stateOf } from './format';
import type { StateHome } from './store';

const REMEDIES =
  'If this is a second job, name it with --job-id. Otherwise run "rowline state keep" to carry on from the saved position, or "rowline state reset" to start again';

type Facts = Readonly<Record<string, string | undefined>>;

/** The checkpoint of one lane: resumes from it if that is safe, and moves it with each write. */
export class Checkpointer {
  readonly #key: CheckpointKey;
  readonly #home: StateHome;
  readonly #patience: Patience;
  #state: CheckpointState;
  #revision: string | undefined;
  #lookAgain = false;

  constructor(key: CheckpointKey, subject: Subject, home: StateHome, patience: Patience) {
    this.#key = key;
    this.#home = home;
    this.#patience = patience;
    this.#state = { ...subject, hadRows: false };
  }

  get position(): Position | undefined {
    return this.#state.position;
  }

  /** The revision in the store now, which another copy of the job may have moved. */
  async storedRevision(): Promise<string | undefined> {
    return this.#own(await this.#list())?.revision;
  }

  async load(): Promise<void> {
    // In this order, rows that another copy commits meanwhile cannot make the target look emptied.
    const stored = await this.#list();
    const table = await this.#inspectTarget();
    for (const checkpoint of stored) this.#verify(checkpoint, table);
    const own = this.#own(stored);
    const saved = own && stateOf(own);
    this.#revision = own?.revision;
    this.#state = {
      ...this.#state,
      position: saved?.position,
      hadRows: saved?.hadRows ?? false,
      database: table?.database,
      generation: table?.generation,
    };
  }

  /** Saves, then looks: of two shards that start at once with different counts, one must see the other. */
  async claim(): Promise<void> {
    if (this.#revision !== undefined) return;
    await this.#save([], this.#state).catch((error: unknown) => {
      if (!isRowlineError(error, 'conflict')) throw error;
    });
    await this.load();
  }

  /** Commits the batches with the position after the last of them. */
  async write(batches: readonly Batch[], options: WriteOptions): Promise<WriteResult> {
    if (this.#lookAgain)
      this.#state = { ...this.#state, generation: (await this.#inspectTarget())?.generation };
    const before = this.#state;
    let { position, hadRows } = before;
    for (const batch of batches) {
      position = batch.position ?? position;
      hadRows = batch.data.length > 0 || (hadRows && !batch.removals?.length);
    }
    const result = await this.#save(batches, { ...before, position, hadRows }, options);
    const firstRows = hadRows && !before.hadRows;
    // The first rows may have created the table.
    this.#lookAgain = firstRows && before.generation === undefined;
    if (firstRows && result.written === 0) {
      // The batches are committed whatever becomes of this, and a lasting fault shows at the next write.
      await this.#save([], { ...this.#state, hadRows: false }).catch(() => {});
    }
    return result;
  }

  async #save(
    batches: readonly Batch[],
    state: CheckpointState,
    options: WriteOptions = { beforeCommit: async () => [] },
  ): Promise<WriteResult> {
    const checkpoint = checkpointChange(this.#key, this.#revision, state);
    const result = await this.#patience.run(() =>
      this.#home.store.commit(batches, { ...options, checkpoint }).catch((error: unknown) => {
        // The revision settles a second try in the target, and any other sink here bears repeats.
        if (!isRowlineError(error, 'unknown-outcome')) throw error;
        throw new RowlineError('transient', error.code, error.message, { cause: error });
      }),
    );
    this.#revision = checkpoint.revision;
    this.#state = state;
    return result;
  }

  #list(): Promise<StoredCheckpoint[]> {
    return this.#patience.run(() => this.#home.store.list(this.#key));
  }

  #inspectTarget(): Promise<TargetFacts | undefined> {
    return this.#patience.run(async () => this.#home.target?.inspectTarget());
  }

  #own(stored: readonly StoredCheckpoint[]): StoredCheckpoint | undefined {
    return stored.find(({ key }) => key.part === this.#key.part);
  }

  #verify(checkpoint: StoredCheckpoint, table?: TargetFacts): void {
    const saved = stateOf(checkpoint);
    const job = `job ${quoted(this.#key.job)}`;
    const [was, is] = [checkpoint.key.part, this.#key.part];
    if (partCount(was) !== partCount(is) || (was === '') !== (is === '')) {
      throw new RowlineError(
        'config',
        'PARTS_CHANGED',
        `${job} has checkpoints for ${splitOf(was)}, and now runs as ${splitOf(is)}, so rows would be missed or repeated. ` +
          'Go back to the same shards and partitions, or run "rowline state set" to give every new part one position, ' +
          'or "rowline state reset" to start again, or name a second job with --job-id',
      );
    }
    if (!saved.position) return;
    const factsOf = ({ identity, target }: Subject, database: string | undefined): Facts => ({
      ...identity,
      target,
      // A checkpoint inside the target goes wherever its rows go.
      'target database': this.#home.checkpointsInTable ? undefined : database,
    });
    const changes = differences(factsOf(saved, saved.database), factsOf(this.#state, table?.database));
    const at = `${job} has a checkpoint at ${quoted(saved.position.label)}`;
    if (changes.length > 0) {
      throw new RowlineError('config', 'JOB_CHANGED', `${at}, but ${changes.join(', and ')}. ${REMEDIES}`);
    }
    const sameTable = saved.generation !== undefined && saved.generation === table?.generation;
    if (saved.hadRows && table?.empty && !sameTable) {
      const message = `${at}, but its target ${quoted(saved.target)} is now empty, as if it was recreated. ${REMEDIES}`;
      throw new RowlineError('config', 'TARGET_EMPTIED', message);
    }
  }
}

function splitOf(part: string): string {
  return part === '' ? 'an unsplit source' : `${partCount(part)} parts (shards × partitions)`;
}

function differences(was: Facts, is: Facts): string[] {
  const shown = (value: string | undefined): string => (value === undefined ? 'none' : quoted(value, 200));
  return Object.keys({ ...was, ...is })
    .filter((name) => was[name] !== is[name])
    .map((name) => `its ${name} has changed from ${shown(was[name])} to ${shown(is[name])}`);
}
