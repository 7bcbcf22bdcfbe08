import type { QualifiedName } from '../../../../dialect';
import { qualifiedName } from '../../../../table';
import type { PostgresConnection } from '../../connection/connection';
import { liftTimeLimits } from '../../connection/limits';
import { quoteText, syntax } from '../../syntax';

// The server leaves a name unqualified if it is on the search path. With only the default schema there, its
// definitions can be run in another database's default schema. The other settings fix the text of constants.
const SETTINGS = `SELECT set_config('search_path', coalesce(quote_ident(current_schema()), ''), true);
  SET LOCAL jit = off; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
  SET LOCAL standard_conforming_strings = on; SET LOCAL bytea_output = hex; SET LOCAL quote_all_identifiers = off;`;

/** Runs a query whose one column is JSON. A null in it is given as an absent field. */
export async function selectJson<Entry>(connection: PostgresConnection, sql: string): Promise<Entry[]> {
  const { rows } = await connection.query(
    `${SETTINGS} ${liftTimeLimits(connection)} SELECT json_strip_nulls(entry) FROM (${sql}) AS q(entry)`,
  );
  return rows.map(([json]) => JSON.parse(json as string));
}

/** A query of the ids of these tables and all their partitions, as `oid`, `root` and `level`. */
export function relationsOf(tables: readonly QualifiedName[]): string {
  const names = quoteText(JSON.stringify(tables.map((table) => qualifiedName(syntax, table))));
  // Looked up by name in the catalogue, because to_regclass refuses a schema that the role may not use.
  return `SELECT coalesce(p.relid, c.oid)::oid AS oid, c.oid AS root, coalesce(p.level, 0) AS level
    FROM json_array_elements_text(${names}::json) AS t(name), parse_ident(t.name) AS i(parts)
    JOIN pg_namespace n ON n.nspname = i.parts[1]::name
    JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = i.parts[2]::name
    LEFT JOIN LATERAL (SELECT * FROM pg_partition_tree(c.oid) WHERE c.relkind = 'p') p ON true`;
}

/** An expression for the schema and name of a relation, as JSON. */
export function nameOfRelation(oid: string): string {
  return `(SELECT json_build_object('schema', rn.nspname, 'name', rc.relname)
    FROM pg_class rc JOIN pg_namespace rn ON rn.oid = rc.relnamespace WHERE rc.oid = ${oid})`;
}
