import { formatTime } from '@rowline/core/internal';
import type { Connection } from '../../../dialect';

const RECHECK_MS = 1000;
/** MariaDB accepts no larger offset for a session. */
const LARGEST_OFFSET = 13 * 3600;

/**
 * The server sends and takes a TIMESTAMP as a reading of the session's clocks, which is ambiguous in the hour
 * that repeats each autumn. A session that handles one is pinned to the offset that its zone has now: every
 * instant is then exact, and NOW() still shows the server's time.
 */
export class SessionZone {
  /** Seconds ahead of UTC, once pinned. */
  offset: number | undefined;
  readonly isUtc: boolean;
  /** The zone's offset may differ between seasons. */
  readonly mayShift: boolean;
  readonly #connection: Connection;
  readonly #name: string;
  #checkedAt = Number.NEGATIVE_INFINITY;

  constructor(connection: Connection, name: string, systemName: string) {
    this.#connection = connection;
    this.#name = name;
    const actual = name === 'SYSTEM' ? systemName : name;
    this.isUtc = actual === 'UTC' || actual === '+00:00';
    this.mayShift = !this.isUtc && !/^[+-]\d\d:/.test(actual);
  }

  /** Call before each statement that depends on it, so that the offset follows the zone's changes. */
  async pin(): Promise<number> {
    if (this.offset !== undefined) {
      if (!this.mayShift || performance.now() - this.#checkedAt < RECHECK_MS) return this.offset;
      await this.#connection.query('SET time_zone = ?', [this.#name]);
    }
    const { rows } = await this.#connection.query('SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())');
    const actual = Number(rows[0]?.[0]);
    const offset = Math.abs(actual) > LARGEST_OFFSET ? 0 : actual;
    const name = `${offset < 0 ? '-' : '+'}${formatTime(Math.abs(offset), 0).slice(0, 5)}`;
    await this.#connection.query('SET time_zone = ?', [name]);
    this.offset = offset;
    this.#checkedAt = performance.now();
    return offset;
  }

  /** Goes back to the zone itself, in which an instant of any season has its own offset. */
  async unpin(): Promise<void> {
    if (this.offset === undefined || !this.mayShift) return;
    await this.#connection.query('SET time_zone = ?', [this.#name]);
    this.offset = undefined;
  }
}
