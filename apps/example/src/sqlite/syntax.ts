import type { Syntax } from '@rowline/sql';
import { stored, typeName } from './types';

export const syntax: Syntax = {
  lexicon: { quotes: { '"': '"', '`': '`', '[': ']' } },
  quote: (name) => `"${name.replaceAll('"', '""')}"`,
  parameter: (index) => `?${index + 1}`,
  typeName,
  limit: (select, rows) => `${select} LIMIT ${rows}`,
  bucket: (expression, _type, count) => `rowline_hash(${expression}) % ${count}`,

  literal(cell, type) {
    const value = stored(cell, type);
    if (value instanceof Uint8Array) return `x'${Buffer.from(value).toString('hex')}'`;
    return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : `(${value})`;
  },
};
