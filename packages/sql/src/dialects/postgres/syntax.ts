import { type ColumnType, type OtherType, quoted, RowlineError } from '@rowline/core';
import { portableType, postgresText } from '@rowline/core/internal';
import type { Syntax } from '../../dialect';
import { standardSyntax } from '../../standard/syntax';
import { type BuiltInOther, isMoney } from './schema/other-types';
import { md5Prefix } from './values/md5';

/** An E string means the same whatever `standard_conforming_strings` says. */
export function quoteText(text: string): string {
  return `E'${text.replace(/['\\]/g, '$&$&')}'`;
}

const MOST_NAME_BYTES = 63;
const MOST_VARCHAR_LENGTH = 10_485_760;

function otherName(type: OtherType, key: boolean): string {
  const format = type.format?.name;
  if (format === 'interval') return 'interval';
  // These have no equality that a primary key could use.
  if (key && (format === 'geometry' || format === 'xml')) return 'text';
  return (type as Partial<BuiltInOther>).postgresName ?? 'text';
}

function typeName(source: ColumnType, key = false): string {
  const type = portableType(source);
  switch (type.kind) {
    case 'boolean':
    case 'date':
    case 'uuid':
      return type.kind;
    case 'integer': {
      const bits = type.bits + (type.unsigned ? 1 : 0);
      if (bits > 64) return `numeric(${Math.ceil(type.bits * Math.log10(2))})`;
      if (bits > 32) return 'bigint';
      return bits > 16 ? 'integer' : 'smallint';
    }
    case 'decimal': {
      const { precision, scale = 0 } = type;
      return precision === undefined || scale < 0 || scale > precision
        ? 'numeric'
        : `numeric(${precision},${scale})`;
    }
    case 'float':
      return type.bits === 32 ? 'real' : 'double precision';
    case 'text':
      return type.length && type.length <= MOST_VARCHAR_LENGTH ? `varchar(${type.length})` : 'text';
    case 'binary':
      return 'bytea';
    case 'bits':
      return type.fixed && type.length ? `bit(${type.length})` : 'varbit';
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return type.precision === undefined || type.precision >= 6
        ? type.kind
        : `${type.kind}(${type.precision})`;
    case 'json':
      return type.verbatim ? 'json' : 'jsonb';
    case 'array':
      return `${typeName(type.element)}[]`;
    case 'other':
      return otherName(type, key);
    default:
      return 'text';
  }
}

export const syntax: Syntax = {
  ...standardSyntax,
  lexicon: { quotes: { '"': '"' }, nestedComments: true, dollarQuotes: true },
  newName(name) {
    // The server would cut it short, with only a notice.
    if (Buffer.byteLength(name) <= MOST_NAME_BYTES) return name;
    throw new RowlineError(
      'fatal',
      'NAME_TOO_LONG',
      `the name ${quoted(name)} is longer than PostgreSQL's ${MOST_NAME_BYTES} bytes`,
    );
  },
  parameter: (index) => `$${index + 1}`,
  typeName,
  // Checkpoints depend on the order of rows that share a watermark, in which money has no part.
  isSortable: (type) => !isMoney(type),
  limit: (select, rows) => `${select} LIMIT ${rows}`,

  literal(value, type) {
    const text = quoteText(postgresText(value, type));
    // Left without a type, text takes that of the column it meets: an enum, citext, char(n) or money.
    if (type.kind === 'text' || type.kind === 'other' || isMoney(type)) return text;
    // No precision, which would round the value.
    const unbounded = 'precision' in type ? { kind: type.kind } : type;
    return `${text}::${typeName(unbounded)}`;
  },

  array: (items) => quoteText(postgresText(items, { kind: 'array', element: { kind: 'text' } })),

  bucket(expression, type, count) {
    // Hashed, because ids that step by a multiple of the count would all share a bucket.
    if (type.kind === 'integer') return `(hashint8(${expression}) & 2147483647) % ${count}`;
    let text = `lower(${expression}::text)`;
    if (type.kind === 'decimal' && !isMoney(type)) text = `trim_scale(${expression})::text`;
    if (type.kind === 'float') text = `encode(float8send(${expression} + 0), 'hex')`;
    // The text of a timestamp depends on the session's zone.
    if (type.kind === 'timestamptz') text = `encode(timestamptz_send(${expression}), 'hex')`;
    return `${md5Prefix(text)} % ${count}`;
  },
};
