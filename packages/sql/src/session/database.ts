import type { NodeContext } from '@rowline/core';
import { raceAbort } from '@rowline/core/internal';
import type { Credentials, Dialect, Endpoint } from '../dialect';
import { type DialectChoice, loadDialect } from '../registry';
import { DatabaseInfo } from './database-info';
import { Pool } from './pool';
import { Session } from './session';

export interface DatabaseOptions extends DialectChoice {
  readonly credentials?: Credentials;
  /** How long a call may hear nothing before the server is asked, on another connection, if it is alive. */
  readonly silenceMs?: number;
}

/**
 * Loads the dialect and reads the URL. It connects to nothing.
 *
 * @example
 * ```ts
 * import { warningsOnly } from '@rowline/core';
 * import { openDatabase } from '@rowline/sql';
 *
 * const database = await openDatabase({ jdbcUrl: 'postgres://localhost/shop' });
 * const session = await database.connect({ log: warningsOnly, signal: AbortSignal.timeout(30_000) });
 * const { rows } = await session.query('SELECT count(*) FROM orders').finally(() => session.close());
 * ```
 */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const dialect = await loadDialect(options);
  const { jdbcUrl, credentials, driverClassName, silenceMs } = options;
  const login = JSON.stringify([jdbcUrl, credentials?.username, credentials?.password, driverClassName]);
  return new Database(dialect, dialect.endpoint(jdbcUrl, credentials), silenceMs, login);
}

export class Database extends DatabaseInfo {
  readonly #login: string;

  /** Databases with the same `login` may share connections. */
  constructor(dialect: Dialect, endpoint: Endpoint, silenceMs?: number, login = '') {
    super(dialect, endpoint, silenceMs);
    this.#login = login;
  }

  /**
   * Joins the job's pool for this database; call its `leave` when done. Reads and writes have a pool each,
   * because a read that waits for a slow sink holds its connection meanwhile.
   */
  pool(context: Pick<NodeContext, 'pool'>, purpose: 'read' | 'write'): Pool {
    return Pool.join(context.pool, `${purpose} ${this.#login}`, (caller) => this.connect(caller));
  }

  /** A connection outside any pool. */
  async connect(context: NodeContext): Promise<Session> {
    const { signal } = context;
    signal.throwIfAborted();
    const connecting = this.endpoint.connect(context.log);
    try {
      return new Session(this, await raceAbort(connecting, signal), context);
    } catch (error) {
      connecting.then((late) => late.destroy()).catch(() => {});
      signal.throwIfAborted();
      throw this.explain(error, `cannot connect to ${this.dialect.name} at ${this.endpoint.address}`);
    }
  }
}
