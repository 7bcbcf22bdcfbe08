import {
  type Applied,
  type ApplyOptions,
  type Batch,
  isRowlineError,
  RowlineError,
  type SinkTransaction,
  type StateWriter,
} from '@rowline/core';
import { rowCount, wantsMore } from '@rowline/core/internal';
import type { Lease } from '@rowline/sql';
import { applyReplicated } from '../replica/apply-replicated';
import type { ChangeOrder } from '../replica/change-order';
import type { SinkSettings } from '../settings';
import type { StateTables } from '../state/state-tables';
import type { Notices } from '../table/notices';
import { changesByTable, hasRows, type PlacedChange } from '../table/placed-change';
import { RejectList } from '../table/reject-list';
import type { TargetTable } from '../table/target-table';
import { applyChanges, asWholeWrite, placeChanges } from './apply-changes';
import { outcomeUnknown } from './lost-commit';
import { meetRepeatedKeys, refuseManyRepeats } from './repeated-keys';
import { SelfReferences } from './self-references';
import type { TargetConnection } from './target-connection';
import { Transaction } from './transaction';

type StateStep = (state: StateTables) => Promise<void>;

/** What a transaction needs of its session, and tells it. */
export interface TransactionHost {
  readonly settings: SinkSettings;
  readonly notices: Notices;
  /** The rows of the transactions before, for numbering rows in messages. */
  readonly rowsBefore: number;
  /** The last try met rows that only the database would refuse, so the next looks for them from the start. */
  expectsBadRows: boolean;
  readonly order: ChangeOrder;
  /** Resolves if a COMMIT whose reply was lost has landed. Otherwise it throws. */
  settleLostCommit(cause: unknown, transactionId: string | undefined, rows: number): Promise<void>;
  committed(rows: number, changes: Iterable<TargetTable>): Promise<void>;
}

/**
 * A transaction of the sink. The database's own begins at the first `apply`, which may have to create tables
 * first, and which may roll back and try again in a more careful way without the caller knowing.
 */
export class SqlSinkTransaction implements SinkTransaction {
  readonly #host: TransactionHost;
  readonly #lease: Lease;
  readonly #connection: TargetConnection;
  readonly #stopsAtBadRow: boolean;
  /** Changes to Rowline's own tables that wait for the database's transaction. */
  readonly #firstSteps: StateStep[] = [];
  readonly #tables = new Set<TargetTable>();
  #transaction: Transaction;
  #isolates: boolean;
  #hasApplied = false;
  /** The caller has the changes in another form, and tries that before any row is blamed. */
  #isTrial = false;
  #hasCheckpoint = false;
  #metBadRows = false;
  #rows = 0;

  constructor(host: TransactionHost, lease: Lease, connection: TargetConnection, isolateRows: boolean) {
    this.#host = host;
    this.#lease = lease;
    this.#connection = connection;
    this.#stopsAtBadRow = host.settings.onRowError === 'STOP' && !isolateRows;
    this.#transaction = new Transaction(lease.session);
    this.#isolates = host.expectsBadRows;
  }

  readonly state: StateWriter = {
    saveCheckpoint: (checkpoint) => {
      this.#hasCheckpoint = true;
      return this.#changeState((state) => state.saveCheckpoint(checkpoint));
    },
    addDeadLetters: (letters) => this.#changeState((state) => state.addDeadLetters(letters)),
    deleteDeadLetters: (ids) => this.#changeState((state) => state.deleteDeadLetters(ids)),
    markDeadLetters: (ids, suffix) => this.#changeState((state) => state.markDeadLetters(ids, suffix)),
  };

  async apply(batches: readonly Batch[], options: ApplyOptions = {}): Promise<Applied> {
    const changes = await placeChanges(this.#connection, batches);
    for (const { table } of changes) this.#tables.add(table);
    const isLarge = this.#hasApplied || (batches.at(-1)?.continues ?? false);
    if (isLarge) {
      this.#lease.leavePool();
      // Its source may be one that cannot be read again, so bad rows are looked for at the first try.
      this.#isolates ||= !this.#stopsAtBadRow;
    }
    this.#isTrial = batches.some(({ merged }) => merged);
    const own = new SelfReferences(changes, options.hasMore ?? false);
    const applied = await (this.#hasApplied
      ? this.#applyMore(changes, own)
      : this.#applyFirst(changes, own, isLarge, options));
    this.#hasApplied = true;
    this.#transaction.settle();
    const rows = batches.reduce((total, batch) => total + rowCount(batch), 0);
    this.#rows += rows;
    return { ...applied, written: rows - applied.skipped - applied.rejects.length };
  }

  async commit(): Promise<void> {
    if (!this.#transaction.isOpen) await this.#runFirstSteps();
    try {
      await this.#transaction.commit();
    } catch (error) {
      if (this.#lease.session.isOpen) throw this.#afterRefusal(error);
      this.#lease.release();
      // The caller learns the outcome from the checkpoint, which every database can tell.
      if (this.#hasCheckpoint) throw outcomeUnknown(this.#rows, 'the checkpoint tells');
      await this.#host.settleLostCommit(error, this.#transaction.id, this.#rows);
    }
    this.#lease.release();
    if (this.#rows > 0) this.#host.expectsBadRows = this.#metBadRows;
    await this.#host.committed(this.#rows, this.#tables);
  }

  async rollback(): Promise<void> {
    await this.#transaction.rollback();
    this.#lease.release();
  }

  /** Tries the fast way first. Before it blames a row, it makes sure that it knows the tables as they now are. */
  async #applyFirst(
    changes: readonly PlacedChange[],
    own: SelfReferences,
    isLarge: boolean,
    { canSplit, commitsNext }: ApplyOptions,
  ): Promise<Omit<Applied, 'written'>> {
    const tablesHaveChanged = once(() => this.#reloadTables());
    const write = async (): Promise<Omit<Applied, 'written'>> => {
      for (const [table, theirs] of changesByTable(changes)) await table.fit(theirs);
      if (this.#isolates) await own.load();
      await this.#openEncoders(changes, isLarge);
      if (canSplit) refuseManyRepeats(changes);
      try {
        this.#transaction = new Transaction(this.#lease.session);
        if (commitsNext && (await this.#writeWhole(changes))) return { skipped: 0, rejects: [] };
        await this.#enlistTables(changes);
        await this.#runFirstSteps();
        const applied = await this.#write(changes, own, this.#isolates);
        if (applied.rejects.length === 0 || !(await tablesHaveChanged())) return applied;
        await this.#transaction.rollback();
        return await write();
      } catch (error) {
        await this.#transaction.rollback();
        if (!isRowlineError(error, 'row') && !isRowlineError(error, 'fatal')) throw error;
        if (this.#isTrial && error.kind === 'row') throw error;
        if (this.#lease.session.isOpen && (await tablesHaveChanged())) return write();
        if (error.code === 'REPEATED_KEY' && (await meetRepeatedKeys(changes))) return write();
        if (error.kind === 'row' && (await own.load()) && own.mightMend(error.message)) {
          await own.mend(error);
          return write();
        }
        if (!this.#mightFindCulprit(error)) throw retryable(error);
        this.#isolates = true;
        const applied = await write();
        // A failure that no single row causes is a key that came twice.
        if (!this.#metBadRows) await this.#openEncoders(changes, true);
        return applied;
      }
    };
    return write();
  }

  /** Says whether the dialect has written and committed the changes in one go. `commit` then has nothing to do. */
  async #writeWhole(changes: readonly PlacedChange[]): Promise<boolean> {
    const { session } = this.#lease;
    const { transactions } = session.dialect;
    const isPlain = transactions.writeWhole && !this.#isolates && this.#firstSteps.length === 0;
    const write = isPlain && asWholeWrite(changes);
    if (!write) return false;
    this.#host.notices.aboutToWrite(changes, session.dialect);
    let id: string | undefined;
    const onCommitting = (given: string): void => {
      id = given;
    };
    try {
      return await session.run(
        async (own) => (await transactions.writeWhole?.(own, { ...write, onCommitting })) ?? false,
        true,
      );
    } catch (error) {
      if (session.isOpen || id === undefined) throw error;
      this.#lease.release();
      const rows = changes.filter(hasRows).reduce((total, { change }) => total + change.rows.length, 0);
      await this.#host.settleLostCommit(error, id, rows);
      return true;
    }
  }

  /** The earlier batches are gone from memory, so whatever needs a second try needs the source read again. */
  async #applyMore(changes: readonly PlacedChange[], own: SelfReferences): Promise<Omit<Applied, 'written'>> {
    const byTable = [...changesByTable(changes)];
    for (const [table] of byTable) if (!table.definition) await table.reload();
    if (byTable.some(([table, theirs]) => table.needsFitting(theirs))) {
      // Some databases would commit at DDL.
      await this.#transaction.rollback();
      for (const [table, theirs] of byTable) await table.fit(theirs);
      throw beginAgain('a table or a column had to be made or widened in the middle of a transaction');
    }
    try {
      await this.#openEncoders(changes, true);
      const wasOpen = this.#transaction.isOpen;
      await this.#enlistTables(changes);
      if (!wasOpen) await this.#runFirstSteps();
      // The source of a replacement may be one that cannot be read again to find a bad row.
      const isGuarded =
        (await own.load()) || (this.#host.settings.writeMode === 'OVERWRITE' && !this.#isolates);
      const applied = isGuarded ? await this.#tryParentsFirst(changes, own) : undefined;
      return applied ?? (await this.#write(changes, own, isGuarded || this.#isolates));
    } catch (error) {
      if (wantsMore(error)) throw error;
      await this.#transaction.rollback();
      if (!isRowlineError(error, 'row') && !isRowlineError(error, 'fatal')) throw error;
      if (this.#isTrial && error.kind === 'row') throw error;
      if (this.#lease.session.isOpen && (await this.#reloadTables())) throw beginAgain('a table has changed');
      throw this.#afterRefusal(retryable(error));
    }
  }

  /** Goes behind a savepoint, so that the transaction can go on with more rows. Gives nothing for a bad row. */
  async #tryParentsFirst(
    changes: readonly PlacedChange[],
    own: SelfReferences,
  ): Promise<Omit<Applied, 'written'> | undefined> {
    let applied: Omit<Applied, 'written'> | undefined;
    await own.order();
    const error = await this.#transaction.attempt(async () => {
      applied = await this.#write(changes, own, false);
    });
    this.#transaction.settle();
    if (error && own.mightMend(error.message)) await own.mend(error);
    own.giveUp();
    return applied;
  }

  async #write(
    changes: readonly PlacedChange[],
    own: SelfReferences,
    isolates: boolean,
  ): Promise<Omit<Applied, 'written'>> {
    this.#host.notices.aboutToWrite(changes, this.#lease.session.dialect);
    const stops = (error: string): boolean => this.#stopsAtBadRow || own.mightMend(error);
    const rejects = new RejectList(changes, stops, this.#host.rowsBefore + this.#rows);
    const transaction = this.#transaction;
    await (changes.some(({ table }) => table.settings.replica)
      ? applyReplicated(
          { connection: this.#connection, transaction, rejects, isolates, order: this.#host.order },
          own.changes,
        )
      : applyChanges(transaction, own.changes, rejects, isolates));
    const refused = rejects.inOrder();
    this.#metBadRows ||= refused.length > refusedEarly(changes);
    return { skipped: this.#transaction.skipped, rejects: refused };
  }

  /** Whether the database refused a row without saying which, and going behind savepoints would tell. */
  #mightFindCulprit(error: unknown): error is RowlineError {
    return isRowlineError(error, 'row') && error.code !== 'BAD_ROW' && !this.#isolates;
  }

  /** What to throw for a refusal that comes too late to try again here, such as a deferred constraint's. */
  #afterRefusal(error: unknown): unknown {
    if (!this.#mightFindCulprit(error)) return error;
    this.#host.expectsBadRows = true;
    return beginAgain(`the database refused a row, which is yet to be found: ${error.message}`);
  }

  async #openEncoders(changes: readonly PlacedChange[], expectsRepeatedKeys: boolean): Promise<void> {
    for (const { table, change } of changes.filter(hasRows)) {
      if (!table.encoder(change.op)) await table.openEncoder(change.op);
      if (expectsRepeatedKeys) table.encoder(change.op)?.expectRepeatedKeys();
    }
  }

  async #enlistTables(changes: readonly PlacedChange[]): Promise<void> {
    for (const { definition } of new Set(changes.map(({ table }) => table))) {
      if (definition) await this.#transaction.enlist(definition);
    }
  }

  async #reloadTables(): Promise<boolean> {
    let hasChanged = false;
    for (const table of this.#tables) hasChanged = (await table.reload()) || hasChanged;
    return hasChanged;
  }

  async #changeState(step: StateStep): Promise<void> {
    if (this.#transaction.isOpen) await this.#runOnState(step);
    else this.#firstSteps.push(step);
  }

  /** They come before any row, so that a second copy of the job stops at the checkpoint, not at a duplicate key. */
  async #runFirstSteps(): Promise<void> {
    for (const step of this.#firstSteps) await this.#runOnState(step);
  }

  async #runOnState(step: StateStep): Promise<void> {
    const state = await this.#connection.state();
    if (!this.#transaction.isOpen) await this.#transaction.beginOn(await state.anyTable());
    await this.#transaction.run(() => step(state));
  }
}

/** The rows that never reach the database, because their values do not convert. */
function refusedEarly(changes: readonly PlacedChange[]): number {
  let refused = 0;
  for (const { table, change } of changes.filter(hasRows)) {
    refused += table.encoder(change.op)?.encode(change.rows).refusals.length ?? 0;
  }
  return refused;
}

/** Runs the check the first time, and is false after that. */
function once(check: () => Promise<boolean>): () => Promise<boolean> {
  let hasRun = false;
  return async () => {
    if (hasRun) return false;
    hasRun = true;
    return check();
  };
}

/** A table whose columns differ at every look is in the middle of a migration, which will end. */
function retryable(error: RowlineError): RowlineError {
  return error.code === 'TABLE_CHANGING' ? new RowlineError('transient', error.code, error.message) : error;
}

function beginAgain(reason: string): RowlineError {
  return new RowlineError('transient', 'BEGIN_AGAIN', reason);
}
