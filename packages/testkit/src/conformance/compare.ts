import {
  type ColumnType,
  cellText,
  LosslessNumber,
  parseJson,
  plainDecimal,
  type Row,
  type Value,
} from '@rowline/core';

const withoutTrailingZeros = (decimal: string): string =>
  decimal.includes('.') ? decimal.replace(/\.?0*$/, '') : decimal;

function jsonValue(value: Value): unknown {
  if (typeof value === 'number' || typeof value === 'bigint' || value instanceof LosslessNumber) {
    return [withoutTrailingZeros(plainDecimal(value.toString()))];
  }
  if (typeof value !== 'object' || value === null) return value;
  const members = new Map(Object.entries(value).map(([key, member]) => [key, jsonValue(member)]));
  return { isArray: Array.isArray(value), members };
}

/**
 * A cell without what a database is free to change: the zeros that end a decimal, the padding of
 * fixed-length text, the offset of an instant, and the layout and key order of JSON.
 */
function comparable(cell: Value, type: ColumnType): unknown {
  if (type.kind === 'array' && Array.isArray(cell)) {
    return cell.map((item) => comparable(item, Array.isArray(item) ? type : type.element));
  }
  // Text is much quicker to compare than bytes, and easier to read in a failure.
  if (Buffer.isBuffer(cell)) return { hex: cell.toString('hex') };
  if (typeof cell !== 'string') return cell;
  if (type.kind === 'timestamptz') return cellText(cell, type);
  if (type.kind === 'decimal') return withoutTrailingZeros(cell);
  if (type.kind === 'json') return { json: jsonValue(parseJson(cell)) };
  return type.kind === 'text' && type.fixed ? cell.replace(/ +$/, '') : cell;
}

/** Rows of an id and a cell, ready for `toEqual`. */
export function comparableRows(rows: readonly Row[], type: ColumnType): [number, unknown][] {
  return rows.map(([id, cell]) => [Number(id), comparable(cell, type)]);
}
