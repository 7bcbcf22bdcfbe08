import type { HierarchyFormat } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import type { FormatRules } from '../convert/types';

const PATH = /^\/(?:-?\d{1,15}(?:\.-?\d{1,15})*\/)*$/;

/**
 * The encodings of one number of a path, from [MS-SSCLRT]: the lowest number that each holds, and its bits, with
 * `x` for those of the number less that lowest. One more bit follows: 1 for a slash, and 0 for a point.
 */
const ENCODINGS = (
  [
    [-281_479_271_682_120, '000100xxxxxxxxxxxxxx0xxxxxxxxxxxxxxxxxxxxx0xxxxxx0xxx0x1xxx'],
    [-4_294_971_464, '000101xxxxxxxxxxxxxxxxxxx0xxxxxx0xxx0x1xxx'],
    [-4168, '000110xxxxx0xxx0x1xxx'],
    [-72, '0010xx0x1xxx'],
    [-8, '00111xxx'],
    [0, '01xx'],
    [4, '100xx'],
    [8, '101xxx'],
    [16, '110xx0x1xxx'],
    [80, '1110xxx0xxx0x1xxx'],
    [1104, '11110xxxxx0xxx0x1xxx'],
    [5200, '111110xxxxxxxxxxxxxxxxxxx0xxxxxx0xxx0x1xxx'],
    [4_294_972_496, '111111xxxxxxxxxxxxxx0xxxxxxxxxxxxxxxxxxxxx0xxxxxx0xxx0x1xxx'],
  ] as const
).map(([lowest, pattern]) => ({
  lowest,
  pattern,
  prefix: pattern.slice(0, pattern.indexOf('x')),
  width: pattern.split('x').length - 1,
}));

/** Before a point, a number is stored one higher, so that `/1.5/` sorts after all that is below `/1/`. */
function pathOfBits(allBits: string): string {
  let path = '/';
  let bits = allBits;
  while (bits.includes('1')) {
    const encoding = ENCODINGS.find(({ prefix }) => bits.startsWith(prefix));
    if (!encoding || bits.length <= encoding.pattern.length) throw badValue('it is not a hierarchyid');
    const { lowest, pattern } = encoding;
    const digits = [...pattern].map((mark, at) => (mark === 'x' ? bits[at] : '')).join('');
    const stored = lowest + Number.parseInt(digits, 2);
    path += bits[pattern.length] === '1' ? `${stored}/` : `${stored - 1}.`;
    bits = bits.slice(pattern.length + 1);
  }
  return path;
}

function bitsOfPath(path: string): string {
  const parts = Array.from(path.matchAll(/(-?\d+)([./])/g), ([, number, separator]) => {
    const stored = Number(number) + (separator === '.' ? 1 : 0);
    const encoding = ENCODINGS.find(({ lowest, width }) => stored >= lowest && stored - lowest < 2 ** width);
    if (!encoding) throw badValue(`${quoted(path)} has a number that a hierarchyid cannot hold`);
    const digits = [...(stored - encoding.lowest).toString(2).padStart(encoding.width, '0')];
    return encoding.pattern.replace(/x/g, () => digits.shift() as string) + (separator === '/' ? '1' : '0');
  });
  const bits = parts.join('');
  return bits.padEnd(Math.ceil(bits.length / 8) * 8, '0');
}

export const hierarchyRules: FormatRules<HierarchyFormat> = {
  into(from, _to, _format, conversion) {
    const asBytes = conversion.between(from, { kind: 'binary' });
    const packBits = conversion.between({ kind: 'bits' }, { kind: 'binary' });
    return (cell) => {
      if (typeof cell === 'string' && PATH.test(cell)) return packBits(bitsOfPath(cell));
      if (from.kind === 'text') throw badValue(`${quoted(cell as string)} is not a path such as /1/2/`);
      return asBytes(cell);
    };
  },

  outOf(_from, to, _format, conversion) {
    if (to.kind === 'binary') return undefined;
    const asBits = conversion.between({ kind: 'binary' }, { kind: 'bits' });
    return { type: { kind: 'dynamic' }, read: (cell: Value) => pathOfBits(asBits(cell) as string) };
  },
};
