import { isDeepStrictEqual } from 'node:util';
import type { ArrayType, ColumnType, Format, OtherType } from '../../column';
import { badValue, quoted } from '../../errors';
import { JsonText, type Value } from '../../value';
import { literalRewriter } from '../formats/literal';
import { formatOf } from '../formats/portable-type';
import { rulesOf } from '../formats/rules';
import { cellText, jsonEncoder, parseJson } from '../json';
import { isMissingMark } from '../spelling';
import { withoutOffset } from '../time/offset';
import { toBits, toBoolean, toDecimal, toFloat, toInteger } from './numbers';
import { toBinary, toJson, toText, toUuid } from './text';
import { toTemporal } from './times';
import type { Conversion, ConversionOptions, Converter, Reading } from './types';

export type { ConversionOptions, Converter };

/** `{1,2}` or `[0:1]={1,2}`: the database's own text. */
const ARRAY_TEXT = /^\s*(?:\{|\[-?\d+:)/;
/** Above the six dimensions that PostgreSQL allows. */
const MOST_DIMENSIONS = 16;

const unchanged: Converter = (cell) => cell;

/**
 * From the canonical cells of one type to those of another; `undefined` if they can pass as they are.
 *
 * @example
 * import { converter } from '@rowline/core';
 *
 * const convert = converter({ kind: 'text' }, { kind: 'integer', bits: 32 });
 * console.log(convert?.('42')); // 42
 */
export function converter(
  from: ColumnType,
  to: ColumnType,
  options: ConversionOptions = {},
): Converter | undefined {
  const between = (source: ColumnType, target: ColumnType): Converter =>
    converter(source, target, options) ?? unchanged;
  const conversion = { options, between };
  const convert = byMeaning(from, to, conversion) ?? byKind(from, to, conversion);
  if (!convert || from.kind !== 'spelled' || mayBeEmpty(to)) return convert;
  const readsMarks = to.kind !== 'json';
  return (cell) => {
    const text = (cell as string).trim();
    // A file that quotes every cell writes a missing number as "".
    return text === '' || (readsMarks && isMissingMark(text)) ? null : convert(cell);
  };
}

function mayBeEmpty(type: ColumnType): boolean {
  const format = formatOf(type)?.name ?? '';
  if (['geometry', 'interval', 'vector', 'zoned-time', 'composite'].includes(format)) return false;
  return ['text', 'binary', 'other'].includes(type.kind) || (type.kind === 'bits' && !type.fixed);
}

/** For a pair of types that spell one meaning in two ways. */
function byMeaning(from: ColumnType, to: ColumnType, conversion: Conversion): Converter | undefined {
  const source = formatOf(from);
  const target = formatOf(to);
  if (source && from.kind === to.kind && isDeepStrictEqual(source, target)) return undefined;

  const through = ({ type, read }: Reading): Converter => {
    const convert = conversion.between(type, to);
    return (cell) => convert(read(cell));
  };
  if (from.kind === 'json' && !takesDocuments(to, target)) {
    return through({ type: { kind: 'dynamic' }, read: jsonContent });
  }
  if (from.kind === 'timestamptz' && from.keepsOffset && !('keepsOffset' in to && to.keepsOffset)) {
    return through({ type: { ...from, keepsOffset: false }, read: (cell) => withoutOffset(cell as string) });
  }
  const convert = target && rulesOf(target).into?.(from, to, target, conversion);
  if (convert) return convert;
  const reading = source && rulesOf(source).outOf?.(from, to, source, conversion);
  return reading && through(reading);
}

/** Any other column takes what the document holds: a date column takes the JSON string `"2026-07-23"`. */
function takesDocuments({ kind }: ColumnType, format: Format | undefined): boolean {
  return !format && ['json', 'text', 'binary', 'array'].includes(kind);
}

function jsonContent(cell: Value): Value {
  const value = parseJson(cell as string);
  if (value === null) throw badValue('it is the JSON value null, which only a JSON or text column can hold');
  return value;
}

function byKind(from: ColumnType, to: ColumnType, conversion: Conversion): Converter | undefined {
  switch (to.kind) {
    case 'boolean':
      return toBoolean(from);
    case 'integer':
      return toInteger(from, to);
    case 'decimal':
      return toDecimal(from, to, conversion.options.makesColumns);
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
      return arrayToJson(from, conversion) ?? toJson(from);
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return toTemporal(from, to, conversion.options);
    case 'array':
      return toArray(from, to, conversion);
    case 'other':
      return toOther(from, to, conversion);
    default:
      return from.kind === 'other' ? undefined : toText(from, {});
  }
}

/** For an array whose elements each have a meaning of their own in JSON, as composite values have. */
function arrayToJson(from: ColumnType, conversion: Conversion): Converter | undefined {
  if (from.kind !== 'array' || !formatOf(from.element)) return undefined;
  const documents = { kind: 'array', element: { kind: 'json' } } as const;
  const convert = conversion.between(from, documents);
  const encode = jsonEncoder(documents);
  return (cell) => encode(convert(cell));
}

function toOther(from: ColumnType, to: OtherType, conversion: Conversion): Converter | undefined {
  if (from.kind === 'other' && isDeepStrictEqual(from.bound, to.bound)) return undefined;
  const asText = toText(from, {});
  const rewrite = to.bound && literalRewriter(from, to, conversion);
  return rewrite ? (cell) => rewrite((asText ? asText(cell) : cell) as string) : asText;
}

function toArray(from: ColumnType, to: ArrayType, conversion: Conversion): Converter | undefined {
  const sourceElement: ColumnType = from.kind === 'array' ? from.element : { kind: 'dynamic' };
  const element = converter(sourceElement, to.element, conversion.options);
  if (!element) return undefined;
  // Among untyped JSON documents and vectors, an inner array is an element and not a dimension.
  const holdsArrays = to.element.kind === 'json' || formatOf(to.element)?.name === 'vector';
  const nests = from.kind === 'array' || !holdsArrays;
  const items = (array: readonly Value[], depth: number): Value[] => {
    if (depth > MOST_DIMENSIONS) throw badValue(`it has more than ${MOST_DIMENSIONS} dimensions`);
    return Array.from(array, (item) => {
      if (item === null || item === undefined) return null;
      return nests && Array.isArray(item) ? items(item, depth + 1) : element(item);
    });
  };
  const rewrite = literalRewriter(from, to, conversion) ?? ((text: string): string => text);
  return (cell) => {
    const text = cell instanceof JsonText ? cell.text : cell;
    if (typeof cell === 'string' && from.kind !== 'json' && ARRAY_TEXT.test(cell)) return rewrite(cell);
    const value = typeof text === 'string' ? parseJson(text) : text;
    if (typeof value === 'string' && ARRAY_TEXT.test(value)) return rewrite(value);
    if (!Array.isArray(value)) throw badValue(`${quoted(cellText(cell, from))} is not an array`);
    return items(value, 1);
  };
}
