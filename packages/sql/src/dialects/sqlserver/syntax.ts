import { type ColumnType, cellText, type DecimalType, type Value } from '@rowline/core';
import { isNonFiniteText, portableType } from '@rowline/core/internal';
import type { Lexicon, Syntax } from '../../dialect';
import { isWord, textOf, tokenize } from '../../query/tokenize';
import { isAscii, MAX_BYTES } from './schema/types';

const MAX_PRECISION = 38;
const MAX_TIME_DIGITS = 7;
const FIRST_DATETIME = '1753';
/** The most that the columns of a clustered index may take together. */
export const KEY_BYTES = 900;

export const lexicon: Lexicon = { quotes: { '[': ']', '"': '"' }, nestedComments: true };

// Brackets would do as well, but Babelfish cannot read a ] within them. The driver sets QUOTED_IDENTIFIER.
export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export function textLiteral(text: string): string {
  // Beside N'…', a varchar column is compared by Unicode rules, which are not those that it sorts by.
  const prefix = isAscii(text) ? '' : 'N';
  // T-SQL drops a backslash and the line break after it, even within a string.
  const pieces = text.split(/(?<=\\)(?=[\r\n])/).map((piece) => `${prefix}'${piece.replaceAll("'", "''")}'`);
  return pieces.length === 1
    ? pieces.join('')
    : `(CAST('' AS ${prefix.toLowerCase()}varchar(max)) + ${pieces.join(' + ')})`;
}

function literal(value: Value, type: ColumnType): string {
  const cast = (name: string): string => `CAST(${textLiteral(cellText(value, type))} AS ${name})`;
  switch (type.kind) {
    case 'boolean':
      return value ? '1' : '0';
    case 'integer':
      return cast(type.bits === 64 && type.unsigned ? 'decimal(20,0)' : 'bigint');
    case 'decimal': {
      const [whole = '', fraction = ''] = (value as string).replace(/^-?0*/, '').split('.');
      if (isNonFiniteText(value as string)) break;
      return cast(`decimal(${Math.max(1, whole.length + fraction.length)},${fraction.length})`);
    }
    case 'binary':
      return `0x${Buffer.from(value as Uint8Array).toString('hex')}`;
    case 'time':
      return cast('time(7)');
    case 'timestamp':
      return 'ticksPerSecond' in type && (value as string) >= FIRST_DATETIME
        ? `CAST(${cast('datetime2(7)')} AS datetime)`
        : cast('datetime2(7)');
    case 'timestamptz':
      return cast('datetimeoffset(7)');
    case 'float':
    case 'date':
    case 'uuid':
      return cast(typeName(type, false));
  }
  return textLiteral(cellText(value, type));
}

/** The built-in CLR type of a column that came from SQL Server. */
function clrTypeName(type: ColumnType): string | undefined {
  const format = type.kind === 'binary' ? type.format : undefined;
  if (format?.name === 'hierarchy') return 'hierarchyid';
  return format?.name === 'geometry' ? /^sqlserver-(\w+)$/.exec(format.encoding)?.[1] : undefined;
}

function typeName(source: ColumnType, key: boolean): string {
  const clrName = clrTypeName(source);
  if (clrName) return clrName;
  const type = portableType(source);
  const sized = (name: string, unitBytes: number, units = Number.POSITIVE_INFINITY): string => {
    const size = Math.max(1, key ? Math.min(units, KEY_BYTES / unitBytes) : units);
    return `${name}(${size * unitBytes > MAX_BYTES ? 'max' : size})`;
  };
  // The usual collations ignore case, and would make one key of two that the source keeps apart.
  const text = (units?: number): string =>
    sized('nvarchar', 2, units) + (key ? ' COLLATE Latin1_General_BIN2' : '');
  const digits = (precision = MAX_TIME_DIGITS): number => Math.min(precision, MAX_TIME_DIGITS);
  switch (type.kind) {
    case 'boolean':
      return 'bit';
    case 'integer': {
      const bits = type.bits + (type.unsigned ? 1 : 0);
      if (bits > 64) return 'decimal(20,0)';
      if (bits > 32) return 'bigint';
      return bits > 16 ? 'int' : 'smallint';
    }
    case 'decimal':
      return decimalName(type) ?? text();
    case 'float':
      return type.bits === 32 ? 'real' : 'float';
    case 'text':
      // A code point may take two UTF-16 units.
      return text(type.length && type.length * (type.lengthUnit ? 1 : 2));
    case 'bits':
      return text(type.length);
    case 'binary':
      return sized('varbinary', 1, type.length);
    case 'date':
      return 'date';
    case 'time':
      return `time(${digits(type.precision)})`;
    case 'timestamp':
      return `datetime2(${digits(type.precision)})`;
    case 'timestamptz':
      return `datetimeoffset(${digits(type.precision)})`;
    case 'uuid':
      return 'uniqueidentifier';
    default:
      return text();
  }
}

/** None where no decimal column holds every value, as for a number with no limit on its digits. */
function decimalName({ precision, scale = 0 }: DecimalType): string | undefined {
  if (precision === undefined) return undefined;
  const fraction = Math.max(scale, 0);
  const total = Math.max(precision - scale, 0) + fraction;
  return total <= MAX_PRECISION ? `decimal(${total},${fraction})` : undefined;
}

function limit(select: string, rows: number): string {
  const tokens = tokenize(select, lexicon);
  const [first, second] = tokens.filter((token) => token.kind !== 'blank');
  const end =
    tokens.indexOf((isWord(second, 'DISTINCT', 'ALL') ? second : first) as (typeof tokens)[number]) + 1;
  const isCompound = tokens.some(
    (token) => token.depth === 0 && isWord(token, 'UNION', 'EXCEPT', 'INTERSECT'),
  );
  if (isCompound) return `${select}\nOFFSET 0 ROWS FETCH NEXT ${rows} ROWS ONLY`;
  return `${textOf(tokens.slice(0, end))} TOP (${rows})${textOf(tokens.slice(end))}`;
}

function bucket(expression: string, type: ColumnType, count: number): string {
  if (type.kind === 'integer') return `ABS((${expression}) % ${count})`;
  // CHECKSUM agrees with = under the value's collation, as no hash of its bytes would.
  return `ABS(CHECKSUM(${expression}) % ${count})`;
}

export const syntax: Syntax = {
  lexicon,
  quote,
  parameter: (index) => `@p${index}`,
  literal,
  typeName,
  isSortable: (type) => !('unsortable' in type),
  limit,
  bucket,
};
