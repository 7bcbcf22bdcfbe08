import { badValue, plainDecimal, quoted, type Value } from '@rowline/core';
import { floatText } from '@rowline/core/internal';
import type { MysqlColumn } from '../schema/types';

/** Gives a cell as the text to send, or throws if the server would change it without a warning. */
type CheckedText = (cell: Value) => string;

export function guardFor(column: MysqlColumn, isMariadb: boolean): CheckedText | undefined {
  const { dataType } = column;
  if (dataType === 'year') return yearText;
  if (dataType === 'enum' || dataType === 'set') return memberChecker(column);
  return dataType === 'json' && !isMariadb ? binaryJsonText : undefined;
}

/** The server would read `24` as 2024 and `0` as 2000. */
function yearText(cell: Value): string {
  if (cell === 0) return '0000';
  if ((cell as number) >= 1901 && (cell as number) <= 2155) return `${cell}`;
  throw badValue(`${cell} is not a year from 1901 to 2155`);
}

/** The server would take a number as the position of a member, and text in any case. */
function memberChecker({ nativeType, dataType }: MysqlColumn): CheckedText {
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
    return text;
  };
}

/** MySQL keeps a number in JSON as a 64-bit integer or else as a double, and rounds it without a word. */
function binaryJsonText(cell: Value): string {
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
  return text;
}
