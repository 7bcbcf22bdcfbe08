import type { ColumnType, TemporalType } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import { cellText } from '../json';
import { respellTemporal } from '../spelling';
import { isInYears1To9999, SECONDS_PER_DAY } from '../time/calendar';
import { canonicalTemporal, formatDate, formatTime, formatTimestamp } from '../time/format';
import { withOffset } from '../time/offset';
import { type ParsedTimestamp, parseTime, parseTimestamp } from '../time/parse';
import { TimeZone } from '../time/zone';
import type { ConversionOptions, Converter } from './types';

/** A date that surely exists. Any other is parsed in full, since MySQL can hold the 31st of February. */
const ORDINARY_DATE =
  /^(?!0000)\d{4}-(?:(?!00)\d\d-(?!00)(?:[01]|2[0-8])|(?!0[02])\d\d-(?:29|30)|(?:0[13578]|1[02])-31)/;
const ZERO_DATE = /^(?:\d{4}-00-\d\d|\d{4}-\d\d-00)(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?Z?)?$/;

export function isTemporal(type: ColumnType): type is TemporalType {
  return (
    type.kind === 'date' || type.kind === 'time' || type.kind === 'timestamp' || type.kind === 'timestamptz'
  );
}

export function toTemporal(
  from: ColumnType,
  to: TemporalType,
  options: ConversionOptions,
): Converter | undefined {
  const sameKind = from.kind === to.kind;
  if (sameKind && (from.range === undefined || from.range === to.range)) return undefined;
  if (to.kind === 'time') return toTime(from, to);
  const convert = toDateOrTimestamp(from, to, options);
  const shortCut = sameKind ? (text: string): string => text : utcShortCut(from, to, options);
  if (!shortCut) return convert;
  return (cell) => (ORDINARY_DATE.test(cell as string) ? shortCut(cell as string) : convert(cell));
}

/** In UTC, a timestamp and an instant differ only by the `Z`. */
function utcShortCut(
  from: ColumnType,
  to: TemporalType,
  { timeZone = 'UTC' }: ConversionOptions,
): ((text: string) => string) | undefined {
  if (timeZone !== 'UTC') return undefined;
  if (from.kind === 'timestamp' && to.kind === 'timestamptz') return (text) => `${text}Z`;
  return from.kind === 'timestamptz' && to.kind === 'timestamp' ? (text) => text.slice(0, -1) : undefined;
}

function textOf(cell: Value, from: ColumnType, wanted: string): string {
  if (typeof cell === 'string') return cell.trim();
  if (cell instanceof Date) return cellText(cell, from);
  throw badValue(`${quoted(cellText(cell, from))} is not a ${wanted}; write it as an ISO 8601 string`);
}

function toTime(from: ColumnType, { range }: TemporalType): Converter {
  return (cell) => {
    const text = textOf(cell, from, 'time of day');
    const sign = text[0] === '-' ? '-' : '';
    const time = parseTime(text.slice(sign.length)) ?? parseTime(respellTemporal(text, 'time'));
    if (!time) throw badValue(`${quoted(text)} is not a time of day`);
    const isEndOfDay = time.seconds === SECONDS_PER_DAY && time.nanos === 0;
    const fits = !sign && (time.seconds < SECONDS_PER_DAY || (isEndOfDay && range === 'wide'));
    if (!fits && range !== 'lenient') throw badValue(`${quoted(text)} is not within a day`);
    return sign + formatTime(time.seconds, time.nanos);
  };
}

function toDateOrTimestamp(from: ColumnType, to: TemporalType, options: ConversionOptions): Converter {
  const { timeZone = 'UTC', zeroDates } = options;
  const zone = timeZone === 'UTC' ? undefined : new TimeZone(timeZone);
  const dateOrder = from.kind === 'spelled' ? from.dateOrder : undefined;

  const zeroDate = (text: string): string | null => {
    if (to.range === 'lenient') {
      const full = text.length === 10 ? `${text} 00:00:00` : text.replace('Z', '');
      return to.kind === 'date' ? text.slice(0, 10) : canonicalTemporal(full, to.kind);
    }
    if (zeroDates === 'NULL') return null;
    throw badValue(
      `the column cannot hold the zero date ${quoted(text)}; zeroDates: NULL writes NULL for it`,
    );
  };

  /** The seconds since 1970 that the target shows: in UTC if it has a zone, else on the zone's clocks. */
  const inTargetZone = (text: string, { seconds, offset }: ParsedTimestamp): number => {
    if (to.kind !== 'timestamptz') {
      return offset === undefined ? seconds : seconds - offset + (zone?.offsetAt(seconds - offset) ?? 0);
    }
    const actual = offset ?? (zone ? zone.offsetOfReading(seconds) : 0);
    if (actual === undefined) throw badValue(`the clocks of ${timeZone} never showed ${quoted(text)}`);
    return seconds - actual;
  };

  return (cell) => {
    const text = textOf(cell, from, to.kind === 'date' ? 'date' : 'timestamp');
    if (cell instanceof Date && to.kind === 'timestamptz' && to.range === 'wide') return text;
    if (text === 'infinity' || text === '-infinity') {
      if (to.range === 'wide') return text;
      throw badValue(`the column cannot hold ${text}`);
    }
    if (ZERO_DATE.test(text)) return zeroDate(text);
    const parsed = parseTimestamp(text) ?? parseTimestamp(respellTemporal(text, to.kind, dateOrder));
    if (!parsed) throw badValue(`${quoted(text)} is not an ISO 8601 date or timestamp`);
    const seconds = inTargetZone(text, parsed);
    if (to.range !== 'wide' && !isInYears1To9999(seconds)) {
      throw badValue(`${quoted(text)} is outside the years 1 to 9999`);
    }
    if (to.keepsOffset) return withOffset(formatTimestamp(seconds, parsed.nanos, true), parsed);
    if (to.kind !== 'date') return formatTimestamp(seconds, parsed.nanos, to.kind === 'timestamptz');
    if (seconds % SECONDS_PER_DAY !== 0 || parsed.nanos !== 0) {
      throw badValue(`${quoted(text)} has a time of day, which a date column would drop`);
    }
    return formatDate(seconds / SECONDS_PER_DAY);
  };
}
