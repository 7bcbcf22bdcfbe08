import type { Column, ColumnType, Row, Value } from '@rowline/core';
import { stableText } from '@rowline/core/internal';

/**
 * Hashes some cells of a row to a whole number of 53 bits. Checkpoints hold these hashes, so they must never
 * change. They depend on the order of `places` but on no name, and a NULL at the end adds nothing.
 *
 * They are not cryptographic: a call into `crypto` for each row would cost more than reading it.
 */
export function rowHasher(columns: readonly Column[], places: readonly number[]): (row: Row) => number {
  const types = places.map((place) => (columns[place] as Column).type);
  return (row) => {
    low = 1;
    high = 2;
    for (let index = 0; index < places.length; index++) {
      const cell = row[places[index] as number];
      if (cell === null) continue;
      absorb(~index);
      absorbCell(cell, types[index] as ColumnType);
    }
    const first = mix(low);
    return (mix(high ^ first) >>> 11) * 2 ** 32 + (first >>> 0);
  };
}

let low = 0;
let high = 0;

function absorbCell(cell: Value, type: ColumnType): void {
  // By its value, so that a column can be widened.
  const integer = type.kind === 'integer' ? Number(cell) : Number.NaN;
  if (Number.isSafeInteger(integer)) {
    absorb(integer | 0);
    absorb(Math.floor(integer / 2 ** 32));
    return;
  }
  const text = stableText(cell, type);
  // Past the end, charCodeAt gives NaN, which a shift reads as 0.
  for (let at = 0; at < text.length; at += 2) absorb(text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16));
  absorb(text.length);
}

function absorb(word: number): void {
  low = Math.imul(low ^ word, 0x9e3779b1);
  low ^= low >>> 15;
  high = Math.imul(high + word, 0x85ebca77) + low;
  high ^= high >>> 13;
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}
