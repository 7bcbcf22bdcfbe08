import { isRowlineError, type RowlineError } from '@rowline/core';
import type { Connection, OpenTransaction, Session, Table, Transactions } from '@rowline/sql';

/** A step resolves to the number of rows that it skipped, if it writes rows. */
type Step = () => Promise<number | undefined>;

/** One transaction on a table, with tries that can fail without ending it. */
export class Transaction {
  skipped = 0;
  id: string | undefined;
  readonly #session: Session;
  readonly #table: Table;
  readonly #done: Step[] = [];
  #hasSavepoint = false;
  #savepointIsCurrent = false;

  constructor(session: Session, table: Table) {
    this.#session = session;
    this.#table = table;
  }

  async begin(): Promise<OpenTransaction> {
    const opened = await this.#call((transactions, connection) =>
      transactions.begin(connection, this.#table),
    );
    this.id = opened.id;
    this.#hasSavepoint = false;
    this.#savepointIsCurrent = false;
    return opened;
  }

  async run(step: Step): Promise<void> {
    this.skipped += (await step()) ?? 0;
    this.#done.push(step);
    this.#savepointIsCurrent = false;
  }

  /** Gives the error, with the step undone, if a row is at fault. */
  async attempt(step: Step): Promise<RowlineError | undefined> {
    if (!this.#savepointIsCurrent) {
      await this.#call((transactions, connection) => transactions.savepoint(connection, !this.#hasSavepoint));
      this.#hasSavepoint = true;
      this.#savepointIsCurrent = true;
    }
    try {
      await this.run(step);
      return undefined;
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      const survived = await this.#call((transactions, connection) =>
        transactions.rollbackToSavepoint(connection),
      );
      if (!survived) await this.#startOver();
      return error;
    }
  }

  commit(): Promise<void> {
    return this.#session.run((connection) => this.#session.dialect.transactions.commit(connection), true);
  }

  /** Never throws: a connection that cannot roll back is dropped, which does the same. */
  async rollback(): Promise<void> {
    await this.#call((transactions, connection) => transactions.rollback(connection)).catch(
      this.#session.destroy,
    );
  }

  async #startOver(): Promise<void> {
    await this.rollback();
    await this.begin();
    this.skipped = 0;
    for (const step of this.#done.splice(0)) await this.run(step);
  }

  #call<Result>(
    call: (transactions: Transactions, connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    return this.#session.run((connection) => call(this.#session.dialect.transactions, connection));
  }
}
