import { SECONDS_PER_DAY } from './calendar';

const OFFSET = /GMT(?:([+-])(\d\d):(\d\d)(?::(\d\d))?)?$/;
const MOST_CACHED_DAYS = 50_000;
// Intl stops at the limits of Date. No zone's rules differ beyond them.
const FURTHEST_SECONDS = 8e12;

export function isTimeZone(name: string): boolean {
  try {
    new TimeZone(name).offsetAt(0);
    return true;
  } catch {
    return false;
  }
}

/** The offsets of an IANA zone, in seconds ahead of UTC. */
export class TimeZone {
  readonly name: string;
  readonly #format: Intl.DateTimeFormat;
  readonly #offsetAtMidnight = new Map<number, number>();

  constructor(name: string) {
    this.name = name;
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  }

  offsetAt(epochSeconds: number): number {
    // Asking Intl takes microseconds, so it is asked per value only on a day when the clocks change.
    const day = Math.floor(epochSeconds / SECONDS_PER_DAY);
    const offset = this.#offsetOnDay(day);
    return offset === this.#offsetOnDay(day + 1) ? offset : this.#lookUp(epochSeconds);
  }

  /** `undefined` for a reading that the clocks skipped. For one shown twice, the later, as in PostgreSQL. */
  offsetOfReading(clockSeconds: number): number | undefined {
    return [SECONDS_PER_DAY, -SECONDS_PER_DAY]
      .map((step) => this.offsetAt(clockSeconds + step))
      .find((offset) => this.offsetAt(clockSeconds - offset) === offset);
  }

  #offsetOnDay(day: number): number {
    let offset = this.#offsetAtMidnight.get(day);
    if (offset === undefined) {
      if (this.#offsetAtMidnight.size >= MOST_CACHED_DAYS) this.#offsetAtMidnight.clear();
      offset = this.#lookUp(day * SECONDS_PER_DAY);
      this.#offsetAtMidnight.set(day, offset);
    }
    return offset;
  }

  #lookUp(epochSeconds: number): number {
    const millis = Math.max(-FURTHEST_SECONDS, Math.min(FURTHEST_SECONDS, epochSeconds)) * 1000;
    const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(this.#format.format(millis)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }
}
