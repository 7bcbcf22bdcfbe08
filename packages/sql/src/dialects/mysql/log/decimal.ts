import { unreadableLog } from '../../../log/errors';
import type { Bytes } from './bytes';

const GROUP_DIGITS = 9;
/** For a group of so many digits. */
const GROUP_BYTES = [0, 1, 1, 2, 2, 3, 3, 4, 4, 4];

/**
 * Reads a DECIMAL, which is stored in groups of nine digits outwards from the point. Its first bit is set if it is
 * positive, and a negative one has all its bits turned over.
 */
export function decimalReader(precision: number, scale: number): (bytes: Bytes) => string {
  if (precision === 0 || scale > precision) throw unreadableLog('a DECIMAL has no digits');
  const groupsOf = (digits: number): number[] => [
    ...new Array<number>(Math.floor(digits / GROUP_DIGITS)).fill(GROUP_DIGITS),
    ...(digits % GROUP_DIGITS > 0 ? [digits % GROUP_DIGITS] : []),
  ];
  const groups = [...groupsOf(precision - scale).reverse(), ...groupsOf(scale)];
  return (bytes) => {
    const isNegative = ((bytes.data[bytes.at] as number) & 0x80) === 0;
    let digits = '';
    for (const count of groups) {
      const size = GROUP_BYTES[count] as number;
      let value = bytes.uintBE(size);
      const signBit = 2 ** (8 * size - 1);
      if (isNegative) value = 2 * signBit - 1 - value;
      if (digits === '') value -= signBit;
      if (value >= 10 ** count) throw unreadableLog('a DECIMAL is damaged');
      digits += `${value}`.padStart(count, '0');
    }
    const point = precision - scale;
    let first = 0;
    while (first < point && digits[first] === '0') first++;
    const whole = digits.slice(first, point) || '0';
    return `${isNegative ? '-' : ''}${whole}${scale > 0 ? `.${digits.slice(point)}` : ''}`;
  };
}
