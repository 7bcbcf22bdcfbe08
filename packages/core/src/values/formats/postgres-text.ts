import type { ColumnType } from '../../column';
import type { Value } from '../../value';
import { isTemporal } from '../convert/times';
import type { Conversion } from '../convert/types';
import { floatText } from '../number';

const ARRAY_TOKEN = /[{}]|"([^"\\]*(?:\\.[^"\\]*)*)"|[^{},"]+/gs;

/** A canonical cell that is not null, as PostgreSQL reads it by itself or within an array or composite value. */
export function postgresText(cell: Value, type: ColumnType): string {
  if (typeof cell === 'number') return floatText(cell);
  if (Buffer.isBuffer(cell)) return `\\x${cell.toString('hex')}`;
  if (Array.isArray(cell) && type.kind === 'array') {
    const items = cell.map((item) => {
      if (item === null) return 'NULL';
      return Array.isArray(item) ? postgresText(item, type) : quoteItem(postgresText(item, type.element));
    });
    return `{${items.join()}}`;
  }
  const text = `${cell}`;
  // Where amounts have a decimal comma, the server would take a point for grouping.
  if (type.kind === 'decimal' && type.currency) return text.replace('.', type.currency.decimalSeparator);
  return isTemporal(type) && type.kind !== 'time' ? withEra(text) : text;
}

/** The reverse of `postgresText`, for the text that the server writes within a composite value. */
export function postgresReader(type: ColumnType, conversion: Conversion): (text: string) => Value {
  if (type.kind === 'text' || type.kind === 'other' || type.kind === 'json') return (text) => text;
  if (type.kind === 'array') {
    const readItem = postgresReader(type.element, conversion);
    // An array whose subscripts do not start at 1 has no form but its text.
    return (text) => (text.startsWith('{') ? readArray(text, readItem) : text);
  }
  const convert = conversion.between({ kind: 'dynamic' }, type);
  return isTemporal(type) ? (text) => convert(withoutEra(text)) : convert;
}

/** Text as one item within the text of an array, range, composite value or hstore. */
export function quoteItem(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

export function unescapeItem(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

function readArray(text: string, readItem: (text: string) => Value): Value {
  const outermost: Value[] = [];
  const open = [outermost];
  for (const [token, inQuotes] of text.matchAll(ARRAY_TOKEN)) {
    const items = open.at(-1) as Value[];
    if (token === '}') open.pop();
    else if (token === '{') {
      const inner: Value[] = [];
      items.push(inner);
      open.push(inner);
    } else items.push(token === 'NULL' ? null : readItem(unescapeItem(inQuotes ?? token)));
  }
  return outermost[0];
}

/** ISO 8601 has a year 0 and signs; PostgreSQL counts from 1 BC. */
function withEra(text: string): string {
  if (text.charCodeAt(0) >= 48 && !text.startsWith('0000')) return text;
  const [, digits, rest] = /^([+-]?\d+)(-.*)$/.exec(text) ?? [];
  if (digits === undefined) return text;
  const year = Number(digits);
  return year > 0 ? `${year}${rest}` : `${`${1 - year}`.padStart(4, '0')}${rest} BC`;
}

/** Puts PostgreSQL's years before 1 and after 9999 into ISO 8601, and leaves any other text alone. */
export function withoutEra(text: string): string {
  const [, digits = '', rest, era] = /^(\d{4,7})(-\d\d-\d\d.*?)( BC)?$/.exec(text) ?? [];
  if (digits.length <= 4 && !era) return text;
  const year = era ? 1 - Number(digits) : Number(digits);
  return `${year < 0 ? '-' : '+'}${`${Math.abs(year)}`.padStart(6, '0')}${rest}`;
}
