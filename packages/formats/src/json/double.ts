/** The powers of ten that a double holds exactly. */
export const POWERS_OF_TEN: Float64Array = Float64Array.from({ length: 23 }, (_, n) => Number(`1e${n}`));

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
export function shortestDouble(head: number, unit: number, tail: number, scale: number): number {
  const high = head * unit;
  const low = productError(head, unit) + tail;
  const guess = high / scale;
  const value = guess + (high - guess * scale - productError(guess, scale) + low) / scale;
  // From here on the unit is the decimal's last digit. `reach` is half the gap between doubles.
  const miss = high - value * scale - productError(value, scale) + low;
  scratch.setFloat64(0, value);
  scratch.setInt32(0, scratch.getInt32(0) & 0x7ff00000);
  scratch.setInt32(4, 0);
  const reach = scratch.getFloat64(0) * 2 ** -53 * scale;
  const lastDigit = tail % 10;
  const isNearest = Math.abs(miss) < Math.min(0.5, reach) - MARGIN;
  const isShortest = Math.min(lastDigit - miss, 10 - lastDigit + miss) > reach + MARGIN;
  return isNearest && isShortest ? value : Number.NaN;
}
