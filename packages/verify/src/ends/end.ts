import type { NodeContext, RowSet } from '@rowline/core';
import { DEFAULT_BATCH_ROWS, RetryPolicy } from '@rowline/core/internal';
import {
  type Comparison,
  type Database,
  type DatabaseOptions,
  openDatabase,
  type Pool,
  type Session,
} from '@rowline/sql';

/** How many tables are compared side by side. */
export const PARALLEL_TABLES = 4;
const OUTAGE_MS = 60_000;
/** A table is read again from its start, so one that never gets through must not be tried for ever. */
const MOST_RETRIES = 8;

/** Runs a task again after a lost connection. */
export function retrying<Result>(context: NodeContext, task: () => Promise<Result>): Promise<Result> {
  const limits = { connected: true, outageMs: OUTAGE_MS, maxRetries: MOST_RETRIES };
  return new RetryPolicy(context, limits).run(task);
}

/** One of the two databases, with its connections. */
export class End {
  readonly login: DatabaseOptions;
  readonly database: Database;
  comparison: Comparison | undefined;
  readonly #pool: Pool;

  private constructor(login: DatabaseOptions, database: Database) {
    this.login = login;
    this.database = database;
    // A pool of its own, since a comparison holds a connection to each end, and both may have one login.
    this.#pool = database.pool({ pool: { maxSize: PARALLEL_TABLES, minIdle: 1 } }, 'read');
  }

  static async open(login: DatabaseOptions, context: NodeContext): Promise<End> {
    const end = new End(login, await openDatabase(login));
    const { dialect } = end.database;
    end.comparison = await new RetryPolicy(context).run(() =>
      end.use(context, (session) =>
        session.run(async (connection) => dialect.catalogue.comparison?.(connection)),
      ),
    );
    return end;
  }

  use<Result>(context: NodeContext, task: (session: Session) => Promise<Result>): Promise<Result> {
    return this.#pool.use(context, task);
  }

  async *read(context: NodeContext, sql: string): AsyncGenerator<RowSet, void> {
    const { session, release } = await this.#pool.acquire(context);
    try {
      yield* session.read(sql, { batchRows: DEFAULT_BATCH_ROWS, fetchSize: DEFAULT_BATCH_ROWS });
    } finally {
      release();
    }
  }

  close(): Promise<void> {
    return this.#pool.leave();
  }
}

/** Opens both ends for a task, and closes them after it. */
export async function withEnds<Result>(
  { from, to }: { readonly from: DatabaseOptions; readonly to: DatabaseOptions },
  context: NodeContext,
  task: (source: End, target: End) => Promise<Result>,
): Promise<Result> {
  const opening = [End.open(from, context), End.open(to, context)] as const;
  try {
    return await task(...(await Promise.all(opening)));
  } finally {
    await Promise.allSettled(opening.map(async (end) => (await end).close()));
  }
}
