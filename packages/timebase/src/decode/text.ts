import { corrupt } from '../errors';
import type { Reader } from './reader';

const NULL_LENGTH = 0xffff;
/** Up to here, joining characters is faster than a call into Node, and still gives a flat string. */
const SHORT_TEXT = 12;
const RECENT_TEXTS = 256;

/** Java's encoding: each UTF-16 unit on its own, and U+0000 in two bytes. Node's decoder garbles both. */
export function modifiedUtf8(view: DataView, start: number, end: number): string {
  let at = start;
  while (at < end && view.getUint8(at) < 0x80) at++;
  if (at === end) return ascii(view, start, end);
  const units = Buffer.allocUnsafe((end - start) * 2);
  let length = 0;
  for (at = start; at < end; ) {
    let unit = view.getUint8(at++);
    if (unit >= 0x80) {
      let following = unit < 0xe0 ? 1 : 2;
      if (unit < 0xc0 || unit >= 0xf0 || at + following > end) throw corrupt('a string is not UTF-8');
      for (unit &= 0x3f >> following; following > 0; following--) {
        const next = view.getUint8(at++);
        if (next >> 6 !== 2) throw corrupt('a string is not UTF-8');
        unit = (unit << 6) | (next & 0x3f);
      }
    }
    length = units.writeUInt16LE(unit, length);
  }
  return units.toString('utf16le', 0, length);
}

function ascii(view: DataView, start: number, end: number): string {
  if (end - start > SHORT_TEXT) {
    return Buffer.from(view.buffer, view.byteOffset + start, end - start).toString('latin1');
  }
  let text = '';
  for (let at = start; at < end; at++) text += String.fromCharCode(view.getUint8(at));
  return text;
}

export function readUtf8(reader: Reader): string | null {
  const length = reader.view.getUint16(reader.take(2));
  if (length === NULL_LENGTH) return null;
  return modifiedUtf8(reader.view, reader.take(length), reader.at);
}

export function readChar(reader: Reader): string | null {
  const unit = reader.view.getUint16(reader.take(2));
  return unit === 0 ? null : String.fromCharCode(unit);
}

/** A length, in just enough bits for `most + 1`, then six bits for each character. */
export function alphanumeric(most: number): (reader: Reader) => string | null {
  const lengthBits = 32 - Math.clz32(most + 1);
  const codes: number[] = [];
  // These are mostly a few codes, such as exchanges, over and over: the last of each hash is kept.
  const recent = new Array<string>(RECENT_TEXTS).fill('');
  return (reader) => {
    let held = 0;
    let heldBits = 0;
    for (; heldBits < lengthBits; heldBits += 8) held = (held << 8) | reader.byte();
    heldBits -= lengthBits;
    const length = held >>> heldBits;
    if (length === most + 1) return null;
    if (length > most) throw corrupt(`an ALPHANUMERIC(${most}) claims ${length} characters`);
    let hash = 0;
    for (let index = 0; index < length; index++) {
      if (heldBits < 6) {
        held = (held << 8) | reader.byte();
        heldBits += 8;
      }
      heldBits -= 6;
      const code = 32 + ((held >>> heldBits) & 0x3f);
      codes[index] = code;
      hash = (hash * 31 + code) % RECENT_TEXTS;
    }
    const known = recent[hash] as string;
    let same = known.length === length;
    for (let index = 0; same && index < length; index++) same = known.charCodeAt(index) === codes[index];
    if (!same) recent[hash] = Buffer.from(codes.slice(0, length)).toString('latin1');
    return recent[hash] as string;
  };
}
