import type { ColumnSchema, NativeSql, SupportObject } from '../../../../dialect';
import type { PostgresConnection } from '../../connection/connection';
import { quoteText, syntax } from '../../syntax';
import { IS_USER_SCHEMA, isFromExtension } from '../list-tables';
import { selectJson } from './catalogue-query';

interface DependencyEntry {
  /** Catalogue, id and column number, joined by slashes. */
  readonly dependent: string;
  readonly catalogue: string;
  readonly id: string;
  readonly kind: string;
  readonly identity: string;
  /** The schema, unless it is the default. */
  readonly schema?: string;
  /** Of an extension. */
  readonly extension?: string;
  /** Of a collation. */
  readonly collation?: string;
}

interface TypeEntry {
  readonly id: string;
  readonly name: string;
  readonly schema?: string;
  /** `e` for an enum, `d` a domain, `c` a composite, and `r` a range. */
  readonly form: string;
  readonly labels: readonly string[];
  readonly baseId: string;
  readonly base?: string;
  readonly nullable: boolean;
  readonly default?: string;
  readonly checks: readonly { id: string; name: string; condition: string; isValid: boolean }[];
  readonly relation: string;
  readonly fields: readonly { readonly number: number; readonly sql: string }[];
  readonly subtype?: string;
}

interface ExtensionEntry {
  readonly id: string;
  readonly name: string;
  readonly schema?: string;
}

const FIRST_USER_ID = 16_384;
const otherSchema = (name: string): string => `nullif(${name}, current_schema())`;

const COLLATION = `SELECT concat('CREATE COLLATION ', k.oid::regcollation, ' (deterministic = ', collisdeterministic::text, ', ',
    CASE collprovider WHEN 'c' THEN format('lc_collate = %L, lc_ctype = %L', collcollate, collctype)
    ELSE format('provider = %s, locale = %L', CASE collprovider WHEN 'i' THEN 'icu' ELSE 'builtin' END,
      coalesce(to_jsonb(k) ->> 'colllocale', to_jsonb(k) ->> 'colliculocale', collcollate)) END,
    ', rules = ' || quote_literal(to_jsonb(k) ->> 'collicurules'), ')')
  FROM pg_collation k WHERE k.oid = o.id AND o.catalogue = 'pg_collation'::regclass AND k.oid >= ${FIRST_USER_ID}`;

// What is named stands for its extension, if it is part of one, and an array type stands for its element.
const DEPENDENCIES = `SELECT json_build_object('dependent', concat_ws('/', d.classid::regclass, d.objid, d.objsubid),
    'catalogue', o.catalogue::regclass, 'id', o.id, 'kind', i.type, 'identity', i.identity,
    'schema', ${otherSchema('coalesce(n.nspname, i.schema)')}, 'extension', x.extname, 'collation', (${COLLATION}))
  FROM pg_depend d
  LEFT JOIN pg_type a ON d.refclassid = 'pg_type'::regclass AND a.oid = d.refobjid AND a.typcategory = 'A' AND a.typtype = 'b'
  LEFT JOIN pg_depend e ON e.classid = d.refclassid AND e.objid = coalesce(a.typelem, d.refobjid) AND e.deptype = 'e'
  CROSS JOIN LATERAL (SELECT coalesce(e.refclassid, d.refclassid), coalesce(e.refobjid, a.typelem, d.refobjid)) o(catalogue, id)
  CROSS JOIN LATERAL pg_identify_object(o.catalogue, o.id, 0) i
  LEFT JOIN pg_extension x ON x.oid = e.refobjid LEFT JOIN pg_namespace n ON n.oid = x.extnamespace
  WHERE d.objid >= ${FIRST_USER_ID} AND d.deptype = 'n' AND d.refclassid <> 'pg_namespace'::regclass
    AND d.classid = ANY ('{pg_class,pg_attrdef,pg_constraint,pg_type}'::regclass[])
    AND (d.refclassid <> 'pg_class'::regclass OR d.refobjid IN (SELECT seqrelid FROM pg_sequence))`;

const collated = (collation: string, type: string): string =>
  `coalesce(' COLLATE ' || nullif(${collation}, (SELECT typcollation FROM pg_type WHERE oid = ${type}))::regcollation, '')`;

const TYPES = `SELECT json_build_object('id', t.oid, 'name', format_type(t.oid, NULL), 'schema', ${otherSchema('n.nspname')},
    'form', t.typtype, 'labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
    'baseId', t.typbasetype, 'base', format_type(t.typbasetype, t.typtypmod) || ${collated('t.typcollation', 't.typbasetype')},
    'nullable', NOT t.typnotnull, 'default', pg_get_expr(t.typdefaultbin, 0),
    'checks', ARRAY(SELECT json_build_object('id', oid, 'name', conname, 'condition', pg_get_expr(conbin, 0),
      'isValid', convalidated) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c' ORDER BY conname),
    'relation', t.typrelid,
    'fields', ARRAY(SELECT json_build_object('number', attnum,
        'sql', format('%I %s', attname, format_type(atttypid, atttypmod)) || ${collated('attcollation', 'atttypid')})
      FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
    'subtype', (SELECT format_type(rngsubtype, NULL) FROM pg_range WHERE rngtypid = t.oid AND rngcanonical = 0))
  FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace LEFT JOIN pg_class c ON c.oid = t.typrelid
  WHERE t.oid >= ${FIRST_USER_ID} AND (t.typtype IN ('e', 'd', 'r') OR c.relkind = 'c') AND ${IS_USER_SCHEMA}
    AND NOT ${isFromExtension('pg_type', 't.oid')}`;

const EXTENSIONS = `SELECT json_build_object('id', x.oid, 'name', extname, 'schema', ${otherSchema('nspname')})
  FROM pg_extension x JOIN pg_namespace n ON n.oid = extnamespace WHERE extname NOT IN ('plpgsql', 'timescaledb') ORDER BY x.oid`;

const inSchema = (schema: string | undefined): NativeSql[] =>
  schema === undefined || schema === 'pg_catalog'
    ? []
    : [{ sql: `CREATE SCHEMA IF NOT EXISTS ${syntax.quote(schema)}` }];

export function extensionObject(name: string, schema: string | undefined): Omit<SupportObject, 'id'> {
  const place = schema === undefined ? '' : ` SCHEMA ${syntax.quote(schema)}`;
  return {
    kind: 'extension',
    name,
    needs: [],
    probe: `SELECT FROM pg_extension WHERE extname = ${quoteText(name)}`,
    canCreate: `SELECT FROM pg_available_extensions WHERE name = ${quoteText(name)}`,
    create: [
      ...inSchema(schema),
      { sql: `CREATE EXTENSION IF NOT EXISTS ${syntax.quote(name)}${place} CASCADE` },
    ],
  };
}

/** What the definitions of a database name besides tables: its own types, extensions, functions and so on. */
export class DatabaseObjects {
  readonly #dependencies = new Map<string, DependencyEntry[]>();
  readonly #types: ReadonlyMap<string, TypeEntry>;
  readonly #extensions: readonly ExtensionEntry[];
  readonly #named = new Map<string, DependencyEntry>();

  private constructor(
    dependencies: readonly DependencyEntry[],
    types: readonly TypeEntry[],
    extensions: readonly ExtensionEntry[],
  ) {
    this.#extensions = extensions;
    for (const entry of dependencies) {
      this.#dependencies.set(entry.dependent, [...(this.#dependencies.get(entry.dependent) ?? []), entry]);
    }
    this.#types = new Map(types.map((type) => [type.id, type]));
  }

  static async read(connection: PostgresConnection): Promise<DatabaseObjects> {
    return new DatabaseObjects(
      await selectJson(connection, DEPENDENCIES),
      await selectJson(connection, TYPES),
      await selectJson(connection, EXTENSIONS),
    );
  }

  /** The ids of what a row of a catalogue names. They are then among `all`. */
  needsOf(catalogue: string, id: string | undefined, column = 0): string[] {
    return (this.#dependencies.get(`${catalogue}/${id}/${column}`) ?? []).map((entry) => {
      const key = `${entry.catalogue}/${entry.id}`;
      if (entry.kind !== 'sequence') this.#named.set(key, entry);
      return key;
    });
  }

  all(): SupportObject[] {
    const objects = new Map<string, Omit<SupportObject, 'id'>>();
    for (const { id, name, schema } of this.#extensions) {
      objects.set(`pg_extension/${id}`, { ...extensionObject(name, schema), standsAlone: true });
    }
    for (const type of this.#types.values()) {
      objects.set(`pg_type/${type.id}`, { ...this.#typeObject(type), standsAlone: true });
    }
    for (const [id, entry] of this.#named) if (!objects.has(id)) objects.set(id, this.#describe(entry));
    return [...objects].map(([id, object]) => ({ id, ...object }));
  }

  /** What a column has from its type, if that is an enum or a domain. */
  traitsOf(typeId: string): Pick<ColumnSchema, 'labels' | 'domain'> {
    const type = this.#types.get(typeId);
    if (type?.form === 'e') return { labels: type.labels };
    if (type?.form !== 'd') return {};
    const { labels, domain: inner } = this.traitsOf(type.baseId);
    const own = type.checks.filter(({ isValid }) => isValid).map(({ condition }) => condition);
    const domain = {
      nullable: type.nullable && (inner?.nullable ?? true),
      default: type.default ?? inner?.default,
      checks: [...(inner?.checks ?? []), ...own],
    };
    return { labels, domain };
  }

  #describe(entry: DependencyEntry): Omit<SupportObject, 'id'> {
    const { catalogue, kind, identity, extension, schema, collation } = entry;
    if (extension) return extensionObject(extension, schema);
    // The name is compared without the default schema, which may be another in the target.
    const bare = identity.slice(identity.indexOf('.'));
    const matches =
      schema === undefined
        ? `i.schema = ANY (current_schemas(false)) AND substr(i.identity, strpos(i.identity, '.')) = ${quoteText(bare)}`
        : `i.identity = ${quoteText(identity)}`;
    const probe = `SELECT FROM ${catalogue} o, pg_identify_object('${catalogue}'::regclass, o.oid, 0) i WHERE ${matches}`;
    return {
      kind,
      name: identity,
      needs: [],
      probe,
      create: collation ? [...inSchema(schema), { sql: collation }] : [],
    };
  }

  #typeObject(type: TypeEntry): Omit<SupportObject, 'id'> {
    const { name, schema, relation, fields } = type;
    const needs = [
      ...this.needsOf('pg_type', type.id),
      ...fields.flatMap(({ number }) => this.needsOf('pg_class', relation, number)),
    ];
    // A function can be part only of a domain's default, or of a range's ordering.
    const isCall = (id: string): boolean => id.startsWith('pg_proc/');
    const create = this.#typeStatements(type, needs.filter(isCall));
    return {
      kind: type.form === 'd' ? 'domain' : 'type',
      name,
      needs: needs.filter((id) => !isCall(id)),
      probe: `SELECT WHERE to_regtype(${quoteText(name)}) IS NOT NULL`,
      create: create.length > 0 ? [...inSchema(schema), ...create] : [],
    };
  }

  #typeStatements(type: TypeEntry, calls: readonly string[]): NativeSql[] {
    const { name, form, subtype } = type;
    if (form === 'e')
      return [{ sql: `CREATE TYPE ${name} AS ENUM (${type.labels.map(quoteText).join(', ')})` }];
    if (form === 'c')
      return [{ sql: `CREATE TYPE ${name} AS (${type.fields.map(({ sql }) => sql).join(', ')})` }];
    if (form === 'r') return subtype ? [{ sql: `CREATE TYPE ${name} AS RANGE (SUBTYPE = ${subtype})` }] : [];
    // A check that is NOT VALID would refuse the rows that it spares in the source.
    const checks = type.checks
      .filter(({ isValid }) => isValid)
      .map(({ id, name: own, condition }) => ({
        sql: `ALTER DOMAIN ${name} ADD CONSTRAINT ${syntax.quote(own)} CHECK (${condition})`,
        needs: this.needsOf('pg_constraint', id),
      }));
    return [
      { sql: `CREATE DOMAIN ${name} AS ${type.base}${type.nullable ? '' : ' NOT NULL'}` },
      ...(type.default ? [{ sql: `ALTER DOMAIN ${name} SET DEFAULT ${type.default}`, needs: calls }] : []),
      ...checks,
    ];
  }
}
