import { type ColumnType, RowlineError } from '@rowline/core';
import type { FieldDef } from 'pg';
import type { Reader, ResultColumn } from '../../../dialect';
import { queryWrites } from '../../../driver';
import { trimStatement } from '../../../query/split-query';
import type { PostgresConnection } from '../connection/connection';
import { liftTimeLimits, watchClient } from '../connection/limits';
import { classify } from '../errors';
import { isMoney } from '../schema/other-types';
import { type PostgresType, resolveType } from '../schema/types';
import { quoteText, syntax } from '../syntax';
import type { Codec } from '../values/codec';
import { numeric } from '../values/codec-numeric';
import { arrayOf, text } from '../values/codecs-basic';
import { withWorkingMd5 } from '../values/md5';
import { copyRows } from './copy-rows';

/** Every reader holds this advisory lock, shared, so that no fence waits for it. It spells "rowl", "read". */
export const READER_LOCK: readonly [number, number] = [0x726f776c, 0x72656164];

// Set for each transaction, since a pooler may give the next one to another session. They fix the text of
// types that have no codec, and leave alone the zone and date order that the user's SQL runs under.
const READER_SETUP = `SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
  SET LOCAL bytea_output = hex; SET LOCAL idle_in_transaction_session_timeout = 0;
  SELECT pg_advisory_xact_lock_shared(${READER_LOCK.join()})`;

const READ_ONLY_TRANSACTION = '25006';
const SYNTAX_ERROR = '42601';

export const reader: Reader<PostgresConnection> = {
  async describe(connection, sql) {
    const fields = await describeFields(connection, sql);
    const types = await typesOf(connection, fields);
    const places = fields.map(
      ({ tableID, columnID }, index) => `(${index}, ${tableID >>> 0}::oid, ${columnID})`,
    );
    const { rows } = await connection.query(
      `SELECT n.nspname, c.relname, a.attname FROM (VALUES ${places.join()}) AS f(position, rel, num)
       LEFT JOIN (pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_namespace n ON n.oid = c.relnamespace)
         ON a.attrelid = f.rel AND a.attnum = f.num AND a.attnum > 0
       ORDER BY f.position`,
    );
    return fields.map(({ name }, index): ResultColumn => {
      const [schema, table, column] = rows[index] ?? [];
      const origin = schema && table && column ? { table: { schema, name: table }, column } : undefined;
      return { name, type: (types[index] as PostgresType).type, origin };
    });
  },

  async *read(connection, query, options) {
    const sql = await withWorkingMd5(connection, query);
    const start = options.snapshot
      ? `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT ${snapshotId(connection, options.snapshot)}`
      : 'BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY';
    await connection.query(
      `${start}; ${liftTimeLimits(connection)} ${watchClient(connection)} ${READER_SETUP}`,
    );
    // Describing locks the query's tables until the transaction ends, so the types cannot change meanwhile.
    const fields = await describeFields(connection, sql);
    const types = await typesOf(connection, fields);
    const codecs = types.map(({ type, codec }) => codec ?? codecAfterCast(type));
    const columns = fields.map(({ name }, index) => ({ name, type: (types[index] as PostgresType).type }));
    const layout = { columns, codecs, types: codecs.map((codec) => codec.name) };
    const copy = `COPY (${withCasts(trimStatement(sql, syntax.lexicon), types)}) TO STDOUT (FORMAT binary); COMMIT`;
    try {
      yield* copyRows(connection, copy, layout, options.batchRows);
    } catch (error) {
      const { code } = classify(error);
      if (code === READ_ONLY_TRANSACTION) throw queryWrites();
      // The query has parsed by itself, so it is COPY that does not take its kind.
      if (code !== SYNTAX_ERROR) throw error;
      throw new RowlineError('config', 'BAD_QUERY', 'the query must be a SELECT, VALUES or TABLE', {
        option: 'query',
      });
    }
  },

  async shareSnapshot(connection) {
    const { rows } = await connection.query(
      `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${liftTimeLimits(connection)}
       ${READER_SETUP}; SELECT pg_export_snapshot()`,
    );
    return `${rows[0]?.[0]} ${connection.serverId}`;
  },
};

/** On another server, the id could name someone else's snapshot. */
function snapshotId(connection: PostgresConnection, shared: string): string {
  const [id = '', serverId] = shared.split(' ');
  if (serverId === connection.serverId) return quoteText(id);
  const message = 'the server that holds the snapshot of the partitions can no longer be reached';
  throw new RowlineError('transient', 'DATABASE_UNAVAILABLE', message);
}

async function describeFields(connection: PostgresConnection, sql: string): Promise<readonly FieldDef[]> {
  const fields = await connection.describe(sql);
  if (fields.length > 0) return fields;
  throw new RowlineError('config', 'NO_RESULT', 'the query returns no columns', { option: 'query' });
}

async function typesOf(connection: PostgresConnection, fields: readonly FieldDef[]): Promise<PostgresType[]> {
  const types: PostgresType[] = [];
  for (const { dataTypeID, dataTypeModifier } of fields) {
    types.push(await resolveType(connection, { oid: dataTypeID >>> 0, modifier: dataTypeModifier }));
  }
  return types;
}

/** A type with no codec of its own is sent as text, and money as a number. */
function codecAfterCast(type: ColumnType): Codec {
  const codec = isMoney(type) ? numeric : text;
  return type.kind === 'array' ? arrayOf(codec, codec.oid, type.element) : codec;
}

function cast(column: string, type: ColumnType): string {
  const name = isMoney(type) ? 'numeric' : 'text';
  if (type.kind === 'array') return `${column}::${name}[]`;
  if (isMoney(type)) return `${column}::${name}`;
  // A cast to text is not always the type's own text form, and IS NULL looks inside a composite.
  return `CASE WHEN num_nulls(${column}) = 0 THEN format('%s', ${column}) END`;
}

/** A projection over a sorted subquery keeps its order. */
function withCasts(sql: string, types: readonly PostgresType[]): string {
  if (types.every(({ codec }) => codec)) return sql;
  const list = types.map(({ type, codec }, index) => (codec ? `c${index}` : cast(`c${index}`, type)));
  return `SELECT ${list.join()} FROM (${sql}) AS q(${types.map((_, index) => `c${index}`).join()})`;
}
