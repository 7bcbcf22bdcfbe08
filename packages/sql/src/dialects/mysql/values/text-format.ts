import { floatText } from '@rowline/core/internal';
import type { MysqlColumn } from '../schema/types';
import type { CellWriter, RowFormat } from './encode';

const SPECIAL = /[\\\t\n'\0]/;
const EVERY_SPECIAL = new RegExp(SPECIAL, 'g');
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', "'": "\\'", '\0': '\\0' };

function escaped(text: string): string {
  return SPECIAL.test(text) ? text.replace(EVERY_SPECIAL, (character) => ESCAPES[character] as string) : text;
}

const TYPED: Record<string, CellWriter> = {
  integer: (out, cell) => out.utf8(`${cell}`),
  float: (out, cell) => out.utf8(floatText(cell as number)),
  binary: (out, cell) => out.utf8((cell as Buffer).toString('base64')),
  bits: (out, cell) => out.utf8(`${BigInt(`0b0${cell}`)}`),
};

/** Lines of tab-separated fields, escaped so that each is valid both for LOAD DATA and between SQL's quotes. */
export const textFormat: RowFormat = {
  text: (out, cell) => out.utf8(escaped(cell as string)),
  typed: (column) => TYPED[column.type.kind],
  nullField: '\\N',
  defaultField: '\\D',
  separators: { field: 9, row: 10 },
};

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
