import type { NodeContext } from '@rowline/core';
import type { Database, Pool, Session } from '@rowline/sql';

/** A role's limits on time would stop a scan or a rewrite of a large table at every start. */
const LIFT_TIME_LIMITS = `SELECT set_config(name, '0', true) FROM pg_settings
  WHERE name IN ('statement_timeout', 'transaction_timeout')`;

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

  /** One transaction. */
  run<Result>(context: NodeContext, task: (session: Session) => Promise<Result>): Promise<Result> {
    return this.#pool.use(context, async (session) => {
      await session.query(`BEGIN ISOLATION LEVEL READ COMMITTED; ${LIFT_TIME_LIMITS}`);
      const result = await task(session);
      await session.query('COMMIT');
      return result;
    });
  }

  /** One transaction, in turn with any other for the same table: `IF NOT EXISTS` is no guard against a race. */
  change<Result>(
    context: NodeContext,
    table: string,
    task: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    return this.run(context, async (session) => {
      await session.query("SELECT pg_advisory_xact_lock(hashtext('timebase-replicator'), hashtext($1))", [
        table,
      ]);
      return task(session);
    });
  }
}
