import type { TemporalType } from '../../column';
import { civilFromDays, SECONDS_PER_DAY } from './calendar';

const HYPHEN = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const LETTER_T = 0x54;
const LETTER_Z = 0x5a;
export const LONGEST_TIMESTAMP = 48;

// Reused buffers and a cache of the last day: these functions run for every cell of a time column.
const scratch = Buffer.alloc(LONGEST_TIMESTAMP);
const CODES_OF_LENGTH = Array.from({ length: LONGEST_TIMESTAMP }, (_, length) =>
  new Array<number>(length).fill(0),
);
const dateBytes = Buffer.alloc(LONGEST_TIMESTAMP);
let dateLength = 0;
let lastDays = Number.NaN;

/** The canonical date of a count of days since 1970-01-01. */
export function formatDate(days: number): string {
  return scratchText(putDate(scratch, 0, days));
}

function putDate(bytes: Uint8Array, start: number, days: number): number {
  if (days !== lastDays) {
    const { year, month, day } = civilFromDays(days);
    let at = 4;
    if (year >= 0 && year <= 9999) {
      putPair(dateBytes, 0, (year / 100) | 0);
      putPair(dateBytes, 2, year % 100);
    } else at = dateBytes.write((year < 0 ? '-' : '+') + `${Math.abs(year)}`.padStart(6, '0'));
    dateBytes[at] = HYPHEN;
    putPair(dateBytes, at + 1, month);
    dateBytes[at + 3] = HYPHEN;
    putPair(dateBytes, at + 4, day);
    dateLength = at + 6;
    lastDays = days;
  }
  for (let index = 0; index < dateLength; index++) bytes[start + index] = dateBytes[index] as number;
  return start + dateLength;
}

/** The canonical time of a count of seconds since midnight. */
export function formatTime(seconds: number, nanos: number): string {
  const hundreds = Math.floor(seconds / 360_000);
  const time = scratchText(putClock(scratch, 0, seconds % 360_000, nanos));
  return hundreds > 0 ? hundreds + time : time;
}

/** The canonical timestamp of a count of seconds since 1970: with `isInstant`, that of a zoned column. */
export function formatTimestamp(epochSeconds: number, nanos: number, isInstant = false): string {
  return scratchText(putTimestamp(scratch, 0, epochSeconds, nanos, isInstant));
}

/** Writes that text as bytes, at most `LONGEST_TIMESTAMP` of them, and gives where they end. */
export function putTimestamp(
  bytes: Uint8Array,
  start: number,
  epochSeconds: number,
  nanos: number,
  isInstant: boolean,
): number {
  const days = Math.floor(epochSeconds / SECONDS_PER_DAY);
  const dateEnd = putDate(bytes, start, days);
  bytes[dateEnd] = LETTER_T;
  let end = putClock(bytes, dateEnd + 1, (epochSeconds - days * SECONDS_PER_DAY) | 0, nanos);
  if (isInstant) bytes[end++] = LETTER_Z;
  return end;
}

function putClock(bytes: Uint8Array, start: number, seconds: number, nanos: number): number {
  putPair(bytes, start, (seconds / 3600) | 0);
  bytes[start + 2] = COLON;
  putPair(bytes, start + 3, ((seconds / 60) | 0) % 60);
  bytes[start + 5] = COLON;
  putPair(bytes, start + 6, seconds % 60);
  let end = start + 8;
  if (nanos > 0) bytes[end++] = POINT;
  for (let rest = nanos | 0, unit = 1e8; rest > 0; unit = (unit / 10) | 0) {
    const digit = (rest / unit) | 0;
    bytes[end++] = ZERO + digit;
    rest -= digit * unit;
  }
  return end;
}

function putPair(bytes: Uint8Array, at: number, value: number): void {
  const tens = (value / 10) | 0;
  bytes[at] = ZERO + tens;
  bytes[at + 1] = ZERO + value - tens * 10;
}

/** Builds the text in one piece: V8 would keep a concatenated string as parts, and flatten it when it is read. */
function scratchText(length: number): string {
  const codes = CODES_OF_LENGTH[length] as number[];
  for (let index = 0; index < length; index++) codes[index] = scratch[index] as number;
  return String.fromCharCode(...codes);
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
