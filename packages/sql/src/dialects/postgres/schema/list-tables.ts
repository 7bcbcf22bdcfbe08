import type { ListedTable, TableList } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { syntax } from '../syntax';

export const HYPERTABLES: string = `SELECT to_regclass(format('%I.%I', schema_name, table_name))::oid
  FROM _timescaledb_catalog.hypertable`;

/** Takes the schema's row as `n`. */
export const IS_USER_SCHEMA: string = `n.nspname !~ '^(pg_|_timescaledb_|timescaledb_(information|experimental)$)'
  AND n.nspname <> 'information_schema'`;

export function isFromExtension(catalogue: string, id: string): string {
  return `EXISTS (SELECT FROM pg_depend WHERE classid = '${catalogue}'::regclass AND objid = ${id} AND deptype = 'e')`;
}

// The sizes come from statistics, because pg_relation_size would wait for any exclusive lock.
const tables = (hypertables: string): string => `WITH hypertables(oid) AS (${hypertables})
  SELECT n.nspname, c.relname, c.relkind = 'r' AND c.relhassubclass AND h.oid IS NULL, size.rows, size.pages * 8192
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace LEFT JOIN hypertables h ON h.oid = c.oid,
  LATERAL (SELECT sum(greatest(p.reltuples, pg_stat_get_live_tuples(p.oid))::int8) AS rows, sum(p.relpages::int8) AS pages
    FROM pg_class p WHERE p.relkind = 'r' AND p.oid = ANY (CASE
      WHEN c.relkind = 'p' THEN ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid))
      WHEN h.oid IS NOT NULL THEN ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = c.oid)
      ELSE ARRAY[c.oid] END)) size
  WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND ${IS_USER_SCHEMA}
    AND NOT ${isFromExtension('pg_class', 'c.oid')}
    AND NOT EXISTS (SELECT FROM pg_inherits JOIN hypertables parent ON parent.oid = inhparent WHERE inhrelid = c.oid)`;

export async function listTables(connection: PostgresConnection): Promise<TableList> {
  const [[defaultSchema, hasTimescale] = []] = (
    await connection.query(
      `SELECT current_schema(), EXISTS (SELECT FROM pg_extension WHERE extname = 'timescaledb')`,
    )
  ).rows;
  const { rows } = await connection.query(
    `SET LOCAL jit = off; ${tables(hasTimescale === 't' ? HYPERTABLES : 'SELECT 0::oid')}`,
  );
  return {
    defaultSchema: defaultSchema ?? 'public',
    hasSchemas: true,
    longestName: { length: 63, unit: 'bytes' },
    tables: rows.map(([schema, name, hasHeirs, count, bytes]): ListedTable => {
      const table = { schema: schema as string, name: name as string };
      const from = `${hasHeirs === 't' ? 'ONLY ' : ''}${qualifiedName(syntax, table)}`;
      return { ...table, from, estimatedRows: Number(count), estimatedBytes: Number(bytes) };
    }),
  };
}
