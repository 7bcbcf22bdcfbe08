import type { NodeContext } from '@rowline/core';
import { type RetryOptions, RetryPolicy } from '@rowline/core/internal';
import { type Database, type DatabaseOptions, openDatabase, type Pool, type Session } from '@rowline/sql';

/** A server that stays away for longer fails the run, which the next one finishes. */
export const RETRY_LIMITS: RetryOptions = { maxRetries: 8 };

/** The source or the target, with the connections that read its catalogue and run its DDL. */
export class Side {
  readonly database: Database;
  readonly #pool: Pool;
  #hasAnswered = false;
  context: NodeContext;

  private constructor(database: Database, context: NodeContext, connections: number) {
    this.database = database;
    this.context = context;
    this.#pool = database.pool({ pool: { maxSize: connections, minIdle: 1 } }, 'read');
  }

  static async open(options: DatabaseOptions, context: NodeContext, connections: number): Promise<Side> {
    return new Side(await openDatabase(options), context, connections);
  }

  /** Runs a task that leaves no transaction open, and tries it again after a transient error. */
  use<Result>(task: (session: Session) => Promise<Result>): Promise<Result> {
    const retries = new RetryPolicy(this.context, { ...RETRY_LIMITS, connected: this.#hasAnswered });
    return retries.run(async () => {
      const { session, release } = await this.#pool.acquire(this.context);
      this.#hasAnswered = true;
      return task(session).finally(release);
    });
  }

  close(): Promise<void> {
    return this.#pool.leave();
  }
}
