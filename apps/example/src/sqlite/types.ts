import { badValue, type ColumnType, cellText, plainDecimal, quoted, type Value } from '@rowline/core';
import { standardSyntax, type TableColumn } from '@rowline/sql';

/** SQLite takes any words as a type. The first pattern that matches says what Rowline keeps there. */
const DECLARED_TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/INT/i, { kind: 'integer', bits: 64 }],
  [/^BOOL/i, { kind: 'boolean' }],
  [/^(?:DECIMAL|NUM)/i, { kind: 'decimal', finiteOnly: true }],
  [/^JSON/i, { kind: 'json' }],
  [/^UUID/i, { kind: 'uuid' }],
  [/^TIMESTAMPTZ/i, { kind: 'timestamptz' }],
  [/^(?:TIMESTAMP|DATETIME)/i, { kind: 'timestamp' }],
  [/^DATE/i, { kind: 'date' }],
  [/^TIME/i, { kind: 'time' }],
  // The driver passes text as C strings.
  [/CHAR|CLOB|TEXT/i, { kind: 'text', refusesNul: true }],
  [/BLOB/i, { kind: 'binary' }],
  // SQLite stores NaN as NULL.
  [/REAL|FLOA|DOUB/i, { kind: 'float', bits: 64, finiteOnly: true }],
];

export function columnType(declared: string): ColumnType | undefined {
  return DECLARED_TYPES.find(([pattern]) => pattern.test(declared))?.[1];
}

/** With TEXT in its name, a column keeps text as it is. Without, `1.10` would become the float 1.1. */
export function typeName(type: ColumnType): string {
  switch (type.kind) {
    case 'integer':
      return type.bits + Number(type.unsigned ?? false) > 64 ? 'DECIMAL TEXT' : 'BIGINT';
    case 'decimal':
      return 'DECIMAL TEXT';
    case 'float':
      return 'REAL';
    case 'binary':
      return 'BLOB';
    case 'json':
    case 'array':
      return 'JSON TEXT';
    case 'boolean':
    case 'uuid':
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return type.kind.toUpperCase();
    default:
      return 'TEXT';
  }
}

/** SQLite has no typed literals. Timestamps take the form of `datetime()`, which sorts as text. */
export function literal(cell: Value, type: ColumnType): string {
  // SQLite does not always read a decimal as the nearest float.
  if (type.kind === 'float') return `rowline_float('${cell}')`;
  if (typeof cell !== 'string') return standardSyntax.literal(cell, type);
  const text = cellText(cell, type);
  const stored = type.kind.startsWith('timestamp') ? text.replace('T', ' ').replace('Z', '') : text;
  return standardSyntax.literal(stored, { kind: 'text' });
}

const NUMBER = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;

const digitsOf = (number: string): string =>
  plainDecimal(number.trim()).replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');

/** Refuses text that a column without TEXT in its type would turn into a different number. */
export function checkAffinity(value: Value, { nativeType: declared }: TableColumn): void {
  if (typeof value !== 'string' || /^$|CHAR|CLOB|TEXT/i.test(declared) || !NUMBER.test(value)) return;
  if (/^-?\d+$/.test(value) && BigInt.asIntN(64, BigInt(value)) === BigInt(value)) return;
  if (Number.isFinite(Number(value)) && digitsOf(`${Number(value)}`) === digitsOf(value)) return;
  throw badValue(`a column of type ${declared} would round ${quoted(value)} to a float`);
}
