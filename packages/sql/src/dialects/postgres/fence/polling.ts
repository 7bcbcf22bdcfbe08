import type { Polling } from '../../../dialect';
import type { PostgresConnection } from '../connection/connection';
import { COLUMN_SEQUENCES, type PostgresTable } from '../schema/catalogue';
import { quoteText } from '../syntax';

const offsetAt = (hours: number): string => `extract(timezone FROM now() + interval '${hours} hours')`;

export const polling: Polling<PostgresConnection> = {
  checksum: (values) =>
    `hashtextextended(ROW(${values.map(({ expression }) => expression).join(', ')})::text COLLATE "C", 0)`,

  async clock(connection) {
    const { rows } = await connection.query(
      `SELECT floor(extract(epoch FROM now()) * 1000), ${offsetAt(-2)}, ${offsetAt(2)}`,
    );
    const [now = 0, before = 0, after = 0] = (rows[0] ?? []).map(Number);
    return { now, offsets: [Math.min(before, after), Math.max(before, after)] };
  },

  async activity(connection, table) {
    if (table.isView) return undefined;
    const { oid } = table as PostgresTable;
    // A standby counts no writes, but its place in the log moves with them. A foreign table has no count.
    const { rows } = await connection.query(
      `WITH RECURSIVE parts(rel) AS (
         SELECT ${oid}::oid UNION ALL SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = rel)
       SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()::text
         WHEN current_setting('track_counts')::bool
         THEN nullif(sum(pg_stat_get_tuples_inserted(rel) + pg_stat_get_tuples_updated(rel)), 0)::text END
       FROM parts`,
    );
    return rows[0]?.[0] ?? undefined;
  },

  async isRandom(connection, table, column) {
    const { rows } = await connection.query(
      `SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
       WHERE adrelid = ${(table as PostgresTable).oid} AND attname = ${quoteText(column)}`,
    );
    return /^\(*(?:(?:encode|replace|substr)\(+)?(?:\w+\.)?(?:gen_random_uuid|uuid_generate_v4|uuidv4|random|md5|gen_random_bytes)\(/.test(
      rows[0]?.[0] ?? '',
    );
  },

  // RESTART gives a sequence a new file, and VACUUM FULL of its table does not.
  async generatorEpoch(connection, table, column) {
    const { rows } = await connection.query(
      `SELECT s.rel || '/' || pg_relation_filenode(s.seq) FROM ${COLUMN_SEQUENCES} s
       JOIN pg_attribute a ON a.attrelid = s.rel AND a.attnum = s.num
       WHERE s.rel = ${(table as PostgresTable).oid} AND a.attname = ${quoteText(column)}`,
    );
    return rows[0]?.[0] ?? undefined;
  },

  // A standby has the identifier of its primary.
  async identify(connection) {
    const { rows } = await connection.query(
      `SELECT current_schema(), has_function_privilege(to_regprocedure('pg_control_system()'), 'EXECUTE')`,
    );
    const [schema, mayAsk] = rows[0] ?? [];
    const system =
      mayAsk === 't'
        ? await connection.query('SELECT system_identifier FROM pg_control_system()')
        : undefined;
    return { names: system?.rows.map(String) ?? [], schema: schema ?? undefined };
  },
};
