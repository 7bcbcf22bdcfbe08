import { JsonText, type Value } from '../../value';
import { parseJson } from '../json';
import { isExactNumber } from '../number';

type Fields = { readonly [field: string]: Value };

const JSON_OBJECT_TEXT = /^\s*\{\s*["}]/;

/** The fields of a cell that is an object, or the JSON text of one. */
export function objectIn(cell: Value): Fields | undefined {
  const text = cell instanceof JsonText ? cell.text : cell;
  if (typeof text === 'string') return JSON_OBJECT_TEXT.test(text) ? (parseJson(text) as Fields) : undefined;
  const isObject = Object.prototype.toString.call(cell) === '[object Object]' && !isExactNumber(cell);
  return isObject ? (cell as Fields) : undefined;
}

/** The items of a cell that is an array, or one kept as `JsonText`. */
export function arrayIn(cell: Value): readonly Value[] | undefined {
  const value = cell instanceof JsonText ? parseJson(cell.text) : cell;
  return Array.isArray(value) ? value : undefined;
}
