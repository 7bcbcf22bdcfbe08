import type { Column, ColumnType, OtherType, TemporalType } from '@rowline/core';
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
import { type BuiltInOther, formatByName, moneyType, PORTABLE_NAMES } from './other-types';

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
const MONEY_OID = 790;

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

/** A row of `pg_type`. Ids are text, and null where they do not apply. */
interface TypeEntry {
  readonly name: string;
  readonly isBuiltIn: boolean;
  /** `b` for a base type, `c` composite, `d` domain, `e` enum. */
  readonly form: string;
  readonly category: string;
  readonly base: string;
  readonly baseModifier: number;
  readonly relation: string;
  readonly element: string | null;
  readonly bound: string | null;
}

const lookedUp = new WeakMap<PostgresConnection, Map<number, TypeEntry>>();

/** Asks the catalogue only for a type that has no codec of its own, and only once for each connection. */
export async function resolveType(
  connection: PostgresConnection,
  { oid, modifier }: TypeReference,
): Promise<PostgresType> {
  const builtIn = BUILT_IN.get(oid);
  if (builtIn) return builtIn(modifier);
  if (oid === MONEY_OID) return { type: await moneyType(connection) };
  const entry = await lookUp(connection, oid);
  if (entry.form === 'd')
    return resolveType(connection, { oid: Number(entry.base), modifier: entry.baseModifier });
  if (entry.form === 'e') return { type: { ...TEXT, format: { name: 'enum' } }, codec: text };
  if (entry.element) return arrayType(connection, { oid: Number(entry.element), modifier });
  return { type: entry.category === 'S' ? TEXT : await otherType(connection, entry, modifier) };
}

async function arrayType(connection: PostgresConnection, reference: TypeReference): Promise<PostgresType> {
  const element = await resolveType(connection, reference);
  if (element.type.kind === 'array') return { type: { kind: 'other' } };
  const type = { kind: 'array', element: element.type } as const;
  return { type, codec: element.codec && arrayOf(element.codec, reference.oid, element.type) };
}

async function otherType(
  connection: PostgresConnection,
  { name, isBuiltIn, form, relation, bound }: TypeEntry,
  modifier: number,
): Promise<OtherType | BuiltInOther> {
  if (form === 'c') {
    return { kind: 'other', format: { name: 'composite', fields: await fieldsOf(connection, relation) } };
  }
  const type: OtherType = bound
    ? { kind: 'other', bound: (await resolveType(connection, { oid: Number(bound), modifier: -1 })).type }
    : { kind: 'other', format: formatByName(name, modifier) };
  return isBuiltIn && (bound || PORTABLE_NAMES.has(name)) ? { ...type, postgresName: name } : type;
}

/** Never cached, because ALTER TYPE changes the fields and keeps the id. */
async function fieldsOf(connection: PostgresConnection, relation: string): Promise<Column[]> {
  const { rows } = await connection.query(
    `SELECT attname, atttypid, atttypmod FROM pg_attribute
     WHERE attrelid = ${relation} AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
  );
  const fields: Column[] = [];
  for (const [name, oid, modifier] of rows) {
    const { type } = await resolveType(connection, { oid: Number(oid), modifier: Number(modifier) });
    fields.push({ name: name as string, type });
  }
  return fields;
}

async function lookUp(connection: PostgresConnection, oid: number): Promise<TypeEntry> {
  const known = lookedUp.get(connection) ?? new Map();
  lookedUp.set(connection, known);
  if (!known.has(oid)) {
    // Before PostgreSQL 14 there is no rngmultitypid, so it is not named as a column.
    const { rows } = await connection.query(
      `SELECT json_build_object('name', t.typname, 'isBuiltIn', t.typnamespace = 'pg_catalog'::regnamespace,
         'form', t.typtype, 'category', t.typcategory, 'base', t.typbasetype, 'baseModifier', t.typtypmod,
         'relation', t.typrelid, 'element', e.oid,
         'bound', (SELECT r.rngsubtype FROM pg_range r
           WHERE r.rngtypid = t.oid OR to_jsonb(r) ->> 'rngmultitypid' = t.oid::text))
       FROM pg_type t LEFT JOIN pg_type e ON e.typarray = t.oid AND e.typdelim = ',' WHERE t.oid = ${oid}`,
    );
    known.set(oid, JSON.parse(rows[0]?.[0] ?? '{}'));
  }
  return known.get(oid);
}
