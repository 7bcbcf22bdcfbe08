import { LosslessNumber, parse } from 'lossless-json';
import type { Column, ColumnType } from '../column';
import { badValue, messageOf } from '../errors';
import { JsonText, type Row, type Value } from '../value';
import { floatText, isExactNumber, isNonFiniteText } from './number';
import { formatTimestamp } from './time/format';
import { withoutOffset } from './time/offset';

/** The deepest nesting of a value that Rowline walks. It also stops a cycle. */
export const MAX_VALUE_DEPTH = 1000;

const MAYBE_INEXACT = /[\d.]{16}|\d[eE]|\.\d*0(?!\d)|\.0{6}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that JSON escapes
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

/**
 * A number that a double would change becomes a bigint if it is whole, else a `LosslessNumber`.
 *
 * @example
 * ```ts
 * import { parseJson } from '@rowline/core';
 *
 * parseJson('{"id": 9007199254740993}'); // { id: 9007199254740993n }
 * ```
 */
export function parseJson(text: string): Value {
  return parseWith(MAYBE_INEXACT.test(text) ? parseExactly : JSON.parse, text);
}

function parseExactly(text: string): Value {
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Value;
}

function parseNumber(token: string): Value {
  const number = Number(token);
  if (!/[.eE]/.test(token)) return Number.isSafeInteger(number) ? number : BigInt(token);
  return floatText(number) === token ? number : new LosslessNumber(token);
}

/** Gives back text that is JSON, and throws for any other. */
export function checkedJson(text: string): string {
  parseWith(JSON.parse, text);
  return text;
}

function parseWith(parser: (text: string) => Value, text: string): Value {
  try {
    return parser(text);
  } catch (error) {
    throw badValue(`it is not JSON: ${messageOf(error)}`);
  }
}

export function jsonString(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

export function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64');
}

export function instantOf(date: Date): string {
  const millis = date.getTime();
  if (Number.isNaN(millis)) throw badValue('it is an invalid Date');
  const seconds = Math.floor(millis / 1000);
  return formatTimestamp(seconds, (millis - seconds * 1000) * 1e6, true);
}

/**
 * The JSON text of any value, with every digit of its numbers. Bytes become base64, and a `Date` its instant in UTC.
 *
 * @example
 * ```ts
 * import { stringifyJson } from '@rowline/core';
 *
 * stringifyJson({ id: 9007199254740993n }); // '{"id":9007199254740993}'
 * ```
 */
export function stringifyJson(value: Value): string {
  return nestedJson(value, 0);
}

function nestedJson(value: Value, depth: number): string {
  if (typeof value === 'string') return jsonString(value);
  if (typeof value === 'number') return Number.isFinite(value) ? floatText(value) : `"${value}"`;
  if (typeof value === 'boolean' || typeof value === 'bigint') return `${value}`;
  if (value === null || value === undefined) return 'null';
  if (value instanceof JsonText) return value.text;
  if (isExactNumber(value)) return value.value;
  if (value instanceof Date) return `"${instantOf(value)}"`;
  if (value instanceof Uint8Array) return `"${base64(value)}"`;
  if (depth >= MAX_VALUE_DEPTH) throw badValue(`it is nested more than ${MAX_VALUE_DEPTH} deep`);
  if (Array.isArray(value)) return `[${Array.from(value, (item) => nestedJson(item, depth + 1)).join()}]`;
  const custom = (value as { toJSON?: unknown }).toJSON;
  if (typeof custom === 'function') return nestedJson(custom.call(value), depth + 1);
  // JSON.stringify would write a Map, a Set or a Promise as {}.
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag !== 'Object') throw badValue(`a ${tag} has no JSON form`);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([name, field]) => `${jsonString(name)}:${nestedJson(field, depth + 1)}`).join()}}`;
}

/** In JSON text a line break can only be white space, so it can go without changing the value. */
function oneLine(json: string): string {
  return json.replace(/[\n\r]/g, ' ');
}

/** Gives the JSON form, on one line, of a cell that is not null. */
export function jsonEncoder(type: ColumnType): (cell: Value) => string {
  switch (type.kind) {
    case 'decimal':
      return (cell) => (isNonFiniteText(cell as string) ? `"${cell}"` : (cell as string));
    case 'float':
      return (cell) => (Number.isFinite(cell) ? floatText(cell as number) : `"${cell}"`);
    case 'integer':
    case 'boolean':
      return (cell) => `${cell}`;
    case 'date':
    case 'time':
    case 'timestamp':
    case 'uuid':
    case 'bits':
      return (cell) => `"${cell}"`;
    case 'timestamptz':
      return (cell) => `"${withoutOffset(cell as string)}"`;
    case 'json':
      return (cell) => oneLine(cell as string);
    case 'array': {
      const element = jsonEncoder(type.element);
      const item = (cell: Value): string => {
        if (cell === null) return 'null';
        return Array.isArray(cell) ? `[${cell.map(item).join()}]` : element(cell);
      };
      return (cell) => (typeof cell === 'string' ? jsonString(cell) : item(cell));
    }
    case 'dynamic':
      return (cell) => (typeof cell === 'object' ? oneLine(stringifyJson(cell)) : stringifyJson(cell));
    default:
      return (cell) => stringifyJson(cell);
  }
}

/**
 * A row as a JSON object. It never throws, because it describes rows that are at fault.
 *
 * @example
 * ```ts
 * import { recordJson } from '@rowline/core';
 *
 * recordJson([{ name: 'price', type: { kind: 'decimal' } }], ['12.50']); // '{"price":12.50}'
 * ```
 */
export function recordJson(columns: readonly Column[], row: Row): string {
  const fields = columns.flatMap(({ name, type }, index) => {
    const cell = row[index];
    return cell === undefined ? [] : `${jsonString(name)}:${cell === null ? 'null' : describe(cell, type)}`;
  });
  return `{${fields.join()}}`;
}

function describe(cell: Value, type: ColumnType): string {
  try {
    return jsonEncoder(type)(cell);
  } catch (error) {
    return jsonString(`<${messageOf(error)}>`);
  }
}

/**
 * The text of a cell that is not null: its JSON form, without the quotes of a string.
 *
 * @example
 * ```ts
 * import { cellText } from '@rowline/core';
 *
 * cellText([1, 2], { kind: 'array', element: { kind: 'integer', bits: 32 } }); // '[1,2]'
 * ```
 */
export function cellText(cell: Value, type: ColumnType): string {
  if (typeof cell === 'string') return type.kind === 'timestamptz' ? withoutOffset(cell) : cell;
  if (typeof cell === 'number') return floatText(cell);
  if (cell instanceof Date) return instantOf(cell);
  if (cell instanceof Uint8Array) return base64(cell);
  const json = type.kind === 'array' ? jsonEncoder(type)(cell) : stringifyJson(cell);
  // An object such as a URL gives a string for itself.
  return json[0] === '"' ? JSON.parse(json) : json;
}
