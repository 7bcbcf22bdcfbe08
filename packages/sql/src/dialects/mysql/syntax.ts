import type { ColumnType, Value } from '@rowline/core';
import { floatText, portableType, storedFloat } from '@rowline/core/internal';
import type { Syntax } from '../../dialect';

const SESSION_ZONE = "'+00:00', @@session.time_zone)";
const LONGEST_KEY_TEXT = 768;
const DEFAULT_KEY_TEXT = 255;
/** Longer text goes outside the row, which holds 65,535 bytes in all. */
const LONGEST_INLINE_TEXT = 255;
const MOST_DECIMAL_DIGITS = 65;
const MOST_DECIMAL_SCALE = 30;
const INTEGER_NAMES = ['TINYINT', 'SMALLINT', 'MEDIUMINT', 'INT'];

/** Tells case and trailing spaces apart. Each server skips the other's comment. */
const EXACT_TEXT =
  'CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */';

export function quote(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** Such a statement compares exactly only in a session whose zone is pinned. */
export function hasInstantLiteral(sql: string): boolean {
  return sql.includes(SESSION_ZONE);
}

/** Means the same under every `sql_mode`, NO_BACKSLASH_ESCAPES and EMPTY_STRING_IS_NULL among them. */
export function textLiteral(text: string): string {
  if (text !== '' && !/[\\\0]/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  return `_utf8mb4 X'${Buffer.from(text).toString('hex')}'`;
}

function literal(value: Value, type: ColumnType): string {
  switch (type.kind) {
    case 'boolean':
      return value ? '1' : '0';
    case 'integer':
    case 'decimal':
      return /^-?\d+(?:\.\d+)?$/.test(`${value}`) ? `${value}` : textLiteral(`${value}`);
    case 'float': {
      // A FLOAT is widened before it is compared, and only an exponent makes a literal a DOUBLE.
      const text = floatText(storedFloat(value as number, type));
      return text.includes('e') ? text : `${text}e0`;
    }
    case 'binary':
      return `X'${Buffer.from(value as Uint8Array).toString('hex')}'`;
    case 'bits':
      return `${BigInt(`0b0${value}`)}`;
    case 'time':
      return `CAST(${textLiteral(value as string)} AS TIME(6))`;
    case 'timestamp':
    case 'timestamptz': {
      const reading = textLiteral((value as string).replace('T', ' ').replace('Z', ''));
      const isInstant = type.kind === 'timestamptz' && !reading.startsWith("'0000");
      return isInstant ? `CONVERT_TZ(${reading}, ${SESSION_ZONE}` : reading;
    }
    default:
      return textLiteral(value as string);
  }
}

function textName(length: number | undefined, key: boolean): string {
  if (key) return `VARCHAR(${Math.min(length ?? DEFAULT_KEY_TEXT, LONGEST_KEY_TEXT)}) ${EXACT_TEXT}`;
  const name = length !== undefined && length <= LONGEST_INLINE_TEXT ? `VARCHAR(${length})` : 'LONGTEXT';
  return `${name} CHARACTER SET utf8mb4`;
}

function typeName(source: ColumnType, key: boolean): string {
  const format = source.kind === 'binary' ? source.format : undefined;
  if (format?.name === 'geometry' && format.encoding === 'mysql' && !key) return 'GEOMETRY';
  const type = portableType(source);
  switch (type.kind) {
    case 'boolean':
      return 'BOOLEAN';
    case 'integer': {
      if (type.bits > 64) return `DECIMAL(${MOST_DECIMAL_DIGITS},0)`;
      return `${INTEGER_NAMES[Math.ceil(type.bits / 8) - 1] ?? 'BIGINT'}${type.unsigned ? ' UNSIGNED' : ''}`;
    }
    case 'decimal': {
      if (type.precision === undefined) return `DECIMAL(${MOST_DECIMAL_DIGITS},${MOST_DECIMAL_SCALE})`;
      const scale = Math.max(0, type.scale ?? 0);
      const digits = Math.max(0, type.precision - (type.scale ?? 0)) + scale;
      const fits = digits <= MOST_DECIMAL_DIGITS && scale <= MOST_DECIMAL_SCALE;
      return fits ? `DECIMAL(${digits},${scale})` : textName(undefined, key);
    }
    case 'float':
      return type.bits === 32 ? 'FLOAT' : 'DOUBLE';
    case 'text':
      return textName(type.length, key);
    case 'binary':
      return key
        ? `VARBINARY(${Math.min(type.length ?? DEFAULT_KEY_TEXT, LONGEST_KEY_TEXT * 4)})`
        : 'LONGBLOB';
    case 'bits':
      return type.fixed && type.length && type.length <= 64
        ? `BIT(${type.length})`
        : textName(type.length, key);
    case 'date':
      return 'DATE';
    case 'time':
      return `TIME(${Math.min(type.precision ?? 6, 6)})`;
    case 'timestamp':
    case 'timestamptz': {
      const digits = Math.min(type.precision ?? 6, 6);
      // TIMESTAMP holds nothing before 1970, so it serves only for instants that came from one.
      if (type.kind === 'timestamp' || type.range !== 'lenient') return `DATETIME(${digits})`;
      // Older servers give a bare TIMESTAMP an ON UPDATE clause.
      return `TIMESTAMP(${digits}) ${key ? `DEFAULT CURRENT_TIMESTAMP(${digits})` : 'NULL'}`;
    }
    case 'uuid':
      return 'CHAR(36) CHARACTER SET ascii';
    case 'json':
    case 'array':
      return key ? textName(undefined, key) : 'JSON';
    default:
      return textName(undefined, key);
  }
}

function bucket(expression: string, type: ColumnType, count: number): string {
  if (type.kind === 'integer') return `ABS(MOD(${expression}, ${count}))`;
  // Its text would depend on the session's zone.
  const stable = type.kind === 'timestamptz' ? `COALESCE(UNIX_TIMESTAMP(${expression}), 0)` : expression;
  // Text that differs only in case or trailing spaces is equal under most collations.
  return `MOD(CRC32(${type.kind === 'text' ? `WEIGHT_STRING(RTRIM(${expression}))` : stable}), ${count})`;
}

export const syntax: Syntax = {
  lexicon: { quotes: { '`': '`', '"': '"' }, backslashEscapes: true, hashComments: true },
  quote,
  parameter: () => '?',
  literal,
  typeName,
  castName: (type) => typeName(type.kind === 'timestamptz' ? { ...type, kind: 'timestamp' } : type, false),
  limit: (select, rows) => `${select}\nLIMIT ${rows}`,
  bucket,
};
