import type { SpelledType, TemporalType } from '../column';
import { badValue, quoted } from '../errors';

const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;
const SIGNED_NUMBER = /^([+\-−]?)([\d.,'’\s]*\d[.,]?)([eE][+-]?\d+)?$/;
/** `(7.25)` and `7.25-`, as accounts are kept. */
const LEDGER_NEGATIVE = /^(?:\((.+)\)|(.+)-)$/;
/** One mark before three digits, which is a thousand in some countries and a fraction in others. */
const AMBIGUOUS_NUMBER = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** Groups of three, or of two and then three as in India. */
const GROUPED = /^[1-9]\d{0,2}([.,'’\s])(?:(?:\d{3}\1)*|(?:\d\d\1)+)\d{3}$/;

/** A number as people write it (`1.234,5`, `1 234.5`), with a decimal point and no grouping. */
export function respellNumber(text: string, type: SpelledType): string {
  const { decimalSeparator, pointMayGroup } = type;
  if (decimalSeparator !== ',' && !pointMayGroup && PLAIN_NUMBER.test(text)) return text;
  const [, sign, digits, exponent = ''] =
    SIGNED_NUMBER.exec(text.trim().replace(LEDGER_NEGATIVE, '-$1$2')) ?? [];
  if (digits === undefined) throw badValue(`${quoted(text)} is not a number`);
  const inDoubt = !decimalSeparator && !exponent && (pointMayGroup || digits.includes(','));
  if (inDoubt && AMBIGUOUS_NUMBER.test(digits)) {
    const readings = `${digits.replace(/[.,]/, '')} or ${digits.replace(',', '.')}`;
    throw badValue(`${quoted(text)} could be ${readings}; set decimalSeparator to "." or ","`);
  }
  const separator = decimalSeparator ?? decimalMarkOf(digits);
  const [whole = '', fraction = '', excess] = digits.split(separator);
  if (excess !== undefined || /\D/.test(fraction) || (/\D/.test(whole) && !GROUPED.test(whole))) {
    const rule = decimalSeparator ? ` when decimalSeparator is "${decimalSeparator}"` : '';
    throw badValue(`${quoted(text)} is not a number${rule}`);
  }
  const minus = sign && sign !== '+' ? '-' : '';
  return `${minus}${whole.replace(/\D/g, '') || '0'}${fraction && `.${fraction}`}${exponent}`;
}

/** The last mark is the decimal one, unless it is repeated and so groups. */
function decimalMarkOf(digits: string): '.' | ',' {
  const [last, other] =
    digits.lastIndexOf(',') > digits.lastIndexOf('.') ? ([',', '.'] as const) : (['.', ','] as const);
  return digits.indexOf(last) === digits.lastIndexOf(last) ? last : other;
}

/** How R, database clients and scripts write a missing value. In a column of text, these are words. */
export function isMissingMark(text: string): boolean {
  return text === 'NA' || text === 'NULL' || text === 'null';
}

const TRUE_WORDS = new Set(['true', 't', 'yes', 'y', 'on', '1']);
const FALSE_WORDS = new Set(['false', 'f', 'no', 'n', 'off', '0']);

export function respellBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  if (TRUE_WORDS.has(word)) return true;
  return FALSE_WORDS.has(word) ? false : undefined;
}

const LONGEST_TEMPORAL = 100;
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const BASIC_ISO = /^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/;
const CLOCK = /(?:^|,? (?:at )?|(?<=\d)t)(\d{1,2}):(\d\d)(?::(\d\d)([.,]\d+)?)?(?: ?([ap])\.?m\.?)? ?(.*)$/;
const OFFSET = /^(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?(?: \(.*\))?$/;
const YEAR_FIRST = /^(\d{4})([-/.]) ?(\d\d?|[a-z]+)\2 ?(\d\d?)\.?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]+)\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]+)\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/;

type Refuse = (reason?: string) => never;

/** A date or time as people write it, in ISO 8601. Whether that day exists is for its parser to say. */
export function respellTemporal(
  text: string,
  kind: TemporalType['kind'],
  dateOrder?: SpelledType['dateOrder'],
): string {
  const refuse: Refuse = (reason = `is not a ${kind === 'date' || kind === 'time' ? kind : 'timestamp'}`) => {
    throw badValue(`${quoted(text)} ${reason}`);
  };
  if (text.length > LONGEST_TEMPORAL) refuse();
  const tidy = text.trim().toLowerCase().replace(/\s+/g, ' ').replace(BASIC_ISO, '$1-$2-$3t$4:$5:$6');
  if (/^[+-]?\d+(?:[.,]\d+)?$/.test(tidy)) refuse('is a number, which could count anything; use ISO 8601');
  const clock = CLOCK.exec(tidy);
  const day = tidy.slice(0, clock?.index).replace(WEEKDAY, '');
  if (kind === 'time') return clock && !day && !clock[6] ? isoClock(clock, refuse) : refuse();
  const date = isoDate(day, dateOrder, refuse);
  return clock ? `${date}T${isoClock(clock, refuse)}${isoOffset(clock[6] ?? '', refuse)}` : date;
}

function isoClock([, hours, minutes, seconds = '00', fraction = '', half]: string[], refuse: Refuse): string {
  let hour = Number(hours);
  if (half && (hour < 1 || hour > 12)) refuse('is not a time that exists');
  if (half) hour = (hour % 12) + (half === 'p' ? 12 : 0);
  return `${twoDigits(hour)}:${minutes}:${seconds}${fraction.replace(',', '.')}`;
}

function isoOffset(zone: string, refuse: Refuse): string {
  if (zone === '') return '';
  if (zone === 'z' || zone === 'utc' || zone === 'gmt') return 'Z';
  const [, sign, hours, minutes = '00'] =
    OFFSET.exec(zone) ?? refuse('has a zone that is neither UTC nor an offset such as +02:00');
  return `${sign}${twoDigits(Number(hours))}:${minutes}`;
}

function isoDate(text: string, dateOrder: SpelledType['dateOrder'], refuse: Refuse): string {
  const [year = '', month = '', day] = dateParts(text, dateOrder, refuse);
  if (year.length < 4) refuse('has a year of two digits, which could be in any century');
  const number = Number(month) || MONTHS.findIndex((name) => month.length > 2 && name.startsWith(month)) + 1;
  if (number === 0) refuse();
  if (number > 12) refuse(`has no month ${number}${dateOrder ? `; dateOrder is ${dateOrder}` : ''}`);
  return `${year}-${twoDigits(number)}-${twoDigits(Number(day))}`;
}

/** Year, month and day, as they were written. */
function dateParts(text: string, order: SpelledType['dateOrder'], refuse: Refuse): (string | undefined)[] {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return [yearFirst[1], yearFirst[3], yearFirst[4]];
  const named = DAY_THEN_NAME.exec(text);
  if (named) return [named[3], named[2], named[1]];
  const american = NAME_THEN_DAY.exec(text);
  if (american) return [american[3], american[1], american[2]];
  const [, first, , second, year = ''] = YEAR_LAST.exec(text) ?? refuse();
  const one = Number(first);
  const two = Number(second);
  if (!order && year.length === 4 && one !== two && one <= 12 && two <= 12) {
    refuse('could have the day or the month first; use ISO 8601, or for CSV set dateOrder to DMY or MDY');
  }
  return (order ? order === 'DMY' : one > 12) ? [year, second, first] : [year, first, second];
}

function twoDigits(value: number): string {
  return `${value}`.padStart(2, '0');
}
