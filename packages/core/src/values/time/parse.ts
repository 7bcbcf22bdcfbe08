import { badValue, quoted } from '../../errors';
import { daysFromCivil, daysInMonth, SECONDS_PER_DAY } from './calendar';

export interface ParsedTime {
  readonly seconds: number;
  readonly nanos: number;
}

export interface ParsedTimestamp extends ParsedTime {
  /** The clock reading, as seconds since 1970. Subtract `offset` for the instant. */
  readonly seconds: number;
  /** Seconds ahead of UTC, if the text says. */
  readonly offset: number | undefined;
}

const TIMESTAMP =
  /^(?:\d{4}|[+-]\d{6,7})-\d\d-\d\d(?:[Tt ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[Zz]|[+-]\d\d(?::?\d\d){0,2})?)?$/;
const TIME = /^\d{2,3}:\d\d(?::\d\d(?:[.,]\d+)?)?$/;
const ZERO = 48;
const COLON = 58;
const MINUS = 45;

/**
 * Reads an ISO 8601 date with an optional time and offset, to nine digits of a second. Gives `undefined`
 * for text of another shape, and throws for a day or time that does not exist.
 */
export function parseTimestamp(text: string): ParsedTimestamp | undefined {
  // The pattern settles the shape; reading by position is then much faster than its groups would be.
  if (!TIMESTAMP.test(text)) return undefined;
  const yearEnd = text.charCodeAt(0) >= ZERO ? 4 : text.indexOf('-', 1);
  const year = yearEnd === 4 ? pair(text, 0) * 100 + pair(text, 2) : Number(text.slice(0, yearEnd));
  const month = pair(text, yearEnd + 1);
  const day = pair(text, yearEnd + 4);
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) {
    throw badValue(`${quoted(text)} is not a date that exists`);
  }
  const midnight = daysFromCivil(year, month, day) * SECONDS_PER_DAY;
  if (text.length === yearEnd + 6) return { seconds: midnight, nanos: 0, offset: undefined };
  const { seconds, nanos, end } = readClock(text, yearEnd + 7);
  if (seconds + nanos / 1e9 > SECONDS_PER_DAY) throw badValue(`${quoted(text)} is not a time that exists`);
  return { seconds: midnight + seconds, nanos, offset: readOffset(text, end) };
}

/** Reads `HH:MM[:SS[.fraction]]`, with any number of hours below 1,000. */
export function parseTime(text: string): ParsedTime | undefined {
  if (!TIME.test(text)) return undefined;
  if (text.charCodeAt(2) === COLON) return readClock(text, 0);
  const { seconds, nanos } = readClock(text, 1);
  return { seconds: seconds + (text.charCodeAt(0) - ZERO) * 360_000, nanos };
}

function pair(text: string, at: number): number {
  return (text.charCodeAt(at) - ZERO) * 10 + text.charCodeAt(at + 1) - ZERO;
}

function readClock(text: string, start: number): ParsedTime & { readonly end: number } {
  const minutes = pair(text, start + 3);
  let end = start + 5;
  let seconds = 0;
  let nanos = 0;
  if (end < text.length && text.charCodeAt(end) === COLON) {
    seconds = pair(text, end + 1);
    end += 3;
    if (end < text.length && (text[end] === '.' || text[end] === ',')) {
      for (let unit = 1e8; ++end < text.length; unit = (unit / 10) | 0) {
        const digit = text.charCodeAt(end) - ZERO;
        if (digit < 0 || digit > 9) break;
        nanos += digit * unit;
      }
    }
  }
  if (minutes > 59 || seconds > 59) throw badValue(`${quoted(text)} is not a time that exists`);
  return { seconds: pair(text, start) * 3600 + minutes * 60 + seconds, nanos, end };
}

function readOffset(text: string, start: number): number | undefined {
  const sign = start < text.length && text[start] === ' ' ? start + 1 : start;
  if (sign === text.length) return undefined;
  if (sign + 1 === text.length) return 0;
  let seconds = 0;
  for (let at = sign + 1, unit = 3600; at < text.length; at += 2, unit /= 60) {
    if (text.charCodeAt(at) === COLON) at++;
    const part = pair(text, at);
    if (part > (unit === 3600 ? 18 : 59)) throw badValue(`${quoted(text)} has an impossible offset`);
    seconds += part * unit;
  }
  return text.charCodeAt(sign) === MINUS ? -seconds : seconds;
}
