import type { ColumnType, TextCells } from '@rowline/core';
import {
  ByteWriter,
  CELL_FORM,
  CELL_SPAN,
  daysFromCivil,
  daysInMonth,
  readDouble,
  SECONDS_PER_DAY,
} from '@rowline/core/internal';
import type { TextField } from '../../../dialect';
import type { Encoder } from './binary-rows';
import { type Codec, writeInt64 } from './codec';
import { EPOCH_SECONDS, MOST_SECONDS_IN_A_NUMBER } from './codecs-time';

// Each reader takes only the one plain spelling of its type, and gives false for all else, valid or not.

const SPACE = 0x20;
const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const LETTER_T = 0x54;
const LETTER_Z = 0x5a;
const LOWER_F = 0x66;
const LOWER_T = 0x74;
const TRUE = Buffer.from('true').readUInt32BE();
const ALSE = Buffer.from('alse').readUInt32BE();
const NEGATIVE = 0x4000;
/** Below the scale at which a column that Rowline made refuses more digits. */
const MOST_DECIMAL_BYTES = 30;
/** From here on, Node's own copy is quicker than a loop. */
const LONG_TEXT = 256;

/** The readers, as numbers, since a switch on one is quicker than a call that differs for each column. */
const READER = {
  none: 0,
  bool: 1,
  integer: 2,
  float8: 3,
  numeric: 4,
  text: 5,
  date: 6,
  timestamp: 7,
  timestamptz: 8,
};

interface Step {
  readonly offset: number;
  readonly reader: number;
  /** The bytes of an integer, the most whole digits of a numeric, or the most bytes of text. */
  readonly limit: number;
  readonly field: TextField;
  readonly encode: Encoder;
}

interface TextColumn {
  readonly type: ColumnType;
  readonly codec?: Codec;
  readonly field: TextField;
  readonly encode: Encoder;
}

const rowWriter = new ByteWriter();

/** Writes rows of binary COPY straight from their text. */
export function encodeTextCells(
  columns: readonly TextColumn[],
  cells: TextCells,
  rows: number,
): { readonly data: Buffer; readonly leftOut: readonly number[] } {
  const out = rowWriter;
  out.length = 0;
  const { bytes, spans } = cells;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const steps = columns.map(stepFor);
  const rowSpan = spans.length / rows;
  const leftOut: number[] = [];
  for (let row = 0; row < rows; row++) {
    const rowStart = out.length;
    out.int16(steps.length);
    for (let column = 0; column < steps.length; column++) {
      const step = steps[column] as Step;
      const index = row * rowSpan + step.offset;
      const form = spans[index];
      const at = out.claim(4);
      const isPlain = form === CELL_FORM.bare || (form === CELL_FORM.string && step.reader >= READER.text);
      if (
        !(isPlain && read(step, bytes, view, spans[index + 1] as number, spans[index + 2] as number, out))
      ) {
        out.length = at + 4;
        const value = step.field.convert(
          form === CELL_FORM.null ? null : cells.valueAt(index, step.field.source),
        );
        if (value === null) {
          out.view.setInt32(at, -1);
          continue;
        }
        if (value === undefined) {
          leftOut.push(row);
          out.length = rowStart;
          break;
        }
        step.encode(value, out);
      }
      out.view.setInt32(at, out.length - at - 4);
    }
  }
  return { data: out.take(), leftOut };
}

function stepFor({ type, codec, field, encode }: TextColumn): Step {
  const step = (reader: number, limit = 0): Step => ({
    offset: field.source * CELL_SPAN,
    reader,
    limit,
    field,
    encode,
  });
  if (!field.isPlain || !codec?.encode) return step(READER.none);
  switch (type.kind) {
    case 'boolean':
      return step(READER.bool);
    case 'integer':
      return step(type.unsigned ? READER.none : READER.integer, type.bits / 8);
    case 'float':
      return step(type.bits === 64 ? READER.float8 : READER.none);
    case 'decimal':
      return step(READER.numeric, (type.precision ?? MOST_DECIMAL_BYTES) - (type.scale ?? 0));
    case 'text':
      return step(type.format ? READER.none : READER.text, type.length ?? 2 ** 30);
    case 'date':
    case 'timestamp':
    case 'timestamptz':
      return step(READER[type.kind]);
    default:
      return step(READER.none);
  }
}

function read(
  step: Step,
  bytes: Buffer,
  view: DataView,
  start: number,
  end: number,
  out: ByteWriter,
): boolean {
  switch (step.reader) {
    case READER.bool:
      return readBool(bytes, view, start, end, out);
    case READER.integer:
      return readInteger(bytes, start, end, step.limit, out);
    case READER.float8:
      return readFloat8(bytes, start, end, out);
    case READER.numeric:
      return readNumeric(bytes, start, end, step.limit, out);
    case READER.text:
      return end - start <= step.limit && readText(bytes, view, start, end, out);
    case READER.date:
      return end - start === 10 && readDate(bytes, start, out);
    case READER.none:
      return false;
    default:
      return readTimestamp(bytes, start, end, step.reader === READER.timestamptz, out);
  }
}

function readBool(bytes: Buffer, view: DataView, start: number, end: number, out: ByteWriter): boolean {
  const length = end - start;
  const isTrue = length === 1 ? bytes[start] === LOWER_T : length === 4 && view.getUint32(start) === TRUE;
  const isFalse =
    bytes[start] === LOWER_F && (length === 1 || (length === 5 && view.getUint32(start + 1) === ALSE));
  out.byte(isTrue ? 1 : 0);
  return isTrue || isFalse;
}

/** The number that these digits spell, or -1 if one is no digit. */
function digits(bytes: Buffer, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = (bytes[at] as number) - ZERO;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  return value;
}

function readInteger(bytes: Buffer, start: number, end: number, size: number, out: ByteWriter): boolean {
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (first >= end || end - first > 15 || (bytes[first] === ZERO && end - start > 1)) return false;
  const magnitude = digits(bytes, first, end);
  const value = first > start ? -magnitude : magnitude;
  if (magnitude < 0) return false;
  if (size === 8) writeInt64(value, out);
  else if (size === 4 && magnitude < 2 ** 31) out.int32(value);
  else if (size === 2 && magnitude < 2 ** 15) out.int16(value);
  else return false;
  return true;
}

function readFloat8(bytes: Buffer, start: number, end: number, out: ByteWriter): boolean {
  const value = readDouble(bytes, start, end);
  const at = out.claim(8);
  out.view.setFloat64(at, value);
  return !Number.isNaN(value);
}

function readNumeric(bytes: Buffer, start: number, end: number, mostWhole: number, out: ByteWriter): boolean {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let point = first;
  while (point < end && bytes[point] !== POINT) point++;
  const whole = point - first;
  if (whole <= 0 || whole > mostWhole || point === end - 1 || end - start > MOST_DECIMAL_BYTES) return false;
  if (bytes[first] === ZERO && (whole > 1 || (point === end && first > start))) return false;
  const scale = Math.max(0, end - point - 1);
  const wholeGroups = (whole + 3) >> 2;
  const groups = wholeGroups + ((scale + 3) >> 2);
  let at = out.claim(8 + groups * 2);
  const { view } = out;
  view.setInt32(at, (groups << 16) | (wholeGroups - 1));
  view.setInt32(at + 4, ((first > start ? NEGATIVE : 0) << 16) | scale);
  at += 8;
  for (let from = first, to = point - (wholeGroups - 1) * 4; from < point; from = to, to += 4, at += 2) {
    const group = digits(bytes, from, to);
    if (group < 0) return false;
    view.setInt16(at, group);
  }
  for (let from = point + 1; from < end; from += 4, at += 2) {
    let group = digits(bytes, from, Math.min(from + 4, end));
    if (group < 0) return false;
    for (let padding = from + 4 - end; padding > 0; padding--) group *= 10;
    view.setInt16(at, group);
  }
  return true;
}

/** Gives false for text with a NUL in it. */
function readText(bytes: Buffer, view: DataView, start: number, end: number, out: ByteWriter): boolean {
  if (end - start >= LONG_TEXT) {
    const text = bytes.subarray(start, end);
    out.copy(text);
    return !text.includes(0);
  }
  let to = out.claim(end - start);
  const target = out.view;
  let at = start;
  for (; at + 4 <= end; at += 4, to += 4) {
    const word = view.getInt32(at, true);
    // Not zero if and only if one of the four bytes is.
    if (((word - 0x01010101) & ~word & 0x80808080) !== 0) return false;
    target.setInt32(to, word, true);
  }
  for (; at < end; at++, to++) {
    if (bytes[at] === 0) return false;
    target.setUint8(to, bytes[at] as number);
  }
  return true;
}

let lastDay = -1;
let lastMidnight = Number.NaN;

/** The seconds from PostgreSQL's epoch to the day `YYYY-MM-DD`, or NaN. Neighbouring rows mostly share theirs. */
function midnightOf(bytes: Buffer, start: number): number {
  const year = digits(bytes, start, start + 4);
  const month = digits(bytes, start + 5, start + 7);
  const day = digits(bytes, start + 8, start + 10);
  if (year < 1 || month < 1 || day < 1 || bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS)
    return Number.NaN;
  const key = year * 10_000 + month * 100 + day;
  if (key === lastDay) return lastMidnight;
  const exists = month <= 12 && day <= daysInMonth(year, month);
  lastDay = key;
  lastMidnight = exists ? daysFromCivil(year, month, day) * SECONDS_PER_DAY - EPOCH_SECONDS : Number.NaN;
  return lastMidnight;
}

function readDate(bytes: Buffer, start: number, out: ByteWriter): boolean {
  const midnight = midnightOf(bytes, start);
  out.int32(midnight / SECONDS_PER_DAY);
  return !Number.isNaN(midnight);
}

/** Two digits up to `most`, or NaN. */
function pair(bytes: Buffer, at: number, most: number): number {
  const value = digits(bytes, at, at + 2);
  return value >= 0 && value <= most ? value : Number.NaN;
}

function readTimestamp(
  bytes: Buffer,
  start: number,
  end: number,
  hasZone: boolean,
  out: ByteWriter,
): boolean {
  if (end - start < 19 || bytes[start + 13] !== COLON || bytes[start + 16] !== COLON) return false;
  if (bytes[start + 10] !== LETTER_T && bytes[start + 10] !== SPACE) return false;
  const clock =
    pair(bytes, start + 11, 23) * 3600 + pair(bytes, start + 14, 59) * 60 + pair(bytes, start + 17, 59);
  let at = start + 19;
  let micros = 0;
  if (at < end && bytes[at] === POINT) {
    for (let unit = 100_000; ++at < end; unit = (unit / 10) | 0) {
      const digit = (bytes[at] as number) - ZERO;
      if (digit < 0 || digit > 9) break;
      if (unit === 0) return false;
      micros += digit * unit;
    }
    if (at === start + 20) return false;
  }
  if (!hasZone && at < end) return false;
  const seconds = midnightOf(bytes, start) + clock - (hasZone ? offsetOf(bytes, at, end) : 0);
  if (!(Math.abs(seconds) < MOST_SECONDS_IN_A_NUMBER)) return false;
  writeInt64(seconds * 1e6 + micros, out);
  return true;
}

/** The seconds of `Z`, `+02` or `+02:00`, or NaN. */
function offsetOf(bytes: Buffer, start: number, end: number): number {
  const sign = bytes[start];
  if (end - start === 1 && sign === LETTER_Z) return 0;
  const hasMinutes = end - start === 6 && bytes[start + 3] === COLON;
  if ((sign !== PLUS && sign !== MINUS) || (end - start !== 3 && !hasMinutes)) return Number.NaN;
  const seconds = pair(bytes, start + 1, 15) * 3600 + (hasMinutes ? pair(bytes, start + 4, 59) * 60 : 0);
  return sign === MINUS ? -seconds : seconds;
}
