import type { NodeContext } from '@rowline/core';
import type { Database, Pool, Session } from '@rowline/sql';

/** Runs the replicator's own statements, which write no messages, on connections from the pool. */
export class Admin {
  readonly #database: Database;
  readonly #pool: Pool;

  constructor(database: Database, pool: Pool) {
    this.#database = database;
    this.#pool = pool;
  }

  quote(name: string): string {
    return this.#database.dialect.syntax.quote(name);
  }

  run<Result>(context: NodeContext, task: (session: Session) => Promise<Result>): Promise<Result> {
    return this.#pool.use(context, task);
  }

  /** One transaction, in turn with any other for the same table: `IF NOT EXISTS` is no guard against a race. */
  change<Result>(
    context: NodeContext,
    table: string,
    task: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    return this.run(context, async (session) => {
      await session.query('BEGIN ISOLATION LEVEL READ COMMITTED');
      await session.query("SELECT pg_advisory_xact_lock(hashtext('timebase-replicator'), hashtext($1))", [
        table,
      ]);
      const result = await task(session);
      await session.query('COMMIT');
      return result;
    });
  }
}
