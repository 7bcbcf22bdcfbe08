import { badValue, quoted, type Value } from '@rowline/core';
import { localReading } from '@rowline/core/internal';
import type oracledb from 'oracledb';
import type { Driver } from '../connection/connect';
import type { OracleColumn } from '../schema/columns';
import { MOST_RAW_BYTES, MOST_TEXT_BYTES } from '../schema/types';
import { inUtc, textToTimestamp, textToZonedTimestamp, timeText } from './times';

export type Bound = string | number | boolean | Buffer | null;

/** How the cells of one column reach the server. */
export interface Binding {
  readonly type: oracledb.DbType;
  /** The SQL that makes the column's value of a placeholder. */
  readonly expression: (placeholder: string) => string;
  /** The value to bind for a cell that is not null. It may throw `badValue`. */
  readonly encode?: (cell: never) => Bound;
  /** The most bytes that are bound as `type` in any statement. */
  readonly inlineBytes?: number;
  /** Longer values travel as temporary LOBs of this type. */
  readonly lobType?: oracledb.DbType;
  /** A plain INSERT takes a value of any length as `type`, which saves three round trips for each. */
  readonly insertsLong?: boolean;
  /** The SQL for an empty value, which would be NULL if it were bound. */
  readonly empty?: string;
}

/** The driver declares a national bind as four times its size. */
const MOST_NATIONAL_BYTES = MOST_TEXT_BYTES / 4;
const MANTISSA_PAIRS = 20;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\d[\d.eE+-]*/g;
const CALENDAR_GAP = /^1582-10-(?:0[5-9]|1[0-4])/;

const asIs = (placeholder: string): string => placeholder;
const call = (name: string) => (placeholder: string) => `${name}(${placeholder})`;

/** A NUMBER is twenty base-100 digits from 1e-130 to below 1e126. Oracle rounds the rest without a word. */
function exactNumber(text: string): string {
  if (text.length < 2 * MANTISSA_PAIRS - 1 && !/e/i.test(text)) return text;
  const [, whole = '', fraction = '', exponent = '0'] = /(\d+)(?:\.(\d+))?(?:e(.+))?/i.exec(text) ?? [];
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return '0';
  const last = [...digits].findLastIndex((digit) => digit !== '0');
  const powerOfTen = (index: number): number => whole.length + Number(exponent) - 1 - index;
  const highest = powerOfTen(first);
  const lowest = powerOfTen(last);
  if (highest > 125 || highest < -130 || Math.floor(highest / 2) - Math.floor(lowest / 2) >= MANTISSA_PAIRS) {
    throw badValue(`an Oracle NUMBER cannot hold ${quoted(text)} exactly`);
  }
  return `${text[0] === '-' ? '-' : ''}${digits.slice(first, last + 1)}E${lowest}`;
}

/** A JSON column keeps its numbers as NUMBERs. */
function exactJson(text: string): string {
  if (!/[\d.]{39}|\d[eE]/.test(text)) return text;
  for (const [token] of text.matchAll(JSON_TOKEN)) if (token[0] !== '"') exactNumber(token);
  return text;
}

function existingTime(cell: string): string {
  if (CALENDAR_GAP.test(cell)) throw badValue("Oracle's calendar has no days from 5 to 14 October 1582");
  return timeText(cell);
}

function zonedTime(cell: string): string {
  const [reading, offset] = localReading(cell);
  return `${existingTime(reading)} ${offset}`;
}

function notEmpty(cell: string): string {
  if (cell === '') throw badValue('the database would store the empty string as NULL');
  return cell;
}

export function bindingOf(driver: Driver, { native }: OracleColumn): Binding {
  const text = { type: driver.DB_TYPE_VARCHAR, expression: asIs, inlineBytes: MOST_TEXT_BYTES };
  const longText = { ...text, lobType: driver.DB_TYPE_CLOB };
  const national = {
    type: driver.DB_TYPE_NVARCHAR,
    inlineBytes: MOST_NATIONAL_BYTES,
    lobType: driver.DB_TYPE_NCLOB,
  };
  const bytes = { type: driver.DB_TYPE_RAW, expression: asIs, inlineBytes: MOST_RAW_BYTES };
  // Rounding first makes a key equal to what its column holds. A cast to DATE alone would cut the fraction.
  const rounded = (placeholder: string): string =>
    `CAST(${textToTimestamp(placeholder)} AS TIMESTAMP(${native.scale ?? 0}))`;
  const time = { type: driver.DB_TYPE_VARCHAR, encode: existingTime };
  switch (native.name) {
    case 'NUMBER':
    case 'FLOAT': {
      const encode = native.scale === undefined ? (cell: Value) => exactNumber(`${cell}`) : String;
      return { ...text, expression: call('TO_NUMBER'), encode };
    }
    case 'BINARY_FLOAT':
      return { type: driver.DB_TYPE_BINARY_FLOAT, expression: asIs };
    case 'BINARY_DOUBLE':
      return { type: driver.DB_TYPE_BINARY_DOUBLE, expression: asIs };
    case 'BOOLEAN':
      return { type: driver.DB_TYPE_BOOLEAN, expression: asIs };
    case 'CHAR':
    case 'VARCHAR2':
    case 'LONG':
      return text;
    case 'NCHAR':
    case 'NVARCHAR2':
      return { ...national, expression: call('TO_NCHAR') };
    case 'CLOB':
      return { ...longText, insertsLong: true, empty: 'EMPTY_CLOB()' };
    case 'NCLOB':
      return { ...national, expression: asIs, empty: 'EMPTY_CLOB()' };
    case 'RAW':
    case 'LONG RAW':
      return bytes;
    case 'BLOB':
      return { ...bytes, lobType: driver.DB_TYPE_BLOB, insertsLong: true, empty: 'EMPTY_BLOB()' };
    case 'DATE':
      return { ...time, expression: (placeholder) => `CAST(${rounded(placeholder)} AS DATE)` };
    case 'TIMESTAMP':
      return { ...time, expression: rounded };
    case 'TIMESTAMP WITH TIME ZONE': {
      const type = `TIMESTAMP(${native.scale ?? 0}) WITH TIME ZONE`;
      const expression = (placeholder: string): string =>
        `CAST(${textToZonedTimestamp(placeholder)} AS ${type})`;
      return { ...time, expression, encode: zonedTime };
    }
    case 'TIMESTAMP WITH LOCAL TIME ZONE':
      return { ...time, expression: (placeholder) => inUtc(rounded(placeholder)) };
    case 'INTERVAL DAY TO SECOND':
      return { ...text, expression: call('TO_DSINTERVAL'), encode: notEmpty };
    case 'INTERVAL YEAR TO MONTH':
      return { ...text, expression: call('TO_YMINTERVAL'), encode: notEmpty };
    case 'JSON':
      return { ...longText, expression: call('JSON'), encode: exactJson };
    case 'VECTOR':
      return { ...longText, expression: call('TO_VECTOR'), encode: notEmpty };
    case 'XMLTYPE':
      // Unlike the constructor, this takes NULL.
      return { ...longText, expression: call('SYS.XMLTYPE.CREATEXML'), encode: notEmpty };
    default:
      return { ...text, encode: notEmpty };
  }
}
