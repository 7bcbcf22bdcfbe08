import { isRowlineError, messageOf, RowlineError } from '@rowline/core';
import { redact } from '@rowline/core/internal';
import type { Dialect, Endpoint } from '../dialect';
import type { Statements } from '../statements/statements';

const SILENCE_MS = 10_000;

/** All that a session needs of its database. A `Database` adds the ways to open sessions. */
export class DatabaseInfo {
  readonly dialect: Dialect;
  readonly endpoint: Endpoint;
  readonly silenceMs: number;
  #statements: Promise<Statements> | undefined;

  constructor(dialect: Dialect, endpoint: Endpoint, silenceMs: number = SILENCE_MS) {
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
