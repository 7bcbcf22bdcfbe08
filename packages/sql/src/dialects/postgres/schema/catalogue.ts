import type { Catalogue } from '../../../dialect';
import { qualifiedName, type Table, type TableColumn } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { quoteText, syntax } from '../syntax';
import type { Codec } from '../values/codec';
import { listTables } from './list-tables';
import { references } from './references';
import { resolveType } from './types';
import { widening } from './widening';

export interface PostgresColumn extends TableColumn {
  readonly codec?: Codec;
  /** Its type with no length and no domain. A cast to a length would cut text in silence. */
  readonly baseType: string;
}

export interface PostgresTable extends Table {
  readonly oid: string;
  readonly columns: readonly PostgresColumn[];
  /** COPY would act as INSERT does, and the role may take the lock that keeps the columns as they are. */
  readonly takesCopy: boolean;
  readonly hasRules: boolean;
  /** A check or domain that a row of defaults might fail. */
  readonly hasChecks: boolean;
  /** The unique keys declared WITHOUT OVERLAPS, which ON CONFLICT cannot name. */
  readonly periodKeys: readonly (readonly string[])[];
}

/** An expression that changes when the relation is replaced, or its columns, rules or row security change. */
export function layoutOf(relation: string): string {
  const columns = `string_agg(concat_ws(' ', attrelid, attname, atttypid, atttypmod, attnotnull, atthasdef,
    attidentity, r.relhasrules, r.relrowsecurity), ',' ORDER BY attnum)`;
  // A server in FIPS mode has no md5().
  return `(SELECT encode(sha256(textsend(${columns})), 'hex') FROM pg_attribute JOIN pg_class r ON r.oid = attrelid
    WHERE attrelid = ${relation} AND attnum > 0 AND NOT attisdropped)`;
}

/** The sequences that the defaults of a relation's columns draw from, as `rel`, `num` and `seq`. */
export const COLUMN_SEQUENCES: string = `(
  SELECT d.refobjid AS rel, d.refobjsubid AS num, d.objid AS seq FROM pg_depend d JOIN pg_sequence s ON s.seqrelid = d.objid
  WHERE d.classid = 'pg_class'::regclass AND d.refclassid = 'pg_class'::regclass AND d.deptype = 'i'
  UNION ALL
  SELECT f.adrelid, f.adnum, d.refobjid FROM pg_attrdef f
  JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = f.oid AND d.refclassid = 'pg_class'::regclass
  JOIN pg_sequence s ON s.seqrelid = d.refobjid)`;

// TimescaleDB's trigger ts_insert_blocker is no side effect: it only keeps rows out of a hypertable's root table.
const TABLE = `SELECT json_build_object(
  'oid', c.oid, 'schema', n.nspname, 'name', c.relname, 'isView', c.relkind IN ('v', 'm'),
  'layout', coalesce(${layoutOf('c.oid')}, ''), 'generation', c.oid || '/' || c.relfilenode,
  'hasRules', c.relhasrules,
  'takesCopy', c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT row_security_active(c.oid)
    AND has_table_privilege(c.oid, 'INSERT'),
  'hasSideEffects', c.relhasrules OR c.relkind = 'f'
    OR EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal AND tgname <> 'ts_insert_blocker'
      AND tgrelid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)) || c.oid))
    OR EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid),
  'hasChecks', c.relchecks > 0 OR c.relkind = 'p' OR c.relrowsecurity,
  'deniedRights', ARRAY(SELECT r FROM unnest('{SELECT,INSERT,UPDATE,DELETE,CREATE}'::text[]) r WHERE NOT CASE r
    WHEN 'CREATE' THEN has_schema_privilege(n.oid, r)
    WHEN 'DELETE' THEN has_table_privilege(c.oid, r) ELSE has_any_column_privilege(c.oid, r) END),
  'indexes', ARRAY(SELECT json_build_object('numbers', (indkey::int2[])[0:indnkeyatts - 1],
      'isKey', indisunique AND indimmediate AND indpred IS NULL AND indexprs IS NULL,
      'isExclusion', indisexclusion)
    FROM pg_index WHERE indrelid = c.oid AND indisvalid ORDER BY indisprimary DESC, indexrelid),
  'columns', ARRAY(SELECT json_build_object('number', attnum, 'name', attname, 'oid', atttypid, 'modifier', atttypmod,
      'nativeType', format_type(atttypid, atttypmod), 'isDomain', typtype = 'd',
      'baseType', format_type(coalesce(nullif(typbasetype, 0), atttypid), -1),
      'comment', coalesce(col_description(attrelid, attnum), ''),
      'nullable', NOT attnotnull, 'generated', attgenerated <> '',
      'hasDefault', atthasdef OR attidentity <> '' OR typdefault IS NOT NULL OR c.relkind NOT IN ('r', 'p'),
      'identity', CASE WHEN attidentity = 'a' THEN 'always' WHEN attidentity = 'd' OR EXISTS (SELECT FROM pg_attrdef
        WHERE adrelid = c.oid AND adnum = attnum AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%') THEN 'by-default' END)
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum))
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.oid = to_regclass($1) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')`;

interface ColumnEntry extends Omit<PostgresColumn, 'type' | 'codec' | 'identity'> {
  readonly number: number;
  readonly oid: string;
  readonly modifier: number;
  readonly isDomain: boolean;
  readonly identity: TableColumn['identity'] | null;
}

interface IndexEntry {
  readonly numbers: readonly number[];
  readonly isKey: boolean;
  readonly isExclusion: boolean;
}

interface TableEntry extends Omit<PostgresTable, 'columns' | 'uniqueKeys' | 'periodKeys' | 'indexedColumns'> {
  readonly columns: readonly ColumnEntry[];
  readonly indexes: readonly IndexEntry[];
}

export const catalogue: Catalogue<PostgresConnection> = {
  listTables,
  comparison: async () => (await import('./comparison')).comparison,
  references,
  widening,

  async table(connection, name): Promise<PostgresTable | undefined> {
    const json = (await connection.query(TABLE, [qualifiedName(syntax, name)])).rows[0]?.[0];
    if (!json) return undefined;
    const { indexes, columns: entries, ...table }: TableEntry = JSON.parse(json);
    const columns: PostgresColumn[] = [];
    for (const { number: _, isDomain: __, oid, modifier, identity, ...column } of entries) {
      const type = await resolveType(connection, { oid: Number(oid), modifier });
      columns.push({ ...column, ...type, identity: identity ?? undefined });
    }
    const names = new Map(entries.map((entry) => [entry.number, entry.name]));
    const named = (numbers: readonly number[]): string[] =>
      numbers.flatMap((number) => names.get(number) ?? []);
    const keys = indexes.filter((index) => index.isKey);
    return {
      ...table,
      columns,
      hasChecks: table.hasChecks || entries.some((entry) => entry.isDomain),
      uniqueKeys: keys.map((index) => named(index.numbers)),
      periodKeys: keys.filter((index) => index.isExclusion).map((index) => named(index.numbers)),
      indexedColumns: indexes.flatMap((index) => named(index.numbers.slice(0, 1))),
    };
  },

  async advanceIdentity(connection, table) {
    const { rows } = await connection.query(
      `SELECT a.attname, s.seq::regclass, q.seqincrement > 0 FROM ${COLUMN_SEQUENCES} s
       JOIN pg_attribute a ON a.attrelid = s.rel AND a.attnum = s.num JOIN pg_sequence q ON q.seqrelid = s.seq
       WHERE s.rel = ${(table as PostgresTable).oid} AND a.atttypid IN (20, 21, 23, 1700)`,
    );
    for (const [column, sequence, rises] of rows as readonly (readonly [string, string, string])[]) {
      const [furthest, beyond] = rises === 't' ? ['max', '>='] : ['min', '<='];
      // Never backwards: the application may have drawn values that it has not committed yet.
      await connection.query(
        `SELECT setval(${quoteText(sequence)}, t.id::int8)
         FROM (SELECT ${furthest}(${syntax.quote(column)}) AS id FROM ${qualifiedName(syntax, table)}) t, ${sequence} s
         WHERE t.id ${beyond} s.last_value AND (t.id <> s.last_value OR NOT s.is_called)`,
      );
    }
  },
};
