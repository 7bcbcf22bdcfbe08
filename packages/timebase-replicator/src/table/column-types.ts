import { type Column, type ColumnType, cellText, plainDecimal, quoted } from '@rowline/core';
import type { CellCheck, FieldType } from '@rowline/timebase';

/** The types that the replicator gives columns, as PostgreSQL's catalogue spells them. */
const INTEGER = 'integer';
const BIGINT = 'bigint';
const FIXED_DECIMAL = 'numeric(36,18)';
const DECIMAL = 'numeric';
const CHAR = 'character(1)';
const VARCHAR = 'character varying';
export const JSON_TYPE = 'json';
const OTHERS = {
  boolean: 'boolean',
  binary: 'bytea',
  dateTime: 'timestamp without time zone',
  timeOfDay: 'time without time zone',
} as const;

/** The whole years of a TIMESTAMP, 4713 BC to AD 294276, counted with a year 0. */
const FIRST_YEAR = -4712;
const LAST_YEAR = 294_276;

const NUMBERS: readonly string[] = [INTEGER, BIGINT, FIXED_DECIMAL, DECIMAL];
const OURS: readonly string[] = [...NUMBERS, CHAR, VARCHAR, JSON_TYPE, ...Object.values(OTHERS)];

/** The type of a column for fields of all these types. */
export function sqlType(types: readonly FieldType[]): string {
  return types.map(sqlTypeOf).reduce(widen);
}

function sqlTypeOf(type: FieldType): string {
  switch (type.kind) {
    case 'integer':
      return /^INT(?:8|16|32)$/.test(type.encoding) ? INTEGER : BIGINT;
    case 'decimal64':
      return FIXED_DECIMAL;
    case 'float':
      return DECIMAL;
    case 'char':
      return CHAR;
    case 'utf8':
    case 'alphanumeric':
    case 'enum':
      return VARCHAR;
    case 'array':
    case 'object':
      return JSON_TYPE;
    default:
      return OTHERS[type.kind];
  }
}

/** The narrowest type that holds every value of both. A type that the user chose is left as it is. */
export function widen(existing: string, wanted: string): string {
  if (existing === wanted || !OURS.includes(existing)) return existing;
  if (!NUMBERS.includes(existing) || !NUMBERS.includes(wanted)) return VARCHAR;
  if (existing === INTEGER) return wanted;
  return wanted === INTEGER ? existing : DECIMAL;
}

/** SQL for a column's values in a wider type. As text, they read like those that arrive afterwards. */
export function widened(column: string, from: string, to: string): string {
  if (to !== VARCHAR) return `${column}::${to}`;
  if (from === OTHERS.binary) return `translate(encode(${column}, 'base64'), chr(10), '')`;
  if (from === JSON_TYPE) return `${column}::text`;
  // A plain cast would drop a CHAR that is a space.
  return `to_json(${from === FIXED_DECIMAL ? `trim_scale(${column})` : column}) #>> '{}'`;
}

/**
 * Finds the values that a column would refuse, or change without a word. The sink would catch the former,
 * but only a source that knows its own rejects can tell whether the table still matches the stream.
 */
export function checkFor({ type: from }: Column, to: ColumnType): CellCheck | undefined {
  if (to.kind === 'text' && from.kind === 'text') return checkText as CellCheck;
  if (to.kind === 'time') return checkTime as CellCheck;
  if (to.kind === 'timestamp') return checkTimestamp as CellCheck;
  if (to.kind !== 'decimal' || to.precision === undefined) return undefined;
  const { precision, scale = 0 } = to;
  const mostWhole = precision - scale;
  // Text this short has too few digits to break either limit, apart from an infinity.
  const surelyFits = from.kind === 'decimal' ? Math.min(mostWhole, scale + 2) : 0;
  return (cell) => {
    const text = cellText(cell, from);
    if (text.endsWith('y')) return `DECIMAL(${precision},${scale}) cannot hold ${text}`;
    if (text.length <= surelyFits || text === 'NaN') return undefined;
    const [, whole = '', fraction = ''] = /^-?0*(\d*)\.?(\d*?)0*$/.exec(plainDecimal(text)) ?? [];
    if (whole.length <= mostWhole && fraction.length <= scale) return undefined;
    const limit = whole.length > mostWhole ? `${mostWhole} digits before` : `${scale} digits after`;
    return `${quoted(text)} has more than ${limit} the point, so DECIMAL(${precision},${scale}) cannot hold it`;
  };
}

function checkText(text: string): string | undefined {
  if (text.includes('\0')) return 'the column cannot hold a NUL character';
  return text.isWellFormed() ? undefined : 'it holds half of a UTF-16 surrogate pair';
}

function checkTime(text: string): string | undefined {
  return /^(?:[01]\d|2[0-3]):|^24:00:00$/.test(text) ? undefined : `${text} is not within a day`;
}

function checkTimestamp(text: string): string | undefined {
  const year = Number.parseInt(text, 10);
  return year >= FIRST_YEAR && year <= LAST_YEAR ? undefined : `${text} is outside PostgreSQL's range`;
}
