import { isRowlineError, RowlineError } from '@rowline/core';
import { type Connection, displayName, type Session, type Table, type Transactions } from '@rowline/sql';

/** A step resolves to the number of rows that it skipped, if it writes rows. */
type Step = () => Promise<unknown>;

/** One transaction of the database, with tries that can fail without ending it. */
export class Transaction {
  readonly session: Session;
  /** Since the last `settle`. */
  skipped = 0;
  /** The dialect's name for it, to ask what became of it. */
  id: string | undefined;
  readonly #tables = new Set<Table>();
  /** All its steps, to run again if an error takes the whole transaction. `undefined` once some are forgotten. */
  #steps: Step[] | undefined = [];
  #savepoint: 'none' | 'behind' | 'current' = 'none';

  constructor(session: Session) {
    this.session = session;
  }

  get isOpen(): boolean {
    return this.#tables.size > 0;
  }

  /** Takes in a table that it will write, and begins with the first. Throws if the table's columns have changed. */
  async enlist(table: Table): Promise<void> {
    if (this.#tables.has(table)) return;
    const layout = await (this.isOpen ? this.#layoutOf(table) : this.#begin(table));
    if (layout !== table.layout) {
      throw new RowlineError(
        'fatal',
        'TABLE_CHANGING',
        `the columns of ${displayName(table)} are being changed`,
      );
    }
    this.#tables.add(table);
  }

  /** Begins for the sake of one of Rowline's own tables, whose columns never change. */
  async beginOn(table: Table): Promise<void> {
    await this.#begin(table);
  }

  async run(step: Step): Promise<void> {
    const skipped = await step();
    if (typeof skipped === 'number') this.skipped += skipped;
    this.#steps?.push(step);
    if (this.#savepoint === 'current') this.#savepoint = 'behind';
  }

  /** Gives the error, with the step undone, if a row is at fault. */
  async attempt(step: Step): Promise<RowlineError | undefined> {
    if (this.#savepoint !== 'current') {
      const isFirst = this.#savepoint === 'none';
      await this.#call((transactions, connection) => transactions.savepoint(connection, isFirst));
      this.#savepoint = 'current';
    }
    try {
      await this.run(step);
      return undefined;
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      const survived = await this.#call((transactions, connection) =>
        transactions.rollbackToSavepoint(connection),
      );
      if (!survived) await this.#startOver(error);
      return error;
    }
  }

  /** Lets go of the steps so far, and of the rows that they hold. */
  settle(): void {
    this.#steps = undefined;
    this.skipped = 0;
  }

  async commit(): Promise<void> {
    if (!this.isOpen) return;
    await this.session.run((connection) => this.session.dialect.transactions.commit(connection), true);
  }

  /** Never throws: a connection that cannot roll back is dropped, which does the same. */
  async rollback(): Promise<void> {
    if (!this.isOpen) return;
    this.#tables.clear();
    await this.#call((transactions, connection) => transactions.rollback(connection)).catch(
      this.session.destroy,
    );
  }

  async #begin(table: Table): Promise<string | undefined> {
    // Counted as open first, since a BEGIN can fail halfway.
    this.#tables.add(table);
    this.#savepoint = 'none';
    const { id, layout } = await this.#call((transactions, connection) =>
      transactions.begin(connection, table),
    );
    this.id = id;
    return layout;
  }

  async #layoutOf(table: Table): Promise<string | undefined> {
    if (table.layout === undefined) return undefined;
    const layout = await this.#call(async (transactions, connection) =>
      transactions.enlist?.(connection, table),
    );
    return layout ?? (await this.session.table(table))?.layout;
  }

  async #startOver(cause: RowlineError): Promise<void> {
    if (!this.#steps) {
      const message = `a bad row made the database roll back a transaction that is too large to write again: ${cause.message}`;
      throw new RowlineError('fatal', 'ROLLED_BACK', message, { cause });
    }
    const tables = [...this.#tables];
    await this.rollback();
    for (const table of tables) await this.enlist(table);
    this.skipped = 0;
    for (const step of this.#steps.splice(0)) await this.run(step);
  }

  #call<Result>(
    call: (transactions: Transactions, connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    return this.session.run((connection) => call(this.session.dialect.transactions, connection));
  }
}
