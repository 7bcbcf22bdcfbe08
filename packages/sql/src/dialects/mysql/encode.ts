import {
  ByteWriter,
  badValue,
  floatText,
  plainDecimal,
  quoted,
  type Row,
  RowlineError,
  type Value,
} from '@rowline/core';
import type { MysqlColumn } from './catalogue';

const TAB = 9;
const NEWLINE = 10;
export const NULL_FIELD = '\\N';
export const DEFAULT_FIELD = '\\D';

const SPECIAL = /[\\\t\n'\0]/;
const EVERY_SPECIAL = new RegExp(SPECIAL, 'g');
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', "'": "\\'", '\0': '\\0' };

/** Lines of tab-separated fields, escaped so that each is valid both for LOAD DATA and between SQL's quotes. */
export interface Chunk {
  readonly data: Buffer;
  readonly rows: number;
  /** Some field is `DEFAULT_FIELD`, which only INSERT can say. */
  readonly hasDefaults: boolean;
}

type Spell = (cell: Value) => string;

const out = new ByteWriter();

function escaped(text: string): string {
  return SPECIAL.test(text) ? text.replace(EVERY_SPECIAL, (character) => ESCAPES[character] as string) : text;
}

/** The server would read `24` as 2024 and `0` as 2000. */
function spellYear(cell: Value): string {
  if (cell === 0) return '0000';
  if ((cell as number) >= 1901 && (cell as number) <= 2155) return `${cell}`;
  throw badValue(`${cell} is not a year from 1901 to 2155`);
}

/** The server would take a number as the position of a member, and text in any case. */
function memberSpeller({ nativeType, dataType }: MysqlColumn): Spell {
  const unescapes: Record<string, string> = {
    "''": "'",
    '\\\\': '\\',
    '\\n': '\n',
    '\\r': '\r',
    '\\0': '\0',
  };
  const members = new Set(
    Array.from(nativeType.matchAll(/'((?:[^']|'')*)'/g), ([, text = '']) =>
      text.replace(/''|\\[\\nr0]/g, (pair) => unescapes[pair] as string),
    ),
  );
  // The catalogue shows a character of four bytes as a question mark.
  const isMember = (text: string): boolean =>
    members.has(text) || members.has(text.replace(/[\u{10000}-\u{10ffff}]/gu, '?'));
  return (cell) => {
    const text = cell as string;
    const fits = dataType === 'set' ? text === '' || text.split(',').every(isMember) : isMember(text);
    if (!fits) throw badValue(`${quoted(text)} is not among the values of ${quoted(nativeType)}`);
    return escaped(text);
  };
}

/** MySQL keeps a number in JSON as a 64-bit integer or else as a double, and rounds it without a word. */
function spellBinaryJson(cell: Value): string {
  const text = cell as string;
  const digits = (number: string): string => plainDecimal(number).replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');
  if (/\d[\d.]{15}|\d[eE][+-]?\d{3}/.test(text)) {
    for (const [token] of text.replace(/\\./g, '').matchAll(/"[^"]*"|-?\d[\d.eE+-]*/g)) {
      if (token[0] === '"') continue;
      if (/^-?\d{1,20}$/.test(token) && BigInt(token) >= -(2n ** 63n) && BigInt(token) < 2n ** 64n) continue;
      if (Number.isFinite(Number(token)) && digits(floatText(Number(token))) === digits(token)) continue;
      throw badValue(
        `MySQL's JSON type would round the number ${quoted(token)}; a text column would keep it`,
      );
    }
  }
  return escaped(text);
}

function speller(column: MysqlColumn, isMariadb: boolean): Spell {
  const { type, dataType } = column;
  if (dataType === 'year') return spellYear;
  if (dataType === 'enum' || dataType === 'set') return memberSpeller(column);
  if (dataType === 'json' && !isMariadb) return spellBinaryJson;
  switch (type.kind) {
    case 'integer':
      return (cell) => `${cell}`;
    case 'float':
      // The shortest text of the largest FLOAT is past the server's limit for one.
      return (cell) => floatText(type.bits === 32 ? Math.fround(cell as number) : (cell as number));
    case 'binary':
      return (cell) => (cell as Buffer).toString('base64');
    case 'bits':
      return (cell) => `${BigInt(`0b0${cell}`)}`;
    case 'timestamptz':
      return (cell) => (cell as string).slice(0, -1);
    default:
      return (cell) => escaped(cell as string);
  }
}

export function encoder(
  columns: readonly MysqlColumn[],
  isMariadb: boolean,
): (rows: readonly Row[]) => Chunk {
  const spellers = columns.map((column) => speller(column, isMariadb));
  return (rows) => {
    let hasDefaults = false;
    let index = 0;
    let at = 0;
    out.length = 0;
    try {
      for (; index < rows.length; index++) {
        const row = rows[index] as Row;
        for (at = 0; at < spellers.length; at++) {
          if (at > 0) out.byte(TAB);
          const cell = row[at];
          if (cell !== null && cell !== undefined) out.utf8((spellers[at] as Spell)(cell));
          else {
            const field = missingField(columns[at] as MysqlColumn, cell);
            hasDefaults ||= field === DEFAULT_FIELD;
            out.utf8(field);
          }
        }
        out.byte(NEWLINE);
      }
    } catch (error) {
      if (!(error instanceof RowlineError)) throw error;
      throw new RowlineError(error.kind, error.code, error.message, {
        column: columns[at]?.name,
        row: index,
      });
    }
    return { data: out.take(), rows: rows.length, hasDefaults };
  };
}

function missingField(column: MysqlColumn, cell: null | undefined): string {
  // Under NO_AUTO_VALUE_ON_ZERO, DEFAULT would write 0.
  if (cell === undefined) return column.identity ? NULL_FIELD : DEFAULT_FIELD;
  // The server would write the current time.
  if (column.dataType === 'timestamp' && !column.nullable) throw badValue('the column cannot hold NULL');
  return NULL_FIELD;
}

/** The SQL that turns a field into its column's value, if the server cannot take the field as it is. */
export function fieldExpression(
  column: MysqlColumn,
  zoneOffset: number,
): ((field: string) => string) | undefined {
  switch (column.type.kind) {
    case 'binary':
      return (field) => `FROM_BASE64(${field})`;
    case 'bits':
      return (field) => `CAST(${field} AS UNSIGNED)`;
    case 'timestamptz':
      if (zoneOffset === 0) return undefined;
      // CONVERT_TZ would pass a time outside TIMESTAMP's range unshifted, and so perhaps into that range.
      return (field) => `IF(${field} LIKE '0000-00-00%', ${field}, ${field} + INTERVAL ${zoneOffset} SECOND)`;
    default:
      return undefined;
  }
}
