import type { TemporalType } from '../column';
import { civilFromDays, SECONDS_PER_DAY } from './calendar';

const pad = (value: number, digits: number): string => String(value).padStart(digits, '0');

const [POINT, ZERO, COLON] = [46, 48, 58];
const LONGEST_TEXT = 48;

// Reused buffers and a cache of the last day: these functions run for every cell of a time column.
const codes = new Uint8Array(LONGEST_TEXT);
const OF_LENGTH = Array.from({ length: LONGEST_TEXT }, (_, length) => new Array<number>(length).fill(0));
let lastDays = Number.NaN;
let lastDate = '';

/** The canonical date of a count of days since 1970-01-01. */
export function formatDate(days: number): string {
  if (days === lastDays) return lastDate;
  const { year, month, day } = civilFromDays(days);
  const yearText = year >= 0 && year <= 9999 ? pad(year, 4) : (year < 0 ? '-' : '+') + pad(Math.abs(year), 6);
  lastDays = days;
  lastDate = `${yearText}-${pad(month, 2)}-${pad(day, 2)}`;
  return lastDate;
}

/** The canonical time of a count of seconds since midnight. */
export function formatTime(seconds: number, nanos: number): string {
  const hundreds = Math.floor(seconds / 360_000);
  const time = withClock(0, seconds % 360_000, nanos, false);
  return hundreds > 0 ? hundreds + time : time;
}

/** The canonical timestamp of a count of seconds since 1970: with `isInstant`, that of a zoned column. */
export function formatTimestamp(epochSeconds: number, nanos: number, isInstant = false): string {
  const days = Math.floor(epochSeconds / SECONDS_PER_DAY);
  const date = formatDate(days);
  for (let index = 0; index < date.length; index++) codes[index] = date.charCodeAt(index);
  codes[date.length] = 84; // T
  return withClock(date.length + 1, (epochSeconds - days * SECONDS_PER_DAY) | 0, nanos, isInstant);
}

/** Built from character codes, because a string joined from parts is joined again by whoever reads it. */
function withClock(start: number, seconds: number, nanos: number, isInstant: boolean): string {
  putPair(start, (seconds / 3600) | 0);
  codes[start + 2] = COLON;
  putPair(start + 3, ((seconds / 60) | 0) % 60);
  codes[start + 5] = COLON;
  putPair(start + 6, seconds % 60);
  let end = start + 8;
  if (nanos > 0) codes[end++] = POINT;
  for (let rest = nanos | 0, unit = 1e8; rest > 0; unit = (unit / 10) | 0) {
    const digit = (rest / unit) | 0;
    codes[end++] = ZERO + digit;
    rest -= digit * unit;
  }
  if (isInstant) codes[end++] = 90; // Z
  const text = OF_LENGTH[end] as number[];
  for (let index = 0; index < end; index++) text[index] = codes[index] as number;
  return String.fromCharCode(...text);
}

function putPair(at: number, value: number): void {
  const tens = (value / 10) | 0;
  codes[at] = ZERO + tens;
  codes[at + 1] = ZERO + value - tens * 10;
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
