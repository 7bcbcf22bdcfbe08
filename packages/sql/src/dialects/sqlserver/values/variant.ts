import { randomUUID } from 'node:crypto';
import {
  badValue,
  type ColumnType,
  converter,
  LosslessNumber,
  plainDecimal,
  quoted,
  type Value,
} from '@rowline/core';

const MOST_SCALE = 38;
/** Starts the text that stands for another type, which no stored text can be mistaken for. */
const MARK = randomUUID();

const cellOf = (type: ColumnType) => converter({ kind: 'text' }, type) as (text: string) => Value;
const readDecimal = (text: string): Value => new LosslessNumber(plainDecimal(text));

/** The base types that the driver would round, or give no sign of. Each is read as text, by way of a cast. */
const READINGS: readonly (readonly [baseTypes: string, cast: string, read: (text: string) => Value])[] = [
  ["'bigint'", 'bigint', cellOf({ kind: 'integer', bits: 64 })],
  ["'decimal', 'numeric'", 'nvarchar(41)', readDecimal],
  ["'money', 'smallmoney'", 'decimal(19,4)', readDecimal],
  ["'date'", 'date', cellOf({ kind: 'date' })],
  ["'time'", 'time(7)', cellOf({ kind: 'time' })],
  ["'datetime', 'smalldatetime'", 'datetime2(3)', cellOf({ kind: 'timestamp' })],
  ["'datetime2'", 'datetime2(7)', cellOf({ kind: 'timestamp' })],
  ["'datetimeoffset'", 'datetimeoffset(7)', cellOf({ kind: 'timestamptz' })],
];

/** A sql_variant that the driver reads exactly. After the mark comes one digit, the place in `READINGS`. */
export function exactVariant(value: string): string {
  const baseType = `CAST(SQL_VARIANT_PROPERTY(${value}, 'BaseType') AS varchar(20))`;
  const branches = READINGS.map(([baseTypes, cast], place) => {
    const text = `N'${MARK}${place}' + CAST(CAST(${value} AS ${cast}) AS nvarchar(41))`;
    return `WHEN ${baseType} IN (${baseTypes}) THEN CAST(CAST(${text} AS nvarchar(80)) AS sql_variant)`;
  });
  return `CASE ${branches.join(' ')} ELSE ${value} END`;
}

/** Takes what the driver gives for `exactVariant`. */
export function readVariant(value: Value): Value {
  if (typeof value !== 'string' || !value.startsWith(MARK)) return value;
  return READINGS[Number(value[MARK.length])]?.[2](value.slice(MARK.length + 1));
}

/** The type that each tag of a written value stands for. A decimal's tag ends in its scale. */
const WRITTEN_TYPES: readonly (readonly [tag: string, type: string])[] = [
  ['text', 'nvarchar(4000)'],
  ['boolean', 'bit'],
  ['integer', 'bigint'],
  ['float', 'float'],
  ['date', 'date'],
  ['time', 'time(7)'],
  ['timestamp', 'datetime2(7)'],
  ['timestamptz', 'datetimeoffset(7)'],
  ['uuid', 'uniqueidentifier'],
  ...Array.from(
    { length: MOST_SCALE + 1 },
    (_, scale) => [`decimal${scale}`, `decimal(38,${scale})`] as const,
  ),
];

/** A cell of the `variant` format, as the text that `variantOfStaged` reads. */
export function stagedVariant(cell: string): string {
  if (!cell.startsWith('decimal:')) return cell;
  const number = cell.slice('decimal:'.length);
  const scale = number.split('.')[1]?.length ?? 0;
  if (scale > MOST_SCALE) throw badValue(`${quoted(number)} has more than ${MOST_SCALE} digits`);
  return `decimal${scale}:${number}`;
}

export function variantOfStaged(cell: string): string {
  const colon = `CHARINDEX(':', ${cell})`;
  const text = `CAST(SUBSTRING(${cell}, ${colon} + 1, 16000) AS nvarchar(max))`;
  const values = [
    ...WRITTEN_TYPES.map(([tag, type]) => [tag, `CAST(${text} AS ${type})`]),
    ['binary', `CONVERT(varbinary(8000), ${text}, 2)`],
  ];
  const branches = values.map(([tag, value]) => `WHEN '${tag}:' THEN CAST(${value} AS sql_variant)`);
  return `CASE LEFT(${cell}, ${colon}) ${branches.join(' ')} END`;
}
