import type { ColumnType, Value } from '@rowline/core';
import { floatText, isTemporal, literalItem } from '@rowline/core/internal';

/** A canonical cell that is not null, as PostgreSQL reads it whatever the session's settings. */
export function textForm(cell: Value, type: ColumnType): string {
  if (typeof cell === 'string') return isTemporal(type) && type.kind !== 'time' ? withEra(cell) : cell;
  if (typeof cell === 'number') return floatText(cell);
  if (Buffer.isBuffer(cell)) return `\\x${cell.toString('hex')}`;
  if (type.kind === 'array') return arrayText(cell as readonly Value[], type.element);
  return `${cell}`;
}

export function arrayText(items: readonly Value[], element: ColumnType): string {
  const texts = items.map((item) => {
    if (item === null) return 'NULL';
    return Array.isArray(item) ? arrayText(item, element) : literalItem(textForm(item, element));
  });
  return `{${texts.join()}}`;
}

/** ISO 8601 has a year 0 and signs; PostgreSQL counts from 1 BC. */
function withEra(text: string): string {
  if (text.charCodeAt(0) >= 48 && !text.startsWith('0000')) return text;
  const [, digits, rest] = /^([+-]?\d+)(-.*)$/.exec(text) ?? [];
  if (digits === undefined) return text;
  const year = Number(digits);
  return year > 0 ? `${year}${rest}` : `${`${1 - year}`.padStart(4, '0')}${rest} BC`;
}
