import type { TemporalType } from '../column';
import { civilFromDays, SECONDS_PER_DAY } from './calendar';

const pad = (value: number, digits: number): string => String(value).padStart(digits, '0');

// Tables and a cache of the last day: these functions run for every cell of a time column.
const TWO_DIGITS = Array.from({ length: 100 }, (_, value) => pad(value, 2));
const THREE_DIGITS = Array.from({ length: 1000 }, (_, value) => pad(value, 3));
const TRIMMED_DIGITS = THREE_DIGITS.map((digits) => digits.replace(/0+$/, ''));
let lastDays = Number.NaN;
let lastDate = '';

/** The canonical date of a count of days since 1970-01-01. */
export function formatDate(days: number): string {
  if (days === lastDays) return lastDate;
  const { year, month, day } = civilFromDays(days);
  const yearText = year >= 0 && year <= 9999 ? pad(year, 4) : (year < 0 ? '-' : '+') + pad(Math.abs(year), 6);
  lastDays = days;
  lastDate = `${yearText}-${TWO_DIGITS[month]}-${TWO_DIGITS[day]}`;
  return lastDate;
}

/** The canonical time of a count of seconds since midnight. */
export function formatTime(seconds: number, nanos: number): string {
  const hours = (seconds / 3600) | 0;
  const minutes = ((seconds / 60) | 0) % 60;
  return `${TWO_DIGITS[hours] ?? hours}:${TWO_DIGITS[minutes]}:${TWO_DIGITS[seconds % 60]}${fraction(nanos)}`;
}

/** The canonical zone-less timestamp of a count of seconds since 1970. Add `Z` for an instant. */
export function formatTimestamp(epochSeconds: number, nanos: number): string {
  const days = Math.floor(epochSeconds / SECONDS_PER_DAY);
  return `${formatDate(days)}T${formatTime((epochSeconds - days * SECONDS_PER_DAY) | 0, nanos)}`;
}

function fraction(nanos: number): string {
  if (nanos === 0) return '';
  const millis = (nanos / 1e6) | 0;
  const belowMillis = nanos - millis * 1e6;
  if (belowMillis === 0) return `.${TRIMMED_DIGITS[millis]}`;
  const micros = (belowMillis / 1000) | 0;
  const belowMicros = belowMillis - micros * 1000;
  if (belowMicros === 0) return `.${THREE_DIGITS[millis]}${TRIMMED_DIGITS[micros]}`;
  return `.${THREE_DIGITS[millis]}${THREE_DIGITS[micros]}${TRIMMED_DIGITS[belowMicros]}`;
}

/**
 * The canonical cell for a database's own text with no offset, such as `2026-07-23 14:02:11.500000`. For
 * `timestamptz` the text must be in UTC. It checks nothing, so zero dates and long times pass.
 */
export function canonicalTemporal(text: string, kind: TemporalType['kind']): string {
  if (kind === 'date') return text;
  let end = text.length;
  const point = text.lastIndexOf('.');
  if (point >= 0) {
    while (text.charCodeAt(end - 1) === 48) end--;
    if (end === point + 1) end = point;
  }
  if (kind === 'time') return text.slice(0, end);
  return `${text.slice(0, 10)}T${text.slice(11, end)}${kind === 'timestamptz' ? 'Z' : ''}`;
}
