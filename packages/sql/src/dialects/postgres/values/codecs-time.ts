import type { Value } from '@rowline/core';
import {
  type ByteWriter,
  formatDate,
  formatTime,
  formatTimestamp,
  LONGEST_TIMESTAMP,
  type ParsedTime,
  parseTime,
  parseTimestamp,
  putTimestamp,
  SECONDS_PER_DAY,
} from '@rowline/core/internal';
import { type Codec, type Input, outOfRange, QUOTE, readInt64, writeInt64 } from './codec';

/** PostgreSQL counts from 2000-01-01, and gives the extremes of each integer to the infinities. */
const EPOCH_DAYS = 10_957;
export const EPOCH_SECONDS: number = EPOCH_DAYS * SECONDS_PER_DAY;
const MAX_INT32 = 2 ** 31 - 1;
const MAX_INT64 = 2n ** 63n - 1n;
/** Beyond these, a count would wrap round before the server could refuse it. */
const MOST_SECONDS = 9_223_372_000_000;
export const MOST_SECONDS_IN_A_NUMBER = 9e9;

/** Rounds to microseconds as the server rounds the same text: in a double, halves to even. */
export function roundedMicros(nanos: number): number {
  const exact = (nanos / 1e9) * 1e6;
  const rounded = Math.round(exact);
  return rounded - exact === 0.5 && rounded % 2 === 1 ? rounded - 1 : rounded;
}

function writeMicros(seconds: number, nanos: number, out: ByteWriter): void {
  const micros = roundedMicros(nanos);
  if (Math.abs(seconds) < MOST_SECONDS_IN_A_NUMBER) writeInt64(seconds * 1e6 + micros, out);
  else writeInt64(BigInt(seconds) * 1_000_000n + BigInt(micros), out);
}

function readTimestamp(input: Input, start: number, isInstant: boolean): string {
  const count = readInt64(input, start);
  if (typeof count === 'number') {
    const seconds = Math.floor(count / 1e6);
    return formatTimestamp(seconds + EPOCH_SECONDS, ((count - seconds * 1e6) * 1000) | 0, isInstant);
  }
  if (count === MAX_INT64 || count === -MAX_INT64 - 1n) return count > 0 ? 'infinity' : '-infinity';
  const micros = ((count % 1_000_000n) + 1_000_000n) % 1_000_000n;
  return formatTimestamp(
    Number((count - micros) / 1_000_000n) + EPOCH_SECONDS,
    Number(micros) * 1000,
    isInstant,
  );
}

function printTimestamp(input: Input, start: number, out: ByteWriter, isInstant: boolean): boolean {
  const count = readInt64(input, start);
  if (typeof count !== 'number') return false;
  const seconds = Math.floor(count / 1e6);
  const at = out.claim(LONGEST_TIMESTAMP + 2);
  const end = putTimestamp(
    out.bytes,
    at + 1,
    seconds + EPOCH_SECONDS,
    ((count - seconds * 1e6) * 1000) | 0,
    isInstant,
  );
  out.bytes[at] = QUOTE;
  out.bytes[end] = QUOTE;
  out.length = end + 1;
  return true;
}

function writeTimestamp(cell: Value, out: ByteWriter): void {
  if (cell === 'infinity') writeInt64(MAX_INT64, out);
  else if (cell === '-infinity') writeInt64(-MAX_INT64 - 1n, out);
  else {
    const parsed = parseTimestamp(cell as string);
    if (!parsed || Math.abs(parsed.seconds - EPOCH_SECONDS) > MOST_SECONDS) outOfRange(cell, 'a timestamp');
    writeMicros(parsed.seconds - EPOCH_SECONDS, parsed.nanos, out);
  }
}

export const timestamp: Codec = {
  name: 'timestamp',
  oid: 1114,
  decode: (input, start) => readTimestamp(input, start, false),
  printJson: (input, start, _end, out) => printTimestamp(input, start, out, false),
  encode: writeTimestamp,
};

export const timestamptz: Codec = {
  name: 'timestamptz',
  oid: 1184,
  decode: (input, start) => readTimestamp(input, start, true),
  printJson: (input, start, _end, out) => printTimestamp(input, start, out, true),
  encode: writeTimestamp,
};

export const date: Codec = {
  name: 'date',
  oid: 1082,
  decode: ({ view }, start) => {
    const days = view.getInt32(start);
    if (days === MAX_INT32) return 'infinity';
    return days === -MAX_INT32 - 1 ? '-infinity' : formatDate(days + EPOCH_DAYS);
  },
  encode: (cell, out) => {
    if (cell === 'infinity') out.int32(MAX_INT32);
    else if (cell === '-infinity') out.int32(-MAX_INT32 - 1);
    else {
      const days = (parseTimestamp(cell as string)?.seconds ?? Number.NaN) / SECONDS_PER_DAY - EPOCH_DAYS;
      out.int32(Math.abs(days) < MAX_INT32 ? days : outOfRange(cell, 'a date'));
    }
  },
};

export const time: Codec = {
  name: 'time',
  oid: 1083,
  decode: (input, start) => {
    const micros = readInt64(input, start) as number;
    return formatTime(Math.floor(micros / 1e6), (micros % 1e6) * 1000);
  },
  encode: (cell, out) => {
    const { seconds, nanos }: ParsedTime = parseTime(cell as string) ?? outOfRange(cell, 'a time');
    writeMicros(seconds, nanos, out);
  },
};
