import { type Codec, outOfRange } from './codec';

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

const groups: string[] = new Array(10_000);

function fourDigits(value: number): string {
  groups[value] ??= `${value}`.padStart(4, '0');
  return groups[value];
}

export const numeric: Codec = {
  name: 'numeric',
  oid: 1700,

  decode: ({ view }, start) => {
    const count = view.getUint16(start);
    const weight = view.getInt16(start + 2);
    const sign = view.getUint16(start + 4);
    const scale = view.getUint16(start + 6);
    if (sign > NEGATIVE) return SPECIAL_TEXTS.get(sign);
    let text = weight < 0 || count === 0 ? '0' : `${view.getUint16(start + 8)}`;
    for (let index = 1; index <= weight; index++) {
      text += fourDigits(index < count ? view.getUint16(start + 8 + index * 2) : 0);
    }
    if (scale > 0) text += '.';
    for (let index = weight + 1, left = scale; left > 0; index++, left -= 4) {
      const digits = fourDigits(index >= 0 && index < count ? view.getUint16(start + 8 + index * 2) : 0);
      text += left >= 4 ? digits : digits.slice(0, left);
    }
    return sign === NEGATIVE ? `-${text}` : text;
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
