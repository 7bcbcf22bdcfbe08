import { badValue } from '../../errors';
import { SECONDS_PER_DAY } from '../time/calendar';

/** The three parts are kept apart, each with its own sign, since a month and a day have no fixed length. */
export interface Interval {
  readonly months: number;
  readonly days: number;
  readonly nanos: bigint;
}

export const NANOS_PER_SECOND = 1_000_000_000n;
const NANOS_PER_DAY = BigInt(SECONDS_PER_DAY) * NANOS_PER_SECOND;

const CLOCK = String.raw`(\d{1,12}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?`;
const COUNT = String.raw`([+-]?\d{1,10})`;
const POSTGRES = new RegExp(
  `^(?:${COUNT} years? ?)?(?:${COUNT} mons? ?)?(?:${COUNT} days? ?)?(?:([+-]?)${CLOCK})?$`,
);
const DAY_TO_SECOND = new RegExp(String.raw`^([+-]?)(\d{1,10}) ${CLOCK}$`);
const YEAR_TO_MONTH = /^([+-]?)(\d{1,9})-(0?\d|1[01])$/;
const ISO = new RegExp(
  `^([+-]?)P(?=.*\\d)(?:${COUNT}Y)?(?:${COUNT}M)?(?:${COUNT}W)?(?:${COUNT}D)?` +
    String.raw`(?:T(?:${COUNT}H)?(?:${COUNT}M)?(?:([+-]?\d{1,15}(?:\.\d+)?)S)?)?$`,
);

function nanosOf(hours = '0', minutes = '0', seconds = '0'): bigint {
  const [whole = '', fraction = ''] = seconds.split('.');
  const secondsPart = BigInt(whole + fraction.slice(0, 9).padEnd(9, '0'));
  return (BigInt(hours) * 3600n + BigInt(minutes) * 60n) * NANOS_PER_SECOND + secondsPart;
}

function signed(sign: string | undefined, { months, days, nanos }: Interval): Interval {
  return sign === '-' ? { months: 0 - months, days: 0 - days, nanos: -nanos } : { months, days, nanos };
}

function parsePostgres(text: string): Interval | undefined {
  const [found, years = 0, months = 0, days = 0, sign, ...clock] = POSTGRES.exec(text) ?? [];
  if (!found) return undefined;
  const nanos = nanosOf(...clock);
  return {
    months: Number(years) * 12 + Number(months),
    days: Number(days),
    nanos: sign === '-' ? -nanos : nanos,
  };
}

/** In the SQL standard's forms, the one sign applies to all of the parts. */
function parseStandard(text: string): Interval | undefined {
  const [, daySign, days, ...clock] = DAY_TO_SECOND.exec(text) ?? [];
  if (days) return signed(daySign, { months: 0, days: Number(days), nanos: nanosOf(...clock) });
  const [, yearSign, years, months] = YEAR_TO_MONTH.exec(text) ?? [];
  if (years) return signed(yearSign, { months: Number(years) * 12 + Number(months), days: 0, nanos: 0n });
  return undefined;
}

function parseIso(text: string): Interval | undefined {
  const [found, sign, years = 0, months = 0, weeks = 0, days = 0, ...clock] = ISO.exec(text) ?? [];
  if (!found) return undefined;
  return signed(sign, {
    months: Number(years) * 12 + Number(months),
    days: Number(weeks) * 7 + Number(days),
    nanos: nanosOf(...clock),
  });
}

/** Reads what PostgreSQL and Oracle write, ISO 8601, and a time of any length such as `-838:59:59`. */
export function parseInterval(text: string): Interval | undefined {
  return parsePostgres(text) ?? parseStandard(text) ?? parseIso(text);
}

const magnitude = (nanos: bigint): bigint => (nanos < 0n ? -nanos : nanos);
const twoDigits = (value: number | bigint): string => `${value}`.padStart(2, '0');

function fractionText(nanos: bigint): string {
  return `.${`${magnitude(nanos) % NANOS_PER_SECOND}`.padStart(9, '0')}`.replace(/\.?0*$/, '');
}

/** `-26:03:04.5`, with as many hours as it takes. */
export function clockText(nanos: bigint): string {
  const seconds = magnitude(nanos) / NANOS_PER_SECOND;
  const parts = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n];
  return (nanos < 0n ? '-' : '') + parts.map(twoDigits).join(':') + fractionText(nanos);
}

/** Its length, with a day as 24 hours. */
export function totalNanos({ months, days, nanos }: Interval): bigint {
  if (months !== 0) throw badValue('it has months or years, which have no fixed number of days');
  return BigInt(days) * NANOS_PER_DAY + nanos;
}

/** As PostgreSQL itself writes it: a positive part that follows a negative one has a plus sign. */
export function postgresInterval({ months, days, nanos }: Interval): string {
  const counts = Object.entries({ year: Math.trunc(months / 12), mon: months % 12, day: days });
  const parts = counts
    .filter(([, count]) => count !== 0)
    .map(([unit, count]) => `${count} ${unit}${count === 1 ? '' : 's'}`);
  if (nanos !== 0n || parts.length === 0) parts.push(clockText(nanos));
  return parts
    .map((part, at) => (parts[at - 1]?.[0] === '-' && part[0] !== '-' ? `+${part}` : part))
    .join(' ');
}

export function dayToSecond(interval: Interval): string {
  const total = totalNanos(interval);
  const length = magnitude(total);
  return `${total < 0n ? '-' : '+'}${twoDigits(length / NANOS_PER_DAY)} ${clockText(length % NANOS_PER_DAY)}`;
}

export function yearToMonth({ months, days, nanos }: Interval): string {
  if (days !== 0 || nanos !== 0n)
    throw badValue('it has days or a time, and the column holds years and months');
  const length = Math.abs(months);
  return `${months < 0 ? '-' : '+'}${twoDigits(Math.floor(length / 12))}-${twoDigits(length % 12)}`;
}

/** ISO 8601, with a sign on each negative part: `P1Y2M-3DT4H0.5S`. */
export function isoInterval({ months, days, nanos }: Interval): string {
  const part = (count: number | bigint, unit: string): string =>
    Number(count) === 0 ? '' : `${count}${unit}`;
  const minutes = nanos / (60n * NANOS_PER_SECOND);
  const rest = nanos % (60n * NANOS_PER_SECOND);
  const seconds = `${rest < 0n ? '-' : ''}${magnitude(rest) / NANOS_PER_SECOND}${fractionText(rest)}S`;
  const date = part(Math.trunc(months / 12), 'Y') + part(months % 12, 'M') + part(days, 'D');
  const time = part(minutes / 60n, 'H') + part(minutes % 60n, 'M') + (rest === 0n ? '' : seconds);
  if (time) return `P${date}T${time}`;
  return date ? `P${date}` : 'PT0S';
}
