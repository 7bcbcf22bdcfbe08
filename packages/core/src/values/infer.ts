import type { ColumnType, SpelledType } from '../column';
import { isRowlineError } from '../errors';
import type { Value } from '../value';
import { floatText, isExactNumber, isNonFiniteText, plainDecimal } from './number';
import { isMissingMark, respellNumber, respellTemporal } from './spelling';
import { isInYears1To9999 } from './time/calendar';
import { parseTimestamp } from './time/parse';

/** The types that values with no schema can show. */
export const INFERRED_TYPES = {
  boolean: { kind: 'boolean' },
  integer: { kind: 'integer', bits: 64 },
  decimal: { kind: 'decimal' },
  date: { kind: 'date' },
  time: { kind: 'time', precision: 6 },
  timestamp: { kind: 'timestamp', precision: 6 },
  timestamptz: { kind: 'timestamptz', precision: 6 },
  uuid: { kind: 'uuid' },
  binary: { kind: 'binary' },
  json: { kind: 'json' },
  text: { kind: 'text' },
} as const satisfies Record<string, ColumnType>;

export type InferredKind = keyof typeof INFERRED_TYPES;

/** What a target's decimals hold. A number beyond it is text. */
export interface DecimalLimits {
  readonly wholeDigits: number;
  readonly scale: number;
  readonly finiteOnly?: boolean;
}

const SHORT_INTEGER = /^(?:0|-?[1-9]\d{0,17})$/;
/** No zero or plus sign in front, as in `007` and `+44`. Without a point or a sign, `12e3` may be a code. */
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]?\d{1,3})?|[eE][+-]\d{1,3})?$/;
const LOCAL_NUMBER = /^-?(?:0[.,]|[1-9])[\d.,'’\s]*\d$/;
const GROUPED_NUMBER = /^-?[1-9]\d{0,2}(?:,\d{3})+\.\d+$/;
const BOOLEAN = /^(?:true|false)$/i;
/** Databases keep microseconds, so a finer time would be rounded. */
const TIME = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6}0*)?$/;
const TIMESTAMP =
  /^\d{4}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d{1,6}0*)?)?(?:Z| ?[+-]\d\d(?::?\d\d)?)?)?$/;
const LOCAL_DATE = /^\d\d?[-/.]\d\d?[-/.]\d{4}\b/;
/** With the year first or the month in letters, no later date of the column can be in doubt. */
const CLEAR_DATE = /^(?:\d{4}\/\d\d?\/\d\d?|\d\d?[- ][a-z]{3,9}[- ]\d{4}|[a-z]{3,9} \d\d?, \d{4})\b/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export function isUntyped({ kind }: ColumnType): boolean {
  return kind === 'dynamic' || kind === 'spelled';
}

/** The narrowest kind that keeps all of a cell's meaning. `undefined` for a cell that stands for no value. */
export function inferKind(cell: Value, from: ColumnType, limits: DecimalLimits): InferredKind | undefined {
  if (cell === null || cell === undefined) return undefined;
  if (typeof cell === 'string') {
    return from.kind === 'spelled' ? kindOfSpelling(cell, from, limits) : kindOfString(cell);
  }
  if (typeof cell === 'boolean') return 'boolean';
  if (typeof cell === 'number') {
    return Number.isSafeInteger(cell) ? 'integer' : kindOfNumber(floatText(cell), limits);
  }
  if (typeof cell === 'bigint') return kindOfNumber(`${cell}`, limits);
  if (isExactNumber(cell)) return kindOfNumber(cell.value, limits);
  if (cell instanceof Date) return 'timestamptz';
  return cell instanceof Uint8Array ? 'binary' : 'json';
}

/** The narrowest kind that holds the values of both. */
export function widerKind(
  first: InferredKind | undefined,
  second: InferredKind | undefined,
): InferredKind | undefined {
  if (!first || !second || first === second) return first ?? second;
  const has = (kind: InferredKind): boolean => first === kind || second === kind;
  if (has('integer') && has('decimal')) return 'decimal';
  if (has('date') && has('timestamp')) return 'timestamp';
  return has('json') ? 'json' : 'text';
}

function kindOfSpelling(text: string, type: SpelledType, limits: DecimalLimits): InferredKind | undefined {
  if (SHORT_INTEGER.test(text)) return 'integer';
  if (text === '' || isMissingMark(text)) return undefined;
  if (BOOLEAN.test(text)) return 'boolean';
  if (CLEAR_DATE.test(text) || (type.dateOrder && LOCAL_DATE.test(text))) {
    return kindOfString(unlessBad(() => respellTemporal(text, 'timestamp', type.dateOrder)) ?? '');
  }
  if (isNonFiniteText(text)) return kindOfNumber(text, limits);
  if (!NUMBER.test(text) && !GROUPED_NUMBER.test(text) && !isLocalNumber(text, type))
    return kindOfString(text);
  const number = unlessBad(() => respellNumber(text, type));
  return number === undefined ? 'text' : kindOfNumber(number, limits);
}

/** With no fraction, `192.168.100.200` and `555 123` are more likely an address and a telephone number. */
function isLocalNumber(text: string, { decimalSeparator, mayBeList }: SpelledType): boolean {
  if (!decimalSeparator || mayBeList || !LOCAL_NUMBER.test(text)) return false;
  return text.includes(decimalSeparator) || /^-?\d+(?:[.,]\d+){1,2}$/.test(text);
}

/** JSON has no times or UUIDs but as strings. A string of digits, though, was quoted on purpose. */
function kindOfString(text: string): InferredKind {
  if (!TIMESTAMP.test(text)) {
    if (TIME.test(text)) return 'time';
    return UUID.test(text) ? 'uuid' : 'text';
  }
  const parsed = unlessBad(() => parseTimestamp(text));
  if (!parsed || !isInYears1To9999(parsed.seconds - (parsed.offset ?? 0))) return 'text';
  if (parsed.offset !== undefined) return 'timestamptz';
  return text.length === 10 ? 'date' : 'timestamp';
}

function kindOfNumber(text: string, limits: DecimalLimits): InferredKind {
  if (isNonFiniteText(text)) return limits.finiteOnly ? 'text' : 'decimal';
  if (/^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text)) return 'integer';
  const plain = unlessBad(() => plainDecimal(text));
  if (plain === undefined) return 'text';
  const point = plain.indexOf('.');
  const wholeDigits = (point < 0 ? plain.length : point) - (plain[0] === '-' ? 1 : 0);
  const scale = point < 0 ? 0 : plain.length - point - 1;
  return wholeDigits <= limits.wholeDigits && scale <= limits.scale ? 'decimal' : 'text';
}

function unlessBad<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!isRowlineError(error, 'row')) throw error;
    return undefined;
  }
}
