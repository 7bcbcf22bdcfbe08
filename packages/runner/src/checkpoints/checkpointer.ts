import {
  type Batch,
  type CheckpointChange,
  type CheckpointKey,
  isRowlineError,
  type Position,
  quoted,
  RowlineError,
  type StoredCheckpoint,
  type TargetFacts,
} from '@rowline/core';
import { type Group, type RetryPolicy, type TransactionSteps, transact } from '@rowline/core/internal';
import {
  type CheckpointState,
  checkpointChange,
  checkpointMoved,
  damaged,
  partCount,
  type Subject,
  stateOf,
} from './format';
import { fingerprintOf, type PageRef, placePages, refsOf, withPages, withPagesInline } from './pages';
import type { StateStorage } from './storage';
import { save } from './store';

const REMEDIES =
  'If this is a second job, name it with --job-id. Otherwise run "rowline state keep" to carry on from the saved position, or "rowline state reset" to start again';

/** Few enough that their text takes little memory. */
const PAGES_AT_A_TIME = 64;

type State = CheckpointState<Position>;

/** What the store holds: a revision, and the pages that are in its slots. */
interface Stored {
  readonly revision: string | undefined;
  readonly refs: readonly PageRef[];
}

interface Draft extends Stored {
  readonly change: CheckpointChange;
}

type Facts = Readonly<Record<string, string | undefined>>;

/** The checkpoint of one part of a route: resumes from it if that is safe, and moves it with each write. */
export class Checkpointer {
  readonly #key: CheckpointKey;
  readonly #storage: StateStorage;
  readonly #retry: RetryPolicy;
  readonly #refillsTarget: boolean;
  #state: State;
  #stored: Stored = { revision: undefined, refs: [] };
  #lookAgain = false;

  constructor(
    key: CheckpointKey,
    subject: Subject,
    storage: StateStorage,
    retry: RetryPolicy,
    refillsTarget = false,
  ) {
    this.#key = key;
    this.#storage = storage;
    this.#retry = retry;
    this.#refillsTarget = refillsTarget;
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
    const { checkpoint, position } = await this.#withPosition(own);
    const saved = checkpoint && stateOf(checkpoint);
    this.#stored = { revision: checkpoint?.revision, refs: refsOf(saved?.position) };
    this.#state = {
      ...this.#state,
      position,
      hadRows: saved?.hadRows ?? false,
      database: table?.database,
      generation: table?.generation,
    };
  }

  /** Saves, then looks: of two shards that start at once with different counts, one must see the other. */
  async claim(): Promise<void> {
    if (this.#stored.revision !== undefined) return;
    await this.#retry
      .run(() => this.#saveAlone(this.#state))
      .catch((error: unknown) => {
        if (!isRowlineError(error, 'conflict')) throw error;
      });
    await this.load();
  }

  /** One try at committing a group with the position after its last batch. */
  async commit(group: Group, afterApply: NonNullable<TransactionSteps['afterApply']>): Promise<void> {
    if (this.#lookAgain) {
      this.#state = { ...this.#state, generation: (await this.#inspectTarget())?.generation };
    }
    const before = this.#state;
    const { transaction, save } = await this.#storage.store.begin();
    // Saved first, so that a second copy of the job stops at once. It is saved again if that proves wrong.
    let saved = group.rest ? before : stateAfter(before, group.units.flat());
    let draft = this.#draft(this.#stored, saved);
    let state = before;
    const steps: TransactionSteps = {
      first: () => save(draft.change),
      afterApply: (batches, applied, writer) => {
        const after = stateAfter(state, batches);
        // Rows that were all rejected leave the target as empty as it was.
        state = { ...after, hadRows: after.hadRows && (state.hadRows || applied.written > 0) };
        return afterApply(batches, applied, writer);
      },
      last: async () => {
        if (state.position === saved.position && state.hadRows === saved.hadRows) return;
        saved = state;
        draft = this.#draft(draft, saved);
        await save(draft.change);
      },
    };
    await transact(transaction, group, steps).catch((error: unknown) =>
      this.#settle(error, draft.change.revision),
    );
    this.#stored = { revision: draft.revision, refs: draft.refs };
    this.#state = saved;
    // The first rows may have created the table.
    this.#lookAgain = saved.hadRows && !before.hadRows && before.generation === undefined;
  }

  async #saveAlone(state: State): Promise<void> {
    const { change, ...stored } = this.#draft(this.#stored, state);
    await save(this.#storage.store, change).catch((error: unknown) => this.#settle(error, change.revision));
    this.#stored = stored;
  }

  #draft(before: Stored, state: State): Draft {
    const { position, writes } =
      state.position && this.#storage.store.pages
        ? placePages(state.position, before.refs)
        : { position: state.position && withPagesInline(state.position), writes: [] };
    const change = { ...checkpointChange(this.#key, before.revision, { ...state, position }), pages: writes };
    return { change, revision: change.revision, refs: refsOf(position) };
  }

  /** Reads a checkpoint's pages. If another copy of the job replaces one meanwhile, it goes on with the newer. */
  async #withPosition(
    listed: StoredCheckpoint | undefined,
  ): Promise<{ checkpoint?: StoredCheckpoint; position?: Position }> {
    const found = new Map<string, Uint8Array>();
    for (let checkpoint = listed; ; ) {
      const stored = checkpoint && stateOf(checkpoint).position;
      if (!stored) return { checkpoint };
      const missing = refsOf(stored).filter(([, name]) => !found.has(name));
      while (missing.length > 0) {
        const refs = missing.splice(-PAGES_AT_A_TIME);
        for (const text of await this.#retry.run(
          async () => (await this.#storage.store.pages?.(this.#key, refs)) ?? [],
        )) {
          const page = Buffer.from(text, 'base64');
          found.set(fingerprintOf(page), page);
        }
      }
      const position = withPages(stored, found);
      if (position) return { checkpoint, position };
      const latest = this.#own(await this.#list());
      if (latest?.revision === checkpoint?.revision) throw damaged(this.#key);
      checkpoint = latest;
    }
  }

  /** Resolves if `error` is the lost reply to a COMMIT that did land, and else throws. */
  async #settle(error: unknown, revision: string): Promise<void> {
    if (!isRowlineError(error, 'unknown-outcome')) throw error;
    // A sink whose checkpoint is outside its target bears repeats.
    if (this.#storage.checkpointsInTable && (await this.#hasLanded(revision))) return;
    throw new RowlineError('transient', error.code, 'the connection was lost during COMMIT', {
      cause: error,
    });
  }

  /**
   * A look at the revision is not enough, as the COMMIT may still be on its way. Saving the old state again waits
   * for that transaction, and then either fails or makes sure that it can never land.
   */
  async #hasLanded(revision: string): Promise<boolean> {
    const again = this.#draft(this.#stored, this.#state).change;
    const stored = await this.#retry.run(async () => {
      try {
        await save(this.#storage.store, again);
        return again.revision;
      } catch (error) {
        if (isRowlineError(error, 'conflict'))
          return this.#own(await this.#storage.store.list(this.#key))?.revision;
        if (!isRowlineError(error, 'unknown-outcome')) throw error;
        throw new RowlineError('transient', error.code, 'the connection was lost during COMMIT');
      }
    });
    if (stored === revision) return true;
    if (stored !== again.revision) throw checkpointMoved();
    this.#stored = { ...this.#stored, revision: stored };
    return false;
  }

  #list(): Promise<StoredCheckpoint[]> {
    return this.#retry.run(() => this.#storage.store.list(this.#key));
  }

  #inspectTarget(): Promise<TargetFacts | undefined> {
    return this.#retry.run(async () => this.#storage.target?.inspectTarget());
  }

  #own(stored: readonly StoredCheckpoint[]): StoredCheckpoint | undefined {
    return stored.find(({ key }) => key.part === this.#key.part);
  }

  #verify(checkpoint: StoredCheckpoint, table?: TargetFacts): void {
    const saved = stateOf(checkpoint);
    const job = `job ${quoted(this.#key.job)}`;
    const was = checkpoint.key.part;
    const is = this.#key.part;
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
      'target database': this.#storage.checkpointsInTable ? undefined : database,
    });
    const changes = differences(factsOf(saved, saved.database), factsOf(this.#state, table?.database));
    const at = `${job} has a checkpoint at ${quoted(saved.position.label)}`;
    if (changes.length > 0) {
      throw new RowlineError('config', 'JOB_CHANGED', `${at}, but ${changes.join(', and ')}. ${REMEDIES}`);
    }
    const sameTable = saved.generation !== undefined && saved.generation === table?.generation;
    if (saved.hadRows && table?.empty && !sameTable && !this.#refillsTarget) {
      const message = `${at}, but its target ${quoted(saved.target)} is now empty, as if it was recreated. ${REMEDIES}`;
      throw new RowlineError('config', 'TARGET_EMPTIED', message);
    }
  }
}

/** The state after these batches, if their rows are written. */
function stateAfter(state: State, batches: readonly Batch[]): State {
  let { position, hadRows } = state;
  for (const batch of batches) {
    position = batch.position ?? position;
    for (const change of batch.changes) {
      // A delete may have taken the last row.
      if (change.op === 'delete' || change.op === 'deleteWhere') hadRows = false;
      else if (change.op !== 'define') hadRows ||= change.rows.length > 0;
    }
  }
  return { ...state, position, hadRows };
}

function splitOf(part: string): string {
  return part === '' ? 'an unsplit source' : `${partCount(part)} parts (shards × partitions)`;
}

function differences(was: Facts, is: Facts): string[] {
  const shown = (value: string | undefined): string => (value === undefined ? 'none' : quoted(value, 200));
  return Object.keys({ ...was, ...is })
    .filter((name) => was[name] !== is[name])
    .map((name) => {
      // A query is known only by its digest.
      const values = name === 'query' ? '' : ` from ${shown(was[name])} to ${shown(is[name])}`;
      return `its ${name} has changed${values}`;
    });
}
