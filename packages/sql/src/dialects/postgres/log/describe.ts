import type { Cascade, Column } from '@rowline/core';
import type {
  ColumnShape,
  ListedTable,
  PartitionShape,
  SourceForeignKey,
  SourceTable,
} from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { HYPERTABLES } from '../schema/list-tables';
import { resolveType } from '../schema/types';
import { quoteText, syntax } from '../syntax';

export interface PublishedTable extends SourceTable {
  readonly oid: string;
  /** Every column has a codec. */
  readonly isBinary: boolean;
}

const namesOf = (relation: string, numbers: string): string => `ARRAY(SELECT attname
  FROM unnest(${numbers}) WITH ORDINALITY AS k(number, place)
  JOIN pg_attribute ON attrelid = ${relation} AND attnum = k.number ORDER BY k.place)`;

/** The columns of the index by which the log identifies a row of the relation `r`. */
const keyOf = (r: string): string => `(SELECT ${namesOf(`${r}.oid`, '(indkey::int2[])[0:indnkeyatts - 1]')}
  FROM pg_index WHERE indrelid = ${r}.oid AND indimmediate AND indisvalid AND ${r}.relreplident <> 'n'
  AND CASE ${r}.relreplident WHEN 'i' THEN indisreplident ELSE indisprimary END)`;

// ATTACH PARTITION updates every column's row, so none is then as old as the row of a system column.
const WAS_ATTACHED = `NOT EXISTS (SELECT FROM pg_attribute own JOIN pg_attribute system USING (attrelid)
  WHERE attrelid = p.oid AND own.attnum > 0 AND NOT own.attisdropped AND system.attnum = -1
    AND own.xmin = system.xmin AND own.cmin = system.cmin)`;

const describeSql = (names: string, publication: string, hypertables: string): string => `SET LOCAL jit = off;
  SELECT wanted.place - 1, json_build_object('oid', c.oid,
    'membership', (SELECT m.oid FROM pg_publication_rel m JOIN pg_publication b ON b.oid = m.prpubid
      WHERE m.prrelid = c.oid AND b.pubname = ${publication}),
    'isOwned', pg_has_role(c.relowner, 'USAGE'), 'isReadable', has_table_privilege(c.oid, 'SELECT'),
    'hidesRows', row_security_active(c.oid), 'user', quote_ident(current_user), 'key', ${keyOf('c')},
    'isHypertable', c.oid IN (${hypertables}), 'owner', c.relowner::regrole,
    'parts', ARRAY(SELECT json_build_object('name', p.oid::regclass, 'id', p.oid || '/' || p.relfilenode,
        'isPartition', p.oid <> c.oid, 'isLeaf', p.relkind <> 'p', 'isLogged', p.relpersistence = 'p' AND p.relkind <> 'f',
        'isFull', p.relreplident = 'f', 'key', ${keyOf('p')}, 'wasAttached', p.oid <> c.oid AND ${WAS_ATTACHED})
      FROM pg_class p WHERE p.oid = ANY (tree.oids) ORDER BY p.oid),
    'columns', ARRAY(SELECT json_build_object('id', a.attnum, 'name', a.attname, 'oid', a.atttypid,
        'modifier', a.atttypmod, 'type', format_type(a.atttypid, a.atttypmod), 'version', a.xmin::text,
        'isGenerated', a.attgenerated <> '', 'isBackfilled', a.atthasdef OR EXISTS (SELECT FROM pg_attribute l
          WHERE l.attrelid = ANY (tree.oids) AND l.attname = a.attname AND l.atthasmissing))
      FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum),
    'foreignKeys', ARRAY(SELECT json_build_object('parent', json_build_object('schema', n.nspname, 'name', r.relname),
        'columns', ${namesOf('f.conrelid', 'f.conkey')}, 'parentColumns', ${namesOf('f.confrelid', 'f.confkey')},
        'onDelete', f.confdeltype, 'onUpdate', f.confupdtype)
      FROM pg_constraint f JOIN pg_class r ON r.oid = f.confrelid JOIN pg_namespace n ON n.oid = r.relnamespace
      WHERE f.conrelid = ANY (tree.oids) AND f.contype = 'f' AND f.conparentid = 0 ORDER BY f.oid))
  FROM unnest(ARRAY[${names}]::text[]) WITH ORDINALITY AS wanted(name, place)
  JOIN pg_class c ON c.oid = to_regclass(wanted.name),
  LATERAL (WITH RECURSIVE below(oid) AS (SELECT c.oid UNION ALL
    SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = below.oid WHERE c.relkind = 'p')
    SELECT array_agg(oid) AS oids FROM below) tree
  ORDER BY wanted.place`;

interface PartEntry extends PartitionShape {
  readonly name: string;
  readonly isPartition: boolean;
  readonly isLeaf: boolean;
  readonly isLogged: boolean;
  readonly isFull: boolean;
  readonly key: readonly string[] | null;
}

interface ColumnEntry extends Required<ColumnShape> {
  readonly oid: string;
  readonly modifier: number;
  readonly isGenerated: boolean;
}

interface TableEntry {
  readonly oid: string;
  readonly membership: string | null;
  readonly user: string;
  readonly owner: string;
  readonly isOwned: boolean;
  readonly isReadable: boolean;
  readonly hidesRows: boolean;
  readonly isHypertable: boolean;
  readonly key: readonly string[] | null;
  /** The table itself, and its partitions. */
  readonly parts: readonly PartEntry[];
  readonly columns: readonly ColumnEntry[];
  readonly foreignKeys: readonly (Omit<SourceForeignKey, 'onDelete' | 'onUpdate'> &
    Record<'onDelete' | 'onUpdate', string>)[];
}

/** SET DEFAULT counts as SET NULL, since it only matters here that the child's rows change. */
const ACTIONS: Readonly<Record<string, Cascade['onDelete']>> = { c: 'CASCADE', n: 'SET NULL', d: 'SET NULL' };

export async function describeTables(
  connection: PostgresConnection,
  tables: readonly ListedTable[],
  publication: string,
): Promise<PublishedTable[]> {
  const names = tables.map((table) => quoteText(qualifiedName(syntax, table))).join();
  const sql = describeSql(names, quoteText(publication), await hypertablesSql(connection));
  const described: PublishedTable[] = [];
  for (const [index, json] of (await connection.query(sql)).rows) {
    described.push(
      await tableOf(connection, tables[Number(index)] as ListedTable, JSON.parse(json as string)),
    );
  }
  return described;
}

async function hypertablesSql(connection: PostgresConnection): Promise<string> {
  const { rows } = await connection.query(`SELECT FROM pg_extension WHERE extname = 'timescaledb'`);
  return rows.length > 0 ? HYPERTABLES : 'SELECT 0::oid';
}

async function tableOf(
  connection: PostgresConnection,
  table: ListedTable,
  entry: TableEntry,
): Promise<PublishedTable> {
  const logged = entry.columns.filter(({ isGenerated }) => !isGenerated);
  const computed = entry.columns.filter(({ isGenerated }) => isGenerated).map(({ name }) => name);
  const columns: Column[] = [];
  let isBinary = true;
  for (const { name, oid, modifier } of logged) {
    const { type, codec } = await resolveType(connection, { oid: Number(oid), modifier });
    columns.push({ name, type });
    isBinary &&= codec !== undefined;
  }
  const key = entry.key?.some((name) => computed.includes(name)) ? [] : (entry.key ?? []);
  const leaves = entry.parts.filter(({ isLeaf }) => isLeaf);
  return {
    ...table,
    oid: entry.oid,
    isBinary,
    columns,
    computed,
    key,
    foreignKeys: entry.foreignKeys.map((foreignKey) => ({
      ...foreignKey,
      onDelete: ACTIONS[foreignKey.onDelete],
      onUpdate: ACTIONS[foreignKey.onUpdate],
      isUnlogged: false,
    })),
    shape: {
      id: `${entry.oid}/${entry.membership}`,
      storage: leaves.find(({ isPartition }) => !isPartition)?.id ?? '',
      columns: logged.map(({ id, name, type, version, isBackfilled }) => ({
        id,
        name,
        type,
        version,
        isBackfilled,
      })),
      partitions: leaves
        .filter((leaf) => leaf.isPartition)
        .map(({ id, wasAttached }) => ({ id, wasAttached })),
    },
    refusal: refusalOf(qualifiedName(syntax, table), entry, key),
  };
}

function refusalOf(table: string, entry: TableEntry, key: readonly string[]): string | undefined {
  const { user, parts } = entry;
  if (entry.isHypertable)
    return 'it is a hypertable, whose chunks are logged under names of their own; poll it instead';
  const unlogged = parts.find(({ isLogged }) => !isLogged);
  if (unlogged)
    return `the changes of ${unlogged.name} are not in the log; if it is an unlogged table, run ALTER TABLE ${unlogged.name} SET LOGGED`;
  const unidentified = parts.filter(
    (part) => !part.isFull && (key.length === 0 || `${part.key}` !== `${key}`),
  );
  if (unidentified.length > 0) {
    const statements = unidentified.map(({ name }) => `ALTER TABLE ${name} REPLICA IDENTITY FULL`).join('; ');
    return `the log could not say which of its rows an UPDATE or DELETE means, and PostgreSQL would refuse those statements once it is published; give it a primary key that is not deferrable, or run ${statements}`;
  }
  if (!entry.isOwned && entry.membership === null)
    return `only its owner may publish it; run GRANT ${entry.owner} TO ${user}`;
  if (!entry.isReadable) return `the role may not read it; run GRANT SELECT ON ${table} TO ${user}`;
  if (entry.hidesRows)
    return `row security would hide rows from its first load; run ALTER ROLE ${user} BYPASSRLS`;
  return undefined;
}
