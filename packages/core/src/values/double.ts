import type { ByteWriter } from '../byte-writer';

/** The powers of ten that a double holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, n) => Number(`1e${n}`));

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
/** Any decimal of this many digits survives a trip through a double. */
const SAFE_DIGITS = 15;
/** Below this, JavaScript writes a number with an exponent. */
const SMALLEST_PLAIN = 1e-6;
const SPLITTER = 2 ** 27 + 1;
/** Far above the rounding error of the sums below, which are of the size of one last digit. */
const MARGIN = 1e-6;
const scratch = new DataView(new ArrayBuffer(8));

/** What rounding drops from `a * b`, exactly (Dekker's product). */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * The double whose shortest text is a decimal of 16 or 17 digits, or NaN when in doubt. It answers
 * `String(Number(text)) === text` at a tenth of the cost, and most measured values have that many digits.
 *
 * The decimal is `(head * unit + tail) / scale`: its first 15 digits, the rest, and two powers of ten.
 */
function shortestDouble(head: number, unit: number, tail: number, scale: number): number {
  const high = head * unit;
  const low = productError(head, unit) + tail;
  const guess = high / scale;
  const value = guess + (high - guess * scale - productError(guess, scale) + low) / scale;
  // From here on the unit is the decimal's last digit. `reach` is half the gap between doubles.
  const miss = high - value * scale - productError(value, scale) + low;
  const reach = halfGap(value) * scale;
  const lastDigit = tail % 10;
  const isNearest = Math.abs(miss) < Math.min(0.5, reach) - MARGIN;
  const isShortest = Math.min(lastDigit - miss, 10 - lastDigit + miss) > reach + MARGIN;
  return isNearest && isShortest ? value : Number.NaN;
}

/** Half the distance to the next double, or NaN at a power of two, where the one below is nearer. */
function halfGap(value: number): number {
  scratch.setFloat64(0, value);
  scratch.setInt32(0, scratch.getInt32(0) & 0x7ff00000);
  scratch.setInt32(4, 0);
  const power = scratch.getFloat64(0);
  return power === value ? Number.NaN : power * 2 ** -53;
}

/**
 * Reads a plain decimal by arithmetic alone, if JavaScript would write that double with just these bytes, but for
 * zeros at the end of a fraction. For any other bytes it gives NaN.
 */
export function readDouble(bytes: Uint8Array, start: number, end: number): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let point = -1;
  let digits = 0;
  let head = 0;
  let tail = 0;
  for (let at = first; at < end; at++) {
    const digit = (bytes[at] as number) - ZERO;
    if (digit < 0 || digit > 9) {
      if (bytes[at] !== POINT || point >= 0) return Number.NaN;
      point = at;
    } else if (digits < SAFE_DIGITS) {
      head = head * 10 + digit;
      if (head > 0) digits++;
    } else if (++digits <= SAFE_DIGITS + 2) tail = tail * 10 + digit;
  }
  const whole = (point < 0 ? end : point) - first;
  const places = point < 0 ? 0 : end - point - 1;
  if (whole <= 0 || whole > SAFE_DIGITS || (whole > 1 && bytes[first] === ZERO)) return Number.NaN;
  if (point === end - 1 || places >= POWERS_OF_TEN.length || digits > SAFE_DIGITS + 2) return Number.NaN;
  const scale = POWERS_OF_TEN[places] as number;
  const value =
    digits <= SAFE_DIGITS
      ? head / scale
      : shortestDouble(head, POWERS_OF_TEN[digits - SAFE_DIGITS] as number, tail, scale);
  if (!(value >= SMALLEST_PLAIN || (value === 0 && first === start))) return Number.NaN;
  return first > start ? -value : value;
}

/**
 * Writes a double as JavaScript does, without making a string. It gives false, and writes nothing, for one that
 * is very large or small, or whose shortest digits are in doubt.
 */
export function printDouble(value: number, out: ByteWriter): boolean {
  const size = Math.abs(value);
  if (!(size >= 1e-5 && size < 1e15)) return false;
  // With this many places it has 17 digits: nine in `high`, eight in `low`, and `rest` after them.
  let places = 2;
  while (size * (POWERS_OF_TEN[places] as number) < 1e16) places++;
  const scale = POWERS_OF_TEN[places] as number;
  const product = size * scale;
  let high = Math.floor(product / 1e8);
  const exactLow = product - high * 1e8 + productError(size, scale);
  const reach = halfGap(size) * scale;
  // A decimal of up to 15 digits that names this double is the nearest of 15 digits, with zeros at its end.
  let low = Math.round(exactLow / 100) * 100;
  for (let unit = 10; !(Math.abs(low - exactLow) < reach - MARGIN); unit /= 10) {
    if (unit < 1 || !(Math.abs(low - exactLow) > reach + MARGIN)) return false;
    low = Math.round(exactLow / unit) * unit;
    if (Math.abs(low - exactLow) > unit / 2 - MARGIN) return false;
  }
  const carry = Math.floor(low / 1e8);
  high += carry;
  if (high < 1e8 || high >= 1e9) return false;
  printDigits(value < 0, high | 0, (low - carry * 1e8) | 0, places, out);
  return true;
}

function printDigits(isNegative: boolean, high: number, low: number, places: number, out: ByteWriter): void {
  if (isNegative) out.byte(MINUS);
  const length = Math.max(17, places + 1) + 1;
  const start = out.claim(length);
  const { bytes } = out;
  const point = start + length - 1 - places;
  let rest = low;
  for (let at = start + length - 1, done = 0; at >= start; at--) {
    if (at === point) continue;
    const above = (rest / 10) | 0;
    bytes[at] = ZERO + rest - above * 10;
    rest = ++done === 8 ? high : above;
  }
  bytes[point] = POINT;
  let end = start + length;
  while (bytes[end - 1] === ZERO) end--;
  out.length = end - 1 === point ? point : end;
}
