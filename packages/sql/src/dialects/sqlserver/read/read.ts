import {
  BATCH_BYTES,
  type Column,
  type ColumnType,
  converter,
  plainDecimal,
  quoted,
  type Row,
  RowlineError,
  type RowSet,
  rowSet,
  sizeOf,
  type Value,
} from '@rowline/core';
import type { Reader, ReadOptions } from '../../../dialect';
import { RowSetQueue } from '../../../row-set-queue';
import type { SqlServerConnection } from '../connection/connection';
import { columnType, decoder, type NativeType, spelling, usesCodePage } from '../schema/types';
import { exactVariant, readVariant } from '../values/variant';
import { columnOf, describe, type Field, fieldOf, selectFields } from './describe';
import { isPlainSelect, wrapQuery } from './exact-query';
import { isolate } from './isolation';

/** The driver makes a double of every decimal, and a double tells apart all numbers of this many digits. */
const EXACT_DIGITS = 15;

/** Whether the driver would change its values. It turns spatial values into objects that leave parts out. */
function isLossy(native: NativeType): boolean {
  const type = columnType(native);
  if (type.kind === 'decimal') return (type.precision ?? 0) > EXACT_DIGITS;
  return native.name === 'udt' || native.name === 'sql_variant';
}

/** How the server is to convert a column so that it arrives whole. */
function conversion(native: NativeType): ((value: string) => string) | undefined {
  if (native.name === 'udt') return (value) => `CAST(${value} AS varbinary(max))`;
  // As text, money keeps only two of its four decimals.
  if (native.name === 'money') return (value) => `CAST(CAST(${value} AS decimal(19,4)) AS nvarchar(41))`;
  if (native.name === 'sql_variant') return exactVariant;
  // The driver gives the instant, and drops the offset.
  if (native.name === 'datetimeoffset') return (value) => `CAST(${value} AS nvarchar(34))`;
  if (isLossy(native)) return (value) => `CAST(${value} AS nvarchar(41))`;
  if (!usesCodePage(native)) return undefined;
  // The driver's code pages lack some bytes that the server's have, and it drops a leading byte order mark.
  const isShort = native.name !== 'text' && native.bytes !== undefined && native.bytes <= 4000;
  return (value) => `CAST(${value} AS nvarchar(${isShort ? 4000 : 'max'}))`;
}

function refuseLossy({ name, native }: Field): never {
  const remedy =
    native.name === 'sql_variant'
      ? 'cast it to the type of its values'
      : `cast it to ${native.name === 'udt' ? 'varbinary(max)' : 'varchar(41)'}`;
  throw new RowlineError(
    'config',
    'INEXACT_COLUMN',
    `the ${spelling(native)} column ${quoted(name)} cannot be read exactly from this query; ${remedy}, or make the query a single SELECT`,
    { option: 'query', column: name },
  );
}

/** For a column that arrives as text, which `conversion` may have made of another type. */
function textDecoder(type: ColumnType): ((text: string) => Value) | undefined {
  if (type.kind === 'decimal') return plainDecimal;
  return type.kind === 'timestamptz' ? converter({ kind: 'text' }, type) : undefined;
}

type Decoders = readonly (readonly [index: number, decode: (cell: never) => Value])[];

/** `described` are the columns of the user's query, if it was wrapped to give `sent`. */
function plan(
  sent: readonly Field[],
  described: readonly Field[] | undefined,
): { columns: Column[]; decoders: Decoders } {
  const shown = sent.map((field, index) => {
    const original = described?.[index];
    const isExactVariant = original?.native.name === 'sql_variant';
    if (isLossy(field.native) && !isExactVariant)
      refuseLossy({ ...field, name: original?.name ?? field.name });
    if (!original) return field;
    return conversion(original.native) ? original : { ...field, name: original.name };
  });
  const columns = shown.map(columnOf);
  const decoders = columns.flatMap(({ type }, index): Decoders => {
    if (type.kind === 'dynamic') return [[index, readVariant]];
    const decode = sent[index]?.native.name === 'nvarchar' ? textDecoder(type) : decoder(type);
    return decode ? [[index, decode]] : [];
  });
  return { columns, decoders };
}

async function* read(
  connection: SqlServerConnection,
  sql: string,
  options: ReadOptions,
): AsyncGenerator<RowSet> {
  const described = isPlainSelect(sql) ? await selectFields(connection, sql) : [];
  const conversions = described.map(({ native }) => conversion(native));
  const names = described.map(({ name }) => name);
  const wrapped = conversions.some(Boolean) ? wrapQuery(sql, names, conversions) : undefined;

  const queue = new RowSetQueue({ pause: () => request.pause(), resume: () => request.resume() });
  let shape: ReturnType<typeof plan> | undefined;
  let rows: Row[] = [];
  let bytes = 0;
  let refusal: unknown;
  const flush = (): void => {
    if (shape && rows.length > 0) queue.push(rowSet(shape.columns, rows, bytes));
    rows = [];
    bytes = 0;
  };

  const { request, done } = connection.run(wrapped ?? sql, {
    columns(wire) {
      try {
        if (shape)
          throw new RowlineError('config', 'SEVERAL_RESULTS', 'the query returns more than one result');
        shape = plan(wire.map(fieldOf), wrapped === undefined ? undefined : described);
      } catch (error) {
        refusal ??= error;
        connection.destroy();
      }
    },
    row(cells) {
      if (!shape || refusal) return;
      for (const [index, decode] of shape.decoders) {
        if (cells[index] !== null) cells[index] = decode(cells[index] as never);
      }
      bytes += sizeOf(cells as Row);
      if (rows.push(cells as Row) >= options.batchRows || bytes >= BATCH_BYTES) flush();
    },
  });
  const checked = done.finally(() => {
    // It explains the lost connection that it caused.
    if (refusal) throw refusal;
  });
  yield* queue.until(checked.then(flush));
}

export const reader: Reader<SqlServerConnection> = { describe, read, isolate };
