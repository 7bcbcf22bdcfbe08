import { type ColumnType, cellText, quoted, RowlineError, type Value } from '@rowline/core';
import type { Syntax } from '../../dialect';
import { standardSyntax } from '../../standard/syntax';
import { typeName } from './schema/types';
import { inUtc, textToTimestamp, timeText } from './values/times';

const UNQUOTED_NAME = /^\p{L}[\p{L}\d_$#]*$/u;

export function quote(name: string): string {
  if (name === '' || name.includes('"') || name.includes('\0')) {
    const message = `Oracle cannot use the name ${quoted(name)}: a name is not empty, and has no " or NUL`;
    throw new RowlineError('config', 'BAD_NAME', message);
  }
  return `"${name}"`;
}

/** What Oracle makes of the name when it is typed without quotes, if it can be. */
export function foldName(name: string): string {
  if (!UNQUOTED_NAME.test(name)) return name;
  // JavaScript would turn ß into SS.
  return name.replace(/./gu, (letter) =>
    letter.toUpperCase().length > letter.length ? letter : letter.toUpperCase(),
  );
}

export function stringLiteral(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A plain literal passes through the database's character set, which may lack national characters. */
function nationalLiteral(text: string): string {
  const escaped = text.replace(
    /[^ -[\]-~]/g,
    (unit) => `\\${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `UNISTR(${stringLiteral(escaped)})`;
}

function literal(value: Value, type: ColumnType): string {
  switch (type.kind) {
    case 'boolean':
      return value ? 'TRUE' : 'FALSE';
    case 'integer':
    case 'decimal':
      // After a minus sign in the query, a bare one would start a comment.
      return `${value}`.startsWith('-') ? `(${value})` : `${value}`;
    case 'float':
      return `TO_BINARY_${type.bits === 32 ? 'FLOAT' : 'DOUBLE'}('${`${value}`.replace('Infinity', 'INF')}')`;
    case 'binary':
      return `HEXTORAW('${Buffer.from(value as Uint8Array).toString('hex')}')`;
    case 'date':
    case 'timestamp': {
      const timestamp = textToTimestamp(stringLiteral(timeText(value as string)));
      const isDate = type.kind === 'date' || (type.precision === 0 && !(value as string).includes('.'));
      // Against a TIMESTAMP, a DATE column would be converted row by row, and its index not used.
      return isDate ? `CAST(${timestamp} AS DATE)` : timestamp;
    }
    case 'timestamptz':
      return inUtc(textToTimestamp(stringLiteral(timeText(value as string))));
    case 'text':
      // As a lower bound, '' would be NULL and match nothing. This is the least text that there is.
      if (value === '') return 'CHR(0)';
      return type.lengthUnit === 'utf16' ? nationalLiteral(value as string) : stringLiteral(value as string);
    default:
      return stringLiteral(cellText(value, type));
  }
}

/** Numbered placeholders are bound in the order that they appear, whatever their numbers. Names are not. */
export function parameterName(index: number): string {
  return `p${index}`;
}

export const syntax: Syntax = {
  ...standardSyntax,
  lexicon: { quotes: { '"': '"' }, alternativeQuotes: true },
  quote,
  newName: foldName,
  parameter: (index) => `:${parameterName(index)}`,
  literal,
  typeName,
  isSortable: (type) => (type.kind !== 'text' && type.kind !== 'binary') || type.length !== undefined,
  // One instant is stored in as many ways as there are zones.
  bucket: (expression, type, count) =>
    `MOD(ORA_HASH(${type.kind === 'timestamptz' ? `SYS_EXTRACT_UTC(${expression})` : expression}), ${count})`,
};
