import { badValue, type ColumnType, cellText, converter, quoted, type Row, type Value } from '@rowline/core';
import {
  type DecimalLimits,
  INFERRED_TYPES,
  type InferredKind,
  inferKind,
  isUntyped,
  plainDecimal,
  portableType,
  widerKind,
} from '@rowline/core/internal';
import { type SchemaElement, type Storage, storageOf } from './storage';

/** The cells of one column in some rows. */
export interface Sample {
  readonly type: ColumnType;
  readonly cells: Row;
}

/** A column of the file. Its type is fixed by the first row group. */
export interface FileColumn {
  readonly name: string;
  readonly type: ColumnType;
  /** Its own element, and those that are nested in it. */
  readonly elements: readonly SchemaElement[];
  /** How to store the cells, other than null, of a source's column. */
  storeFrom(from: ColumnType): Storage['store'];
}

/** What a double holds, since that is where the longest numbers go. */
const NUMBERS: DecimalLimits = { wholeDigits: 309, scale: 340 };
/** Numbers with more decimal places than amounts have are measurements, whose later ones may have more still. */
const MOST_INFERRED_SCALE = 9;
const TEXT: ColumnType = { kind: 'text' };
const DECIMAL: ColumnType = { kind: 'decimal' };

export function fileColumn(name: string, samples: readonly Sample[], inferTypes: boolean): FileColumn {
  const declared = samples.find(({ type }) => !isUntyped(type))?.type;
  const kind = declared || !inferTypes ? undefined : inferredKind(samples);
  const type = portableType(declared ?? inferredType(kind, samples));
  const depth = type.kind === 'array' ? depthOf(samples) : 0;
  const { element, store } = storageOf(type.kind === 'array' ? portableType(type.element) : type);
  const storeCell = depth > 0 ? listStore(store, depth) : store;
  const target = type.kind === 'array' ? { ...type, element: portableType(type.element) } : type;
  return {
    name,
    type,
    elements: listElements(name, element, depth),
    storeFrom(from) {
      const convert = from === type && type.kind !== 'array' ? undefined : converter(from, target);
      const check = kind && isUntyped(from) ? fitCheck(kind, from, type) : undefined;
      if (!convert) return storeCell;
      return (cell) => {
        check?.(cell);
        const converted = convert(cell);
        return converted === null ? null : storeCell(converted);
      };
    },
  };
}

function inferredKind(samples: readonly Sample[]): InferredKind | undefined {
  let kind: InferredKind | undefined;
  for (const { type, cells } of samples) {
    for (const cell of cells) kind = widerKind(kind, inferKind(cell, type, NUMBERS));
  }
  return kind;
}

function inferredType(kind: InferredKind | undefined, samples: readonly Sample[]): ColumnType {
  if (kind !== 'decimal') return INFERRED_TYPES[kind ?? 'text'];
  let scale = 0;
  let wholeDigits = 0;
  let fitsDouble = true;
  for (const { type, cells } of samples) {
    const toDecimal = converter(type, DECIMAL) as (cell: Value) => string | null;
    for (const cell of cells) {
      const text = cell === null || cell === undefined ? null : toDecimal(cell);
      if (text === null) continue;
      const [whole = '', fraction = ''] = text.split('.');
      scale = Math.max(scale, fraction.length);
      wholeDigits = Math.max(wholeDigits, /\d/.test(whole) ? whole.length : Number.POSITIVE_INFINITY);
      fitsDouble &&= survivesDouble(text);
    }
  }
  if (scale <= MOST_INFERRED_SCALE && wholeDigits + scale <= 38) return { kind, precision: 38, scale };
  return fitsDouble ? { kind: 'float', bits: 64 } : TEXT;
}

/** Whether the nearest double is written with the same digits. */
function survivesDouble(plain: string): boolean {
  const number = Number(plain);
  if (number === 0 || !Number.isFinite(number)) return !/[1-9]/.test(plain);
  return plainDecimal(`${number}`) === (plain.includes('.') ? plain.replace(/\.?0*$/, '') : plain);
}

/** Conversion alone would take `007` for 7, and round to a double. */
function fitCheck(
  kind: InferredKind,
  from: ColumnType,
  type: ColumnType,
): ((cell: Value) => void) | undefined {
  if (type.kind === 'text' || type.kind === 'json') return undefined;
  const toDecimal = converter(from, DECIMAL) as (cell: Value) => string | null;
  return (cell) => {
    const fits = widerKind(kind, inferKind(cell, from, NUMBERS)) === kind;
    if (fits && (type.kind !== 'float' || survivesDouble(toDecimal(cell) ?? '0'))) return;
    throw badValue(
      `${quoted(cellText(cell, from))} is not of the type ${type.kind}, which the first rows showed`,
    );
  };
}

/** A database's array type does not say how many dimensions its values have. */
function depthOf(samples: readonly Sample[]): number {
  const first = samples.flatMap(({ cells }) => cells).find((cell) => Array.isArray(cell) && cell.length > 0);
  let depth = 0;
  for (let value = first; Array.isArray(value); value = value[0]) depth++;
  return Math.max(depth, 1);
}

function listElements(name: string, leaf: Storage['element'], depth: number): SchemaElement[] {
  if (depth === 0) return [{ ...leaf, name, repetition_type: 'OPTIONAL' }];
  return [
    {
      name,
      repetition_type: 'OPTIONAL',
      converted_type: 'LIST',
      logical_type: { type: 'LIST' },
      num_children: 1,
    },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...listElements('element', leaf, depth - 1),
  ];
}

function listStore(store: Storage['store'], depth: number): Storage['store'] {
  const storeAt = (cell: Value, level: number): unknown => {
    if (cell === null) return null;
    if (Array.isArray(cell) !== level < depth) {
      throw badValue(
        `it is not an array of ${depth} dimension${depth > 1 ? 's' : ''}, counted from 1, as the first rows are`,
      );
    }
    return Array.isArray(cell) ? cell.map((item) => storeAt(item, level + 1)) : store(cell);
  };
  return (cell) => storeAt(cell, 0);
}
