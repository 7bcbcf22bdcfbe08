import {
  type ArrayType,
  type ColumnType,
  type Converter,
  cellText,
  converter,
  isRowlineError,
  type Value,
} from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import type { Storage } from '@rowline/sql';
import { jsonForm } from './json';
import { decimalForm, floatForm } from './numbers';
import { timeForm } from './times';

/** Gives one text for all the cells that a column would store as the same value. The cell is not null. */
export type NormalForm = (cell: Value) => string;

const TEXT: ColumnType = { kind: 'text' };

/** `storage` says what the database does to the values of a type. */
export function normalForm(type: ColumnType, storage: (type: ColumnType) => Storage): NormalForm {
  if (isTemporal(type)) return timeForm(type, storage(type).roundTime) as NormalForm;
  switch (type.kind) {
    case 'decimal':
      return decimalForm(type) as NormalForm;
    case 'float':
      return floatForm(type) as NormalForm;
    case 'json':
      return jsonForm as NormalForm;
    case 'array':
      return arrayForm(type, storage);
    case 'text':
      if (type.format?.name === 'set') return (cell) => [...new Set(`${cell}`.split(','))].sort().join();
      return type.fixed || storage(type).isPadded ? (cell) => withoutPadding(`${cell}`) : (cell) => `${cell}`;
    case 'binary':
    case 'other':
      return meaningForm(type) ?? ((cell) => cellText(cell, type));
    default:
      return (cell) => cellText(cell, type);
  }
}

function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

function arrayForm(type: ArrayType, storage: (type: ColumnType) => Storage): NormalForm {
  const element = normalForm(type.element, storage);
  const items = (item: Value): Value => {
    if (Array.isArray(item)) return item.map(items);
    return item === null ? null : element(item);
  };
  const respell = orAsItIs(converter(TEXT, type));
  return (cell) => (Array.isArray(cell) ? JSON.stringify(items(cell)) : `${respell(cell)}`);
}

/** For values that the server spells afresh: a range in its session's zone, say, or an hstore in its own order. */
function meaningForm(type: Extract<ColumnType, { kind: 'binary' | 'other' }>): NormalForm | undefined {
  const format = type.format?.name;
  if (format === 'geometry') {
    // A conversion may give well-known text for the server to read, and the server gives back its own form.
    const postgis = { kind: 'other', format: { name: 'geometry', encoding: 'postgis' } } as const;
    const mysql = { kind: 'binary', format: { name: 'geometry', encoding: 'mysql' } } as const;
    const fromText = orAsItIs(converter(TEXT, mysql));
    const isText = (cell: Value): boolean => typeof cell === 'string' && /^(?:SRID=|[a-z ]+\()/i.test(cell);
    const textOf = orAsItIs(converter(mysql, postgis));
    const ownOf = orAsItIs(converter(type, postgis));
    return (cell) => {
      const bytes = isText(cell) ? fromText(cell) : undefined;
      if (typeof bytes === 'string') return bytes;
      return cellText(bytes ? textOf(bytes) : ownOf(cell), type).toUpperCase();
    };
  }
  if (format && ['composite', 'hstore', 'interval', 'vector'].includes(format)) {
    const asJson = orAsItIs(converter(type, { kind: 'json' }));
    return (cell) => jsonForm(cellText(asJson(cell), type));
  }
  if (type.kind === 'binary' || !(type.bound || format === 'zoned-time')) return undefined;
  const respell = orAsItIs(converter(TEXT, type));
  return (cell) => `${respell(cell)}`;
}

/** A value that only its own database can read, such as a curve, is compared as that database spells it. */
function orAsItIs(convert: Converter | undefined): Converter {
  return (cell) => {
    try {
      return convert?.(cell) ?? cell;
    } catch (error) {
      if (isRowlineError(error, 'row')) return cell;
      throw error;
    }
  };
}
