import type { ColumnType, TemporalType } from '@rowline/core';
import type { PostgresConnection } from '../connection/connection';
import type { Codec } from '../values/codec';
import { numeric } from '../values/codec-numeric';
import {
  arrayOf,
  bool,
  bytea,
  float4,
  float8,
  int2,
  int4,
  int8,
  json,
  jsonb,
  objectId,
  text,
  uuid,
} from '../values/codecs-basic';
import { date, time, timestamp, timestamptz } from '../values/codecs-time';

export interface PostgresType {
  readonly type: ColumnType;
  /** Absent if the type travels as text. */
  readonly codec?: Codec;
}

export interface TypeReference {
  readonly oid: number;
  /** The declared length or precision in the type's own encoding, or -1. */
  readonly modifier: number;
}

const TEXT = { kind: 'text', refusesNul: true } as const;
/** Lengths and numeric precisions are stored plus the size of a header. */
const MODIFIER_OFFSET = 4;

const plain = (type: ColumnType, codec: Codec) => (): PostgresType => ({ type, codec });

const temporal =
  (kind: TemporalType['kind'], codec: Codec) =>
  (modifier: number): PostgresType => ({
    type: { kind, precision: modifier < 0 ? 6 : modifier, range: 'wide' },
    codec,
  });

const characters =
  (fixed: boolean) =>
  (modifier: number): PostgresType => ({
    type: modifier < 0 ? TEXT : { ...TEXT, length: modifier - MODIFIER_OFFSET, fixed },
    codec: text,
  });

const bits =
  (fixed: boolean) =>
  (modifier: number): PostgresType => ({
    type: modifier < 0 ? { kind: 'bits' } : { kind: 'bits', length: modifier, fixed },
  });

function decimal(modifier: number): PostgresType {
  if (modifier < 0) return { type: { kind: 'decimal' }, codec: numeric };
  const packed = modifier - MODIFIER_OFFSET;
  // The scale is a signed number of eleven bits.
  return { type: { kind: 'decimal', precision: packed >> 16, scale: (packed << 21) >> 21 }, codec: numeric };
}

const BUILT_IN = new Map<number, (modifier: number) => PostgresType>([
  [bool.oid, plain({ kind: 'boolean' }, bool)],
  [bytea.oid, plain({ kind: 'binary' }, bytea)],
  [int2.oid, plain({ kind: 'integer', bits: 16 }, int2)],
  [int4.oid, plain({ kind: 'integer', bits: 32 }, int4)],
  [int8.oid, plain({ kind: 'integer', bits: 64 }, int8)],
  [float4.oid, plain({ kind: 'float', bits: 32 }, float4)],
  [float8.oid, plain({ kind: 'float', bits: 64 }, float8)],
  [numeric.oid, decimal],
  [text.oid, plain(TEXT, text)],
  [19, plain({ ...TEXT, length: 63, lengthUnit: 'utf8' }, text)], // name
  [18, () => ({ type: { ...TEXT, length: 1, lengthUnit: 'utf8' } })], // "char"
  [790, () => ({ type: { kind: 'other', isAmount: true } })], // money
  [objectId.oid, plain({ kind: 'integer', bits: 32, unsigned: true }, objectId)],
  [1042, characters(true)],
  [1043, characters(false)],
  [1560, bits(true)],
  [1562, bits(false)],
  [json.oid, plain({ kind: 'json', verbatim: true }, json)],
  [jsonb.oid, plain({ kind: 'json' }, jsonb)],
  [uuid.oid, plain({ kind: 'uuid' }, uuid)],
  [date.oid, plain({ kind: 'date', range: 'wide' }, date)],
  [time.oid, temporal('time', time)],
  [timestamp.oid, temporal('timestamp', timestamp)],
  [timestamptz.oid, temporal('timestamptz', timestamptz)],
]);

const lookedUp = new WeakMap<PostgresConnection, Map<number, readonly (string | null)[]>>();

/** Asks the catalogue only for a type that is not built in, and only once for each connection. */
export async function resolveType(
  connection: PostgresConnection,
  { oid, modifier }: TypeReference,
): Promise<PostgresType> {
  const builtIn = BUILT_IN.get(oid);
  if (builtIn) return builtIn(modifier);
  const [form, category, base, baseModifier, elementOid, boundOid] = await lookUp(connection, oid);
  if (form === 'd') return resolveType(connection, { oid: Number(base), modifier: Number(baseModifier) });
  if (form === 'e') return { type: TEXT, codec: text };
  if (boundOid) {
    const bound = await resolveType(connection, { oid: Number(boundOid), modifier: -1 });
    return { type: { kind: 'other', bound: bound.type } };
  }
  if (!elementOid) return { type: category === 'S' ? TEXT : { kind: 'other' } };
  const element = await resolveType(connection, { oid: Number(elementOid), modifier });
  if (element.type.kind === 'array') return { type: { kind: 'other' } };
  const type = { kind: 'array', element: element.type } as const;
  return { type, codec: element.codec && arrayOf(element.codec, Number(elementOid), element.type) };
}

async function lookUp(connection: PostgresConnection, oid: number): Promise<readonly (string | null)[]> {
  const known = lookedUp.get(connection) ?? new Map();
  lookedUp.set(connection, known);
  if (!known.has(oid)) {
    // Before PostgreSQL 14 there is no rngmultitypid, so it is not named as a column.
    const { rows } = await connection.query(
      `SELECT t.typtype, t.typcategory, t.typbasetype, t.typtypmod, e.oid,
         (SELECT r.rngsubtype FROM pg_range r
          WHERE r.rngtypid = t.oid OR to_jsonb(r) ->> 'rngmultitypid' = t.oid::text)
       FROM pg_type t LEFT JOIN pg_type e ON e.typarray = t.oid AND e.typdelim = ',' WHERE t.oid = ${oid}`,
    );
    known.set(oid, rows[0] ?? []);
  }
  return known.get(oid);
}
