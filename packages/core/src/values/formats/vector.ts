import type { ColumnType, VectorFormat } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import type { Conversion, FormatRules } from '../convert/types';
import { cellText } from '../json';
import { floatText, shortestFloat32 } from '../number';
import { formatOf } from './portable-type';
import { arrayIn } from './structured';

const FLOAT_BYTES = 4;
const DENSE = /^\s*[[{]([^[\]{}:]*)[\]}]\s*$/;
const SPARSE = /^\s*\{([^{}]*)\}\/(\d+)\s*$/;
/** Far above what a dense vector holds in any database. pgvector's sparse ones reach a billion. */
const MOST_DIMENSIONS = 1_000_000;

function unpack(bytes: Buffer): number[] {
  if (bytes.length % FLOAT_BYTES !== 0) throw badValue(`its ${bytes.length} bytes are not 32-bit floats`);
  const length = bytes.length / FLOAT_BYTES;
  return Array.from({ length }, (_, at) => shortestFloat32(bytes.readFloatLE(at * FLOAT_BYTES)));
}

function pack(numbers: readonly number[]): Buffer {
  const bytes = Buffer.alloc(numbers.length * FLOAT_BYTES);
  for (const [at, number] of numbers.entries()) bytes.writeFloatLE(number, at * FLOAT_BYTES);
  return bytes;
}

const listItems = (list: string): string[] => (list.trim() === '' ? [] : list.split(','));

function expand(entries: string, dimensions: number): Value[] {
  if (dimensions > MOST_DIMENSIONS) throw badValue(`it has more than ${MOST_DIMENSIONS} dimensions`);
  const items = new Array<Value>(dimensions).fill(0);
  for (const entry of listItems(entries)) {
    const [position, value] = entry.split(':');
    const at = Number(position) - 1;
    if (!value || items[at] === undefined) throw badValue(`${quoted(entry)} is not an entry of the vector`);
    items[at] = value;
  }
  return items;
}

function sparseText(numbers: readonly number[]): string {
  const entries = numbers.flatMap((number, at) => (number === 0 ? [] : `${at + 1}:${floatText(number)}`));
  return `{${entries.join()}}/${numbers.length}`;
}

/** Reads a vector in any spelling: an array, the text of one, or packed floats as bytes or Base64. */
function numbersReader(from: ColumnType, bits: 32 | 64, conversion: Conversion): (cell: Value) => number[] {
  const asFloat = conversion.between({ kind: 'dynamic' }, { kind: 'float', bits, finiteOnly: true });
  const asBytes = conversion.between({ kind: 'dynamic' }, { kind: 'binary' });
  const itemsOf = (cell: Value): readonly Value[] => {
    if (cell instanceof Uint8Array) return unpack(asBytes(cell) as Buffer);
    const array = arrayIn(cell);
    if (array) return array;
    const text = cellText(cell, from);
    const [, list] = DENSE.exec(text) ?? [];
    if (list !== undefined) return listItems(list);
    const [, entries, dimensions] = SPARSE.exec(text) ?? [];
    if (entries !== undefined) return expand(entries, Number(dimensions));
    // Only records and files give bytes as Base64.
    const mayBeBytes = typeof cell === 'string' && (from.kind === 'dynamic' || from.kind === 'spelled');
    if (mayBeBytes && /^[\w+/=\\]+$/.test(text)) return unpack(asBytes(text) as Buffer);
    throw badValue(`${quoted(text)} is not a vector`);
  };
  return (cell) => itemsOf(cell).map((item) => asFloat(item) as number);
}

export const vectorRules: FormatRules<VectorFormat> = {
  into(from, to, { sparse }, conversion) {
    const numbersOf = numbersReader(from, to.kind === 'binary' ? 32 : 64, conversion);
    if (to.kind === 'binary') return (cell) => pack(numbersOf(cell));
    if (!sparse) return (cell) => `[${numbersOf(cell).map(floatText).join()}]`;
    return (cell) => (typeof cell === 'string' && SPARSE.test(cell) ? cell : sparseText(numbersOf(cell)));
  },

  outOf(from, to, _format, conversion) {
    const keepsSpelling =
      from.kind === 'binary' ? to.kind === 'binary' : to.kind === 'text' || to.kind === 'other';
    if (keepsSpelling && !formatOf(to)) return undefined;
    const read = numbersReader(from, 64, conversion);
    if (to.kind === 'binary') return { type: { kind: 'binary' }, read: (cell) => pack(read(cell)) };
    return { type: { kind: 'array', element: { kind: 'float', bits: 64, finiteOnly: true } }, read };
  },
};
