import { type ColumnType, cellText, RowlineError, type Value } from '@rowline/core';
import { portableType } from '@rowline/core/internal';
import type { Syntax } from '../roles/syntax';

/** Long enough for most keys, and short enough for most indexes. */
const KEY_LENGTH = 255;

const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function typeName(source: ColumnType, key: boolean): string {
  const type = portableType(source);
  const text = key ? `VARCHAR(${KEY_LENGTH})` : 'CLOB';
  switch (type.kind) {
    case 'boolean':
    case 'date':
      return type.kind.toUpperCase();
    case 'integer': {
      const bits = type.bits + (type.unsigned ? 1 : 0);
      if (bits > 64) return `DECIMAL(${Math.ceil(type.bits * Math.log10(2))})`;
      return bits > 32 ? 'BIGINT' : 'INTEGER';
    }
    case 'decimal': {
      // A DECIMAL with no precision has a scale of 0, so a number with no limit on its digits is kept as text.
      const { precision, scale = 0 } = type;
      return precision === undefined || scale < 0 || scale > precision
        ? text
        : `DECIMAL(${precision},${scale})`;
    }
    case 'float':
      return type.bits === 32 ? 'REAL' : 'DOUBLE PRECISION';
    case 'text':
      return type.length ? `VARCHAR(${type.length})` : text;
    case 'binary':
      return key || type.length ? `VARBINARY(${type.length ?? KEY_LENGTH})` : 'BLOB';
    case 'time':
    case 'timestamp':
      return `${type.kind.toUpperCase()}(${type.precision ?? 6})`;
    case 'timestamptz':
      return `TIMESTAMP(${type.precision ?? 6}) WITH TIME ZONE`;
    case 'uuid':
      return 'CHAR(36)';
    default:
      return text;
  }
}

function literal(cell: Value, type: ColumnType): string {
  if (cell instanceof Uint8Array) return `X'${Buffer.from(cell).toString('hex')}'`;
  const text = cellText(cell, type);
  switch (type.kind) {
    case 'boolean':
      return cell ? 'TRUE' : 'FALSE';
    case 'integer':
    case 'decimal':
      // Without the brackets, a minus sign after another would start a comment.
      return /^-?\d/.test(text) ? `(${text})` : quoteText(text);
    case 'float':
      return `CAST(${quoteText(text)} AS ${typeName(type, false)})`;
    case 'date':
    case 'time':
    case 'timestamp':
      return `${type.kind.toUpperCase()} ${quoteText(text.replace('T', ' '))}`;
    case 'timestamptz':
      // The standard's own TIMESTAMP '…+00:00' loses its offset in some databases.
      return `CAST(${quoteText(text.replace('T', ' ').replace('Z', '+00:00'))} AS TIMESTAMP WITH TIME ZONE)`;
    default:
      return quoteText(text);
  }
}

/** The syntax of standard SQL, which a dialect has wherever it states nothing else. */
export const standardSyntax: Syntax = {
  lexicon: { quotes: { '"': '"' } },
  quote: (name) => `"${name.replaceAll('"', '""')}"`,
  parameter: () => '?',
  literal,
  typeName,
  limit: (select, rows) => `${select}\nFETCH FIRST ${rows} ROWS ONLY`,
  bucket(expression, type, count) {
    if (type.kind === 'integer') return `ABS(MOD(${expression}, ${count}))`;
    const message = 'partitionColumn must be an integer, because this dialect has no hash function';
    throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'partitionColumn' });
  },
};
