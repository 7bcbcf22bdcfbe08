import type { QualifiedName } from '../../../../dialect';
import type { PostgresConnection } from '../../connection/connection';
import { nameOfRelation, relationsOf, selectJson } from './catalogue-query';

export interface ColumnEntry {
  readonly number: number;
  readonly name: string;
  readonly typeId: string;
  readonly modifier: number;
  readonly nativeType: string;
  readonly collation?: string;
  readonly ignoresCase: boolean;
  readonly nullable: boolean;
  readonly defaultId?: string;
  readonly expression?: string;
  /** `s` for stored and `v` for virtual. */
  readonly generated?: string;
  /** `a` for always and `d` for by default. */
  readonly identity?: string;
  readonly comment?: string;
}

export interface IndexEntry {
  readonly id: string;
  readonly name: string;
  readonly isPrimary: boolean;
  readonly isUnique: boolean;
  readonly method: string;
  readonly where?: string;
  readonly statement: string;
  readonly constraintId?: string;
  readonly constraint?: string;
  readonly isExclusion: boolean;
  readonly parts: readonly {
    readonly column?: string;
    readonly expression?: string;
    readonly isDescending: boolean;
  }[];
}

export interface CheckEntry {
  readonly id: string;
  readonly name: string;
  readonly condition: string;
  readonly isValid: boolean;
  readonly isLocal: boolean;
  readonly isNotInherited: boolean;
}

export interface ForeignKeyEntry {
  readonly name: string;
  readonly definition: string;
  readonly parent: QualifiedName;
  /** As `definition` spells it. */
  readonly parentSql: string;
  readonly columns: readonly string[];
  readonly parentColumns: readonly string[];
  readonly onDelete: string;
  readonly onUpdate: string;
  readonly deferrable?: 'IMMEDIATE' | 'DEFERRED';
  readonly isValid: boolean;
}

interface HookEntry {
  readonly kind: 'trigger' | 'rule';
  readonly name: string;
  /** `O` if it is on, `A` if it is on for replicas too, and `D` or `R` if it is off. */
  readonly state: string;
  readonly onInsert: boolean;
  readonly onUpdate: boolean;
  readonly onDelete: boolean;
}

export interface TableEntry extends QualifiedName {
  readonly id: string;
  readonly root: string;
  readonly isOwner: boolean;
  readonly maySelect: boolean;
  readonly hidesRows: boolean;
  readonly hasRowSecurity: boolean;
  readonly isUnlogged: boolean;
  readonly hasGrants: boolean;
  readonly comment?: string;
  readonly storage?: string;
  /** Clauses of ALTER TABLE, for settings that CREATE TABLE does not take everywhere. */
  readonly settings: readonly string[];
  readonly partitionKey?: string;
  readonly bound?: string;
  readonly parents: readonly QualifiedName[];
  readonly heirs: readonly QualifiedName[];
  readonly columns: readonly ColumnEntry[];
  readonly indexes: readonly IndexEntry[];
  readonly checks: readonly CheckEntry[];
  readonly foreignKeys: readonly ForeignKeyEntry[];
  readonly hooks: readonly HookEntry[];
}

const COLUMNS = `SELECT json_build_object('number', attnum, 'name', attname, 'typeId', atttypid, 'modifier', atttypmod,
    'nativeType', format_type(atttypid, atttypmod),
    'collation', CASE WHEN attcollation <> t.typcollation THEN attcollation::regcollation::text END,
    'ignoresCase', t.typname = 'citext'
      OR coalesce((SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attcollation), false),
    'nullable', NOT attnotnull, 'defaultId', d.oid, 'expression', pg_get_expr(d.adbin, d.adrelid),
    'generated', nullif(attgenerated::text, ''), 'identity', nullif(attidentity::text, ''), 'comment', e.description)
  FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef d ON d.adrelid = attrelid AND d.adnum = attnum
  LEFT JOIN pg_description e ON e.objoid = attrelid AND e.classoid = 'pg_class'::regclass AND e.objsubid = attnum
  WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum`;

// An index that belongs to one of the partitioned table's is made with that one.
const INDEXES = `SELECT json_build_object('id', x.oid, 'name', x.relname, 'isPrimary', indisprimary, 'isUnique', indisunique,
    'method', amname, 'where', pg_get_expr(indpred, indrelid), 'statement', pg_get_indexdef(x.oid),
    'constraintId', k.oid, 'constraint', pg_get_constraintdef(k.oid), 'isExclusion', indisexclusion,
    'parts', ARRAY(SELECT json_build_object(
        'column', (SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = indkey[at]),
        'expression', CASE WHEN indkey[at] = 0 THEN pg_get_indexdef(x.oid, at + 1, false) END,
        'isDescending', indoption[at] & 1 = 1) FROM generate_series(0, indnkeyatts - 1) at))
  FROM pg_index JOIN pg_class x ON x.oid = indexrelid JOIN pg_am m ON m.oid = x.relam
  LEFT JOIN pg_constraint k ON k.conindid = x.oid AND k.conrelid = c.oid AND k.contype IN ('p', 'u', 'x')
  WHERE indrelid = c.oid AND (indisvalid OR x.relkind = 'I') AND NOT x.relispartition
  ORDER BY indisprimary DESC, x.relname`;

const CHECKS = `SELECT json_build_object('id', oid, 'name', conname, 'condition', pg_get_expr(conbin, conrelid),
    'isValid', convalidated, 'isLocal', coninhcount = 0, 'isNotInherited', connoinherit)
  FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c' ORDER BY conname`;

const columnNames = (relation: string, numbers: string): string =>
  `ARRAY(SELECT attname FROM unnest(${numbers}) WITH ORDINALITY AS u(number, at)
     JOIN pg_attribute ON attrelid = ${relation} AND attnum = number ORDER BY at)`;

const FOREIGN_KEYS = `SELECT json_build_object('name', conname, 'definition', pg_get_constraintdef(oid),
    'parent', ${nameOfRelation('confrelid')}, 'parentSql', confrelid::regclass::text,
    'columns', ${columnNames('conrelid', 'conkey')}, 'parentColumns', ${columnNames('confrelid', 'confkey')},
    'onDelete', confdeltype, 'onUpdate', confupdtype, 'isValid', convalidated,
    'deferrable', CASE WHEN condeferred THEN 'DEFERRED' WHEN condeferrable THEN 'IMMEDIATE' END)
  FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f' AND conparentid = 0 ORDER BY conname`;

// Before 15, a partition's copy of its table's trigger counts as internal.
const HOOKS = `SELECT json_build_object('kind', 'trigger', 'name', tgname, 'state', tgenabled,
    'onInsert', tgtype & 4 > 0, 'onUpdate', tgtype & 16 > 0, 'onDelete', tgtype & 8 > 0)
  FROM pg_trigger WHERE tgrelid = c.oid AND (NOT tgisinternal OR (tgparentid <> 0 AND tgconstraint = 0))
    AND tgname NOT IN ('ts_insert_blocker', 'ts_cagg_invalidation_trigger')
  UNION ALL
  SELECT json_build_object('kind', 'rule', 'name', rulename, 'state', ev_enabled,
    'onInsert', ev_type = '3', 'onUpdate', ev_type = '2', 'onDelete', ev_type = '4')
  FROM pg_rewrite WHERE ev_class = c.oid`;

const SETTINGS = `SELECT format('ALTER %I SET STORAGE %s', attname,
    CASE attstorage WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END)
  FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = c.oid AND attnum > 0 AND attstorage <> typstorage
  UNION ALL SELECT 'REPLICA IDENTITY FULL' WHERE c.relreplident = 'f'`;

export function readTableEntries(
  connection: PostgresConnection,
  tables: readonly QualifiedName[],
): Promise<TableEntry[]> {
  return selectJson<TableEntry>(
    connection,
    `SELECT json_build_object('id', c.oid, 'root', r.root, 'schema', n.nspname, 'name', c.relname,
       'isOwner', pg_has_role(c.relowner, 'USAGE'),
       'maySelect', has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'),
       'hidesRows', row_security_active(c.oid), 'hasRowSecurity', c.relrowsecurity, 'isUnlogged', c.relpersistence = 'u',
       'hasGrants', EXISTS (SELECT FROM aclexplode(c.relacl) WHERE grantee <> c.relowner),
       'comment', obj_description(c.oid, 'pg_class'), 'storage', array_to_string(c.reloptions, ', '),
       'settings', ARRAY(${SETTINGS}), 'partitionKey', pg_get_partkeydef(c.oid), 'bound', pg_get_expr(c.relpartbound, c.oid),
       'parents', ARRAY(SELECT ${nameOfRelation('inhparent')} FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno),
       'heirs', ARRAY(SELECT ${nameOfRelation('inhrelid')} FROM pg_inherits WHERE inhparent = c.oid AND c.relkind = 'r'),
       'columns', ARRAY(${COLUMNS}), 'indexes', ARRAY(${INDEXES}), 'checks', ARRAY(${CHECKS}),
       'foreignKeys', ARRAY(${FOREIGN_KEYS}), 'hooks', ARRAY(${HOOKS}))
     FROM (${relationsOf(tables)}) r JOIN pg_class c ON c.oid = r.oid JOIN pg_namespace n ON n.oid = c.relnamespace
     ORDER BY r.level, n.nspname, c.relname`,
  );
}
