import { isRowlineError, messageOf, type NodeContext, RowlineError } from '@rowline/core';
import { raceAbort, redact } from '@rowline/core/internal';
import type { Credentials, Dialect, Endpoint } from '../dialect';
import { type DialectChoice, loadDialect } from '../registry';
import type { Statements } from '../statements/statements';
import { Pool } from './pool';
import { Session } from './session';

export interface DatabaseOptions extends DialectChoice {
  readonly credentials?: Credentials;
  /** How long a call may hear nothing before the server is asked, on another connection, if it is alive. */
  readonly silenceMs?: number;
}

const SILENCE_MS = 10_000;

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

export class Database {
  readonly dialect: Dialect;
  readonly endpoint: Endpoint;
  readonly silenceMs: number;
  readonly #login: string;
  #statements: Promise<Statements> | undefined;

  /** Databases with the same `login` may share connections. */
  constructor(dialect: Dialect, endpoint: Endpoint, silenceMs: number = SILENCE_MS, login = '') {
    this.#login = login;
    this.dialect = dialect;
    this.endpoint = endpoint;
    this.silenceMs = silenceMs;
  }

  /** Kysely takes longer to load than a small job takes to run, so it is loaded at the first need. */
  statements(): Promise<Statements> {
    this.#statements ??= import('../statements/statements').then(
      ({ Statements }) => new Statements(this.dialect.syntax),
    );
    return this.#statements;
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

  /** Whatever a dialect threw, as an error that is sorted by kind and holds no password. */
  explain(error: unknown, prefix: string, blameRows = false): RowlineError {
    if (isRowlineError(error)) {
      const kind = error.kind === 'row' && !blameRows ? 'fatal' : error.kind;
      return new RowlineError(kind, error.code, this.#blank(error.message), error.details);
    }
    const { kind, message, code, column, row } = this.dialect.classify(error);
    const text = (message || messageOf(error)).replace(/\s*[\n\r]+\s*/g, ' ');
    if (kind === 'row' && blameRows) {
      return new RowlineError('row', 'ROW_REFUSED', this.#blank(text), { databaseCode: code, column, row });
    }
    const details = { databaseCode: code };
    return kind === 'transient'
      ? new RowlineError('transient', 'DATABASE_UNAVAILABLE', this.#blank(`${prefix}: ${text}`), details)
      : new RowlineError('fatal', 'DATABASE_ERROR', this.#blank(`${prefix}: ${text}`), details);
  }

  #blank(text: string): string {
    return redact(text, this.endpoint.secrets);
  }
}
