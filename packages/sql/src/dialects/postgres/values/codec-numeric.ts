import { ByteWriter } from '@rowline/core/internal';
import { type Codec, type Input, outOfRange } from './codec';

// A numeric is four 16-bit fields (digit count, weight of the first digit, sign, scale), then its digits
// in base 10,000.
const NEGATIVE = 0x4000;
const SPECIAL_SIGNS = new Map([
  ['NaN', 0xc000],
  ['Infinity', 0xd000],
  ['-Infinity', 0xf000],
]);
const SPECIAL_TEXTS = new Map([...SPECIAL_SIGNS].map(([text, sign]) => [sign, text]));
const MOST_SCALE = 16_383;
const MOST_WEIGHT = 32_767;

const ZERO = 0x30;
const scratch = new ByteWriter();

/** Writes a finite value in plain notation. For any other, gives false. */
function print({ view }: Input, start: number, _end: number, out: ByteWriter): boolean {
  const count = view.getUint16(start);
  const weight = count === 0 ? -1 : view.getInt16(start + 2);
  const sign = view.getUint16(start + 4);
  const scale = view.getUint16(start + 6);
  if (sign > NEGATIVE) return false;
  // Room for a sign, a zero, a point, and the padding of the last group.
  let at = out.claim(Math.max(weight + 1, 0) * 4 + scale + 6);
  const { bytes } = out;
  if (sign === NEGATIVE) bytes[at++] = 0x2d;
  if (weight < 0) bytes[at++] = ZERO;
  for (let index = 0; index <= weight; index++) {
    const group = index < count ? view.getUint16(start + 8 + index * 2) : 0;
    const digits = index > 0 || group > 999 ? 4 : 1 + Number(group > 9) + Number(group > 99);
    putDigits(bytes, at, digits, group);
    at += digits;
  }
  if (scale > 0) bytes[at++] = 0x2e;
  for (let index = weight + 1, done = 0; done < scale; index++, done += 4) {
    putDigits(bytes, at + done, 4, index >= 0 && index < count ? view.getUint16(start + 8 + index * 2) : 0);
  }
  out.length = at + scale;
  return true;
}

function putDigits(bytes: Buffer, start: number, digits: number, value: number): void {
  for (let at = start + digits - 1, rest = value; at >= start; at--, rest = (rest / 10) | 0)
    bytes[at] = ZERO + (rest % 10);
}

export const numeric: Codec = {
  name: 'numeric',
  oid: 1700,
  printJson: print,

  decode: (input, start, end) => {
    scratch.length = 0;
    if (!print(input, start, end, scratch)) return SPECIAL_TEXTS.get(input.view.getUint16(start + 4));
    return scratch.bytes.toString('latin1', 0, scratch.length);
  },

  encode: (cell, out) => {
    const text = cell as string;
    const header = out.claim(8);
    const special = text.charCodeAt(text.length - 1) > 57 ? SPECIAL_SIGNS.get(text) : undefined;
    const first = text[0] === '-' ? 1 : 0;
    const dot = text.indexOf('.');
    const point = dot < 0 ? text.length : dot;
    const scale = dot < 0 ? 0 : text.length - dot - 1;
    const wholeGroups = special ? 0 : Math.ceil((point - first) / 4);
    const count = wholeGroups + Math.ceil(scale / 4);
    if (scale > MOST_SCALE || wholeGroups > MOST_WEIGHT + 1) outOfRange(cell, 'a numeric');
    // The server strips the zeros that pad the first and last groups.
    for (let group = 0; group < count; group++) {
      const from = point + (group - wholeGroups) * 4 + (group < wholeGroups ? 0 : 1);
      let value = 0;
      for (let at = from; at < from + 4; at++) {
        value = value * 10 + (at >= first && at < text.length ? text.charCodeAt(at) - 48 : 0);
      }
      out.int16(value);
    }
    out.view.setUint16(header, count);
    out.view.setInt16(header + 2, special ? 0 : wholeGroups - 1);
    out.view.setUint16(header + 4, special ?? (first ? NEGATIVE : 0));
    out.view.setUint16(header + 6, scale);
  },
};
