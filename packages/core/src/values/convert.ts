import type { ArrayType, ColumnType } from '../column';
import { badValue, quoted } from '../errors';
import { JsonText, type Value } from '../value';
import { timeSettler } from './convert-literal';
import { toBits, toBoolean, toDecimal, toFloat, toInteger } from './convert-number';
import { toBinary, toJson, toText, toUuid } from './convert-text';
import { toTemporal } from './convert-time';
import { cellText, parseJson } from './json';
import { respellNumber } from './spelling';

/** Takes a cell that is neither null nor absent. Throws an error of kind `row` if the target cannot hold it. */
export type Converter = (cell: Value) => Value;

export interface ConversionOptions {
  /** The zone of the zone-less side, between a column with a zone and one without. UTC unless given. */
  readonly timeZone?: string;
  /** `NULL` writes NULL for a zero date that the target cannot hold. */
  readonly zeroDates?: 'REJECT' | 'NULL';
  /** The column may have been made for these values, with a scale that no user declared. */
  readonly makesColumns?: boolean;
}

const BARE_NUMBER = /^[\s\d.,'()+-]+$/;
/** `{1,2}` or `[0:1]={1,2}`: the database's own text. */
const ARRAY_TEXT = /^\s*(?:\{|\[-?\d+:)/;
/** Above the six dimensions that PostgreSQL allows. */
const MOST_DIMENSIONS = 16;

/** From the canonical cells of one type to those of another; `undefined` if they can pass as they are. */
export function converter(
  from: ColumnType,
  to: ColumnType,
  options: ConversionOptions = {},
): Converter | undefined {
  const convert = converterByKind(from, to, options);
  const mayBeEmpty = ['text', 'binary', 'other'].includes(to.kind) || (to.kind === 'bits' && !to.fixed);
  if (!convert || from.kind !== 'spelled' || mayBeEmpty) return convert;
  // A file that quotes every cell writes a missing number as "".
  return (cell) => ((cell as string).trim() === '' ? null : convert(cell));
}

function converterByKind(
  from: ColumnType,
  to: ColumnType,
  options: ConversionOptions,
): Converter | undefined {
  switch (to.kind) {
    case 'boolean':
      return toBoolean(from);
    case 'integer':
      return toInteger(from, to);
    case 'decimal':
      return toDecimal(from, to, options.makesColumns);
    case 'float':
      return toFloat(from, to);
    case 'bits':
      return toBits(from, to);
    case 'text':
      return toText(from, to);
    case 'binary':
      return toBinary(from, to);
    case 'uuid':
      return toUuid(from);
    case 'json':
      return toJson(from);
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return toTemporal(from, to, options);
    case 'array':
      return toArray(from, to, options);
    default:
      return toOther(from, to, options);
  }
}

function toOther(from: ColumnType, to: ColumnType, options: ConversionOptions): Converter | undefined {
  if (from.kind === 'other') return undefined;
  if (to.kind === 'other' && to.isAmount && from.kind === 'spelled') {
    return (cell) => (BARE_NUMBER.test(cell as string) ? respellNumber(cell as string, from) : cell);
  }
  const asText = toText(from, {});
  const settle = timeSettler(from, to, options);
  return settle ? (cell) => settle((asText ? asText(cell) : cell) as string) : asText;
}

function toArray(from: ColumnType, to: ArrayType, options: ConversionOptions): Converter | undefined {
  const element = converter(from.kind === 'array' ? from.element : { kind: 'dynamic' }, to.element, options);
  if (!element) return undefined;
  // Among untyped JSON documents, an inner array is a document and not a dimension.
  const nests = from.kind === 'array' || to.element.kind !== 'json';
  const items = (array: readonly Value[], depth: number): Value[] => {
    if (depth > MOST_DIMENSIONS) throw badValue(`it has more than ${MOST_DIMENSIONS} dimensions`);
    return Array.from(array, (item) => {
      if (item === null || item === undefined) return null;
      return nests && Array.isArray(item) ? items(item, depth + 1) : element(item);
    });
  };
  const settle = timeSettler(from, to, options) ?? ((text: string): string => text);
  return (cell) => {
    const text = cell instanceof JsonText ? cell.text : cell;
    if (typeof cell === 'string' && from.kind !== 'json' && ARRAY_TEXT.test(cell)) return settle(cell);
    const value = typeof text === 'string' ? parseJson(text) : text;
    if (typeof value === 'string' && ARRAY_TEXT.test(value)) return settle(value);
    if (!Array.isArray(value)) throw badValue(`${quoted(cellText(cell, from))} is not an array`);
    return items(value, 1);
  };
}
