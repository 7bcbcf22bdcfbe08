import type { Column } from '@rowline/core';
import type { ResultColumn } from '../../../dialect';
import type { SqlServerConnection } from '../connection/connection';
import { classify } from '../errors';
import { columnType, type NativeType, type WireColumn, wireType } from '../schema/types';
import { emptyQuery, isPlainSelect } from './exact-query';

export interface Field {
  readonly name: string;
  readonly native: NativeType;
  readonly origin?: ResultColumn['origin'];
}

const CLR_TYPE_ID = 240;

export const fieldOf = (column: WireColumn): Field => ({ name: column.name, native: wireType(column) });

/** Each value of a `sql_variant` has a type of its own, as the fields of records have. */
export function columnOf({ name, native }: Field): Column {
  return { name, type: native.name === 'sql_variant' ? { kind: 'dynamic' } : columnType(native) };
}

export async function describe(
  connection: SqlServerConnection,
  sql: string,
): Promise<readonly ResultColumn[]> {
  const sent = isPlainSelect(sql) ? await unlessRefused(emptyResult(connection, sql)) : undefined;
  // Browse mode names the base column behind each result column, through views too.
  const browsed = await unlessRefused(analyse(connection, sql, 1));
  const fields = sent ?? browsed ?? (await analyse(connection, sql, 0));
  return fields.map((field, index) => ({ ...columnOf(field), origin: browsed?.[index]?.origin }));
}

/** The columns of a plain SELECT. None if the server refuses it, which running it will then explain. */
export async function selectFields(connection: SqlServerConnection, sql: string): Promise<readonly Field[]> {
  return (
    (await unlessRefused(emptyResult(connection, sql))) ??
    (await unlessRefused(analyse(connection, sql, 0))) ??
    []
  );
}

function unlessRefused<Result>(attempt: Promise<Result>): Promise<Result | undefined> {
  return attempt.catch((error: unknown) => {
    if (classify(error).kind === 'transient') throw error;
    return undefined;
  });
}

/** The very metadata that would come with the rows. Refused if a column has no name, or shares it. */
async function emptyResult(connection: SqlServerConnection, sql: string): Promise<readonly Field[]> {
  let fields: readonly Field[] = [];
  const columns = (wire: readonly WireColumn[]): void => {
    fields = wire.map(fieldOf);
  };
  await connection.run(emptyQuery(sql), { columns, row: () => {} }).done;
  return fields;
}

async function analyse(
  connection: SqlServerConnection,
  sql: string,
  browseMode: 0 | 1,
): Promise<readonly Field[]> {
  let names: string[] = [];
  const fields: Field[] = [];
  const columns = (wire: readonly WireColumn[]): void => {
    names = wire.map(({ name }) => name);
  };
  const row = (cells: unknown[]): void => {
    const text = (name: string): string => (cells[names.indexOf(name)] as string | null) ?? '';
    const number = (name: string): number => Number(text(name));
    if (number('is_hidden')) return;
    const native = {
      name: number('system_type_id') === CLR_TYPE_ID ? 'udt' : text('system_type_name').replace(/\(.*/, ''),
      bytes: number('max_length') > 0 ? number('max_length') : undefined,
      precision: number('precision'),
      scale: number('scale'),
      clrName: text('user_type_name'),
    };
    const isHere = !text('source_server') && text('source_database') === connection.database;
    const origin = {
      table: { schema: text('source_schema'), name: text('source_table') },
      column: text('source_column'),
    };
    fields.push({ name: text('name'), native, origin: isHere && origin.column ? origin : undefined });
  };
  await connection.run(`EXEC sp_describe_first_result_set @p0, NULL, ${browseMode}`, { columns, row }, [sql])
    .done;
  return fields;
}
